package ticket

import (
	"cmp"

	"github.com/skep-relay/skep/relay/channel"
	"github.com/skep-relay/skep/relay/member"
	"github.com/skep-relay/skep/relay/protocol"
)

// replaceable returns the standing of a key that a rejoin link may replace. It is asked
// when the link is made and again when it is used.
func (b Booth) replaceable(key string) (member.Standing, error) {
	s, err := b.Store.Get(key)
	switch {
	case err != nil:
	case key == b.HostKey:
		err = protocol.Invalid("the host key cannot be replaced by a rejoin link")
	case s.Role == member.Owner:
		err = protocol.Invalid("the owner cannot be replaced by a rejoin link: name a new owner instead")
	case s.Ban.Active(b.Now):
		err = protocol.Invalid("a banned key cannot be replaced by a rejoin link")
	case s.Retired || s.Role == member.None && !b.Settings.Open:
		err = protocol.Invalid("member not found: %s", key)
	}
	return s, err
}

// rejoin puts the actor in the place of a former key, and retires that key.
func (b Booth) rejoin(self member.Standing, former string) error {
	old, err := b.replaceable(former)
	if err != nil {
		return err
	}
	// Whoever tries a link before passing it on must not lose their own rights to it.
	if self.Role != member.None || self.Key == former {
		return protocol.Restricted("this key is a member already, and a rejoin link is for a new one")
	}
	b.Audit("member_rejoined", former, "as %s", self.Key)
	if err := b.moveSeats(former); err != nil {
		return err
	}
	if err := b.copyAcceptances(former); err != nil {
		return err
	}
	if old.Role != member.None {
		if _, err := b.Add(self.Key, old.Role); err != nil {
			return err
		}
		if err := b.Remove(former); err != nil {
			return err
		}
	}
	if err := b.Amend(self.Key, func(s *member.Standing) { inherit(s, old) }); err != nil {
		return err
	}
	return b.Amend(former, func(s *member.Standing) { s.Retired, s.Allowlisted = true, false })
}

// inherit gives a new key the history and the limits of the old one, on top of its own.
func inherit(s *member.Standing, old member.Standing) {
	s.AddedBy, s.Invite, s.JoinedAt = old.AddedBy, old.Invite, old.JoinedAt
	s.Owner = cmp.Or(old.Owner, s.Owner)
	s.Scopes = s.Scopes.Within(old.Scopes)
	s.Allowlisted = s.Allowlisted || old.Allowlisted
	s.Paused = s.Paused || old.Paused
	if old.Timeout.Until > s.Timeout.Until {
		s.Timeout, s.RestrictedBy, s.RestrictedAt = old.Timeout, old.RestrictedBy, old.RestrictedAt
	}
}

// copyAcceptances keeps the evidence that this person accepted the join policy, with its dates.
func (b Booth) copyAcceptances(former string) error {
	all, err := b.Invites.Acceptances()
	for _, a := range all {
		if a.Key != former {
			continue
		}
		a.Key = b.Actor
		if err := b.Invites.Accept(a); err != nil {
			return err
		}
	}
	return err
}

// moveSeats hands a key's roles in channels to the actor. The channels hear of no
// leaving and joining, since the person stays. A DM is between keys, and stays behind.
func (b Booth) moveSeats(former string) error {
	seats := b.Channels.Store
	joined, err := seats.Joined(former)
	if err != nil {
		return err
	}
	for _, c := range joined {
		if c.Type == channel.DM {
			continue
		}
		role, err := seats.Role(c.ID, former)
		if err != nil {
			return err
		}
		if err := seats.PutMember(c.ID, channel.Member{Key: b.Actor, Role: role}); err != nil {
			return err
		}
		if err := seats.RemoveMember(c.ID, former); err != nil {
			return err
		}
		if err := b.Channels.Describe(c); err != nil {
			return err
		}
	}
	return nil
}
