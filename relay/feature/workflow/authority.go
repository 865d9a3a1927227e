package workflow

import (
	"errors"

	"github.com/skep-relay/skep/relay/base/auth"
	"github.com/skep-relay/skep/relay/feature/channel"
	"github.com/skep-relay/skep/relay/feature/member"
	"github.com/skep-relay/skep/relay/feature/workflow/definition"
	"github.com/skep-relay/skep/relay/protocol"
)

// State says whether a workflow runs.
type State string

// The states.
const (
	Active      State = "active"
	Disabled    State = "disabled"
	NoAuthority State = "no_authority" // its owner could not save it now
	Archived    State = "archived"     // it writes in a channel that is archived
)

// Authority judges workflows by what their owners may do at one moment. Nothing is
// remembered, so a workflow runs again as soon as its owner is back.
type Authority struct {
	Membership member.Membership
	Channels   channel.Store
}

// State returns a workflow's state and, unless it is Active, the reason as a clause.
func (a Authority) State(w *Workflow) (state State, reason string, err error) {
	switch {
	case w.Suspended:
		return Disabled, "the operator has disabled it", nil
	case !w.Enabled:
		return Disabled, "its definition says enabled: false", nil
	}

	reason, err = a.lacking(w)
	if err != nil {
		return NoAuthority, reason, err
	}
	if reason != "" {
		return NoAuthority, reason, nil
	}

	c, err := a.Channels.Get(w.Channel)
	if err != nil {
		return "", "", err
	}
	if c.Archived && writesInChannel(w) {
		return Archived, "its channel is archived", nil
	}
	return Active, "", nil
}

func writesInChannel(w *Workflow) bool {
	d, err := definition.ParseStored(w.Source)
	if err != nil {
		return true
	}
	return d.WritesInChannel()
}

func (a Authority) lacking(w *Workflow) (string, error) {
	pass, err := a.Membership.AdmitAbsent(w.Owner)
	switch {
	case errors.Is(err, member.ErrBanned):
		return "its owner is banned", nil
	case protocol.AsRefusal(err) != nil:
		return "its owner may no longer enter the relay", nil //nolint:nilerr // the refusal is the answer
	case err != nil:
		return "", err
	case pass.IsGuest():
		return "its owner is a guest", nil
	case !pass.Scopes.Has(auth.MessagesWrite):
		return "its owner lacks the scope " + string(auth.MessagesWrite), nil
	case pass.MayWrite(a.Membership.Now) != nil:
		return "its owner is paused or timed out", nil //nolint:nilerr // the refusal is the answer
	}

	if c, err := channel.Live(a.Channels, w.Channel); c == nil {
		return "its channel was deleted", err
	}

	switch role, err := a.Channels.Role(w.Channel, w.Owner); {
	case role == channel.None:
		return "its owner is no longer in the channel", err
	case w.CallsOut && !role.Elevated():
		return "it calls a URL, and its owner is no longer an owner or admin of the channel", nil
	}

	return "", nil
}
