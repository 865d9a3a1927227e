package member

import (
	"cmp"

	"github.com/skep-relay/skep/relay/base/act"
	"github.com/skep-relay/skep/relay/base/audit"
	"github.com/skep-relay/skep/relay/base/community"
	"github.com/skep-relay/skep/relay/base/settings"
	"github.com/skep-relay/skep/relay/protocol"
)

func notAuthorized(rule string) error {
	return protocol.Invalid("actor not authorized: %s", rule)
}

// ActorRole returns the role that the act carries. The operator's is Owner.
func (r Roster) ActorRole() (Role, error) {
	if r.Operator {
		return Owner, nil
	}
	s, err := r.Store.Get(r.Actor)
	if err != nil {
		return None, err
	}
	return RoleOf(r.Store, s)
}

// Once runs a command that is not stored as an event, unless it has run before:
// a client that sends an old add again must not undo a removal.
func (r Roster) Once(command func() error) error {
	before, err := r.Store.RecordCommand(r.Event.ID, r.Now.Unix(), r.Event.Time()+act.CommandWindow)
	if err != nil {
		return err
	}
	if before {
		r.Reply = act.AlreadyProcessed
		return nil
	}
	return command()
}

// command makes the checks that kinds 9030 to 9033 share, and then runs one.
func (r Roster) command(run func(actor Role, target string) error) error {
	if err := r.CheckFresh(); err != nil {
		return err
	}
	target := r.Event.Tag("p")
	if r.Event.Kind != protocol.KindSetIcon && !protocol.IsID(target) {
		return protocol.Invalid("missing or invalid p tag")
	}
	actor, err := r.ActorRole()
	if err != nil {
		return err
	}
	return r.Once(func() error { return run(actor, target) })
}

// AddCommand carries out kind 9030.
func (r Roster) AddCommand() error {
	return r.command(func(actor Role, target string) error {
		role := cmp.Or(Role(r.Event.Tag("role")), Member)
		switch {
		case !actor.Manages():
			return notAuthorized("must be admin or owner")
		case role == Owner:
			return protocol.Invalid("invalid role: use kind:%d to promote to owner", protocol.KindChangeRole)
		case role == Admin && actor != Owner:
			return notAuthorized("only owner can grant admin role")
		}
		_, err := r.Add(target, role)
		return err
	})
}

// RemoveCommand carries out kind 9031.
func (r Roster) RemoveCommand() error {
	return r.command(func(actor Role, target string) error {
		s, err := r.Store.Get(target)
		switch {
		case err != nil:
			return err
		case !actor.Manages():
			return notAuthorized("must be admin or owner")
		case target == r.Actor:
			return protocol.Invalid("cannot remove yourself")
		case s.Role == Admin && actor != Owner:
			return notAuthorized("admins can only remove members")
		}
		return r.Remove(target)
	})
}

// RoleCommand carries out kind 9032.
func (r Roster) RoleCommand() error {
	return r.command(func(actor Role, target string) error {
		role, named := r.Event.Lookup("role")
		switch {
		case actor != Owner:
			return notAuthorized("must be owner")
		case target == r.Actor:
			return protocol.Invalid("cannot change your own role")
		case !named:
			return protocol.Invalid("missing role tag")
		}
		return r.SetRole(target, Role(role))
	})
}

// IconCommand carries out kind 9033 on the community in the store.
func (r Roster) IconCommand(communities community.Store) error {
	return r.command(func(actor Role, _ string) error {
		if !actor.Manages() {
			return notAuthorized("must be admin or owner")
		}
		r.Change.Directory = true
		r.Audit("icon_changed", r.Community.UUID, audit.Fields{})
		icon := r.Event.Tag("icon")
		return community.Update(communities, func(c *community.Community) error { return c.SetIcon(icon) })
	})
}

// LeaveCommand carries out NIP-43's kind 28936.
func (r Roster) LeaveCommand() error {
	s, err := r.Store.Get(r.Actor)
	switch {
	case err != nil:
		return err
	case settings.Open.Get(r.Settings):
		return protocol.Invalid("relay membership is not enabled")
	case r.Drift() > act.CommandWindow:
		return protocol.Invalid("leave request timestamp out of range (delta=%ds, max ±120s)", r.Ahead()).
			ClockOff(r.Ahead())
	case !r.Event.Protected():
		return protocol.Invalid(`leave request must include NIP-70 protected event tag ["-"]`)
	case s.Role == None:
		return protocol.Invalid("you are not a relay member")
	case s.Role == Owner:
		return protocol.Invalid("relay owner cannot leave")
	}
	r.Reply = "info: you have left this relay"
	return r.Once(func() error { return r.Remove(r.Actor) })
}
