package invite

import (
	"github.com/skep-relay/skep/relay/base/audit"
	"github.com/skep-relay/skep/relay/base/settings"
	"github.com/skep-relay/skep/relay/feature/member"
	"github.com/skep-relay/skep/relay/protocol"
)

// checkReplaceable refuses a key that no rejoin link may replace. It is asked
// when the link is made and again when it is used.
func (r TicketRules) checkReplaceable(key string) error {
	s, err := r.Store.Get(key)
	switch {
	case err != nil:
	case key == r.HostKey:
		err = protocol.Invalid("the host key cannot be replaced by a rejoin link")
	case s.Role == member.Owner:
		err = protocol.Invalid("the owner cannot be replaced by a rejoin link: name a new owner instead")
	case s.Ban.Active(r.Now):
		err = protocol.Invalid("a banned key cannot be replaced by a rejoin link")
	case s.Retired || s.Role == member.None && !settings.Open.Get(r.Settings):
		err = protocol.Invalid("member not found: %s", key)
	}
	return err
}

// rejoin puts the actor in the place of a former key, and retires that key.
func (r TicketRules) rejoin(self member.Standing, former string) error {
	if err := r.checkReplaceable(former); err != nil {
		return err
	}
	// Whoever tries a link before passing it on must not lose their own rights to it.
	if self.Role != member.None || self.Key == former {
		return protocol.Restricted("this key is a member already, and a rejoin link is for a new one")
	}
	r.Audit("member_rejoined", former, audit.Fields{Target: self.Key})
	return r.Depart(member.Departure{From: former, To: self.Key})
}
