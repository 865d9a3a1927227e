package moderation

import (
	"cmp"
	"slices"
	"strconv"
	"time"

	"github.com/skep-relay/skep/relay/base/audit"
	"github.com/skep-relay/skep/relay/base/auth"
	"github.com/skep-relay/skep/relay/feature/member"
	"github.com/skep-relay/skep/relay/protocol"
)

// Sanction is a way to restrict a key, and with it the key's agents.
type Sanction struct {
	Name string // of the action; "un" before it names the lifting
	// Of returns the part of a standing that holds it.
	Of func(*member.Standing) *member.Restriction

	state string // what a key is while under it
	means string // for the notice
}

// The sanctions. A ban shuts a key out; a timeout lets it read, but not write.
var (
	Ban = Sanction{
		Name: "ban", state: "banned", means: "You are banned from",
		Of: func(s *member.Standing) *member.Restriction { return &s.Ban },
	}
	Timeout = Sanction{
		Name: "timeout", state: "timed out", means: "You can read but not write in",
		Of: func(s *member.Standing) *member.Restriction { return &s.Timeout },
	}
)

// lastSecond is the latest time that RFC 3339 can write.
const lastSecond = 253402300799

// Impose puts a key under a sanction, in place of any earlier one of that sort, and
// tells it so. Only a ban may last until auth.Forever.
func (r Rules) Impose(sanction Sanction, key string, terms member.Restriction) error {
	switch endless := terms.Until == auth.Forever; {
	case endless && sanction.Name == Timeout.Name:
		return protocol.Invalid("timeout requires an expiration tag")
	case !endless && terms.Until > lastSecond:
		return protocol.Invalid("expiration out of range: %d", terms.Until)
	case !terms.Active(r.Now):
		return protocol.Invalid("expiration must be in the future")
	}
	if _, err := r.subject(key); err != nil {
		return err
	}
	id, err := r.restrict(sanction, key, sanction.Name, terms)
	if err != nil {
		return err
	}

	fields := audit.Fields{Reason: terms.Reason}
	until := "until further notice"
	if terms.Until != auth.Forever {
		fields.Until = terms.Until
		until = "until " + time.Unix(terms.Until, 0).UTC().Format("2 January 2006, 15:04 MST")
	}
	r.Audit(sanction.Name+"_imposed", key, fields)
	return r.notify(key, id, sanction.means+" "+r.communityName()+" "+until+".", terms.Reason)
}

// Lift ends a sanction early.
func (r Rules) Lift(sanction Sanction, key string) error {
	standing, err := r.subject(key)
	if err != nil {
		return err
	}
	if !sanction.Of(&standing).Active(r.Now) {
		return protocol.Invalid("member is not %s", sanction.state)
	}
	r.Audit(sanction.Name+"_lifted", key, audit.Fields{})
	_, err = r.restrict(sanction, key, "un"+sanction.Name, member.Restriction{})
	return err
}

// subject returns the standing of a key that the actor outranks. Lifting asks this
// too, or admins could undo what the owner did to one of them.
func (r Rules) subject(key string) (member.Standing, error) {
	actor, err := r.roster().ActorRole()
	if err != nil {
		return member.Standing{}, err
	}

	standing, err := r.Standings.Get(key)
	switch {
	case err != nil:
	case standing.Role.Manages() && actor != member.Owner:
		err = protocol.Restricted("an admin cannot ban or time out a community owner or fellow admin")
	case key == r.RelayKey || key == r.HostKey:
		err = protocol.Invalid("the relay's own keys cannot be banned or timed out")
	case standing.Role == member.Owner:
		err = protocol.Invalid("the community's owner cannot be banned or timed out")
	}
	return standing, err
}

// restrict changes a key's standing, and returns the id of the action.
func (r Rules) restrict(sanction Sanction, key, action string, terms member.Restriction) (string, error) {
	id, err := r.record(Action{Name: action, TargetKey: key, Reason: terms.Reason})
	if err != nil {
		return "", err
	}
	return id, r.roster().Amend(key, func(s *member.Standing) {
		*sanction.Of(s), s.RestrictedBy, s.RestrictedAt = terms, r.Actor, r.Now.Unix()
	})
}

// RestrictCommand carries out kinds 9040 to 9043.
func (r Rules) RestrictCommand() error {
	return r.command(func() error {
		key, kind, sanction := r.Event.Tag("p"), r.Event.Kind, Ban
		if kind == protocol.KindTimeout || kind == protocol.KindEndTimeout {
			sanction = Timeout
		}
		if !protocol.IsID(key) {
			return protocol.Invalid("missing or invalid p tag")
		}
		if kind == protocol.KindUnban || kind == protocol.KindEndTimeout {
			return r.Lift(sanction, key)
		}
		terms := member.Restriction{Until: auth.Forever, Reason: r.Event.Tag("reason")}
		if text, found := r.Event.Lookup("expiration"); found {
			var err error
			if terms.Until, err = strconv.ParseInt(text, 10, 64); err != nil {
				return protocol.Invalid("invalid expiration tag: %.64s", text)
			}
		}
		return r.Impose(sanction, key, terms)
	})
}

// Restricted returns the keys that are under any of the sanctions, the latest change
// first. Any other restriction of theirs is left empty.
func Restricted(standings member.Store, now time.Time, sanctions ...Sanction) ([]member.Standing, error) {
	all, err := standings.Unusual()
	var restricted []member.Standing
	for _, s := range all {
		current := s
		current.Ban, current.Timeout = member.Restriction{}, member.Restriction{}
		for _, sanction := range sanctions {
			if terms := *sanction.Of(&s); terms.Active(now) {
				*sanction.Of(&current) = terms
			}
		}
		if current.Ban.Active(now) || current.Timeout.Active(now) {
			restricted = append(restricted, current)
		}
	}

	slices.SortStableFunc(restricted, func(a, b member.Standing) int {
		return cmp.Compare(b.RestrictedAt, a.RestrictedAt)
	})
	return restricted, err
}
