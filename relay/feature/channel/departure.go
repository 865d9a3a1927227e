package channel

import (
	"slices"

	"github.com/skep-relay/skep/relay/base/settings"
	"github.com/skep-relay/skep/relay/feature/member"
	"github.com/skep-relay/skep/relay/protocol"
)

// Depart takes a key that has gone out of its channels, so that a later invite does not
// reopen them, and adds its successor there. A DM is between keys, and stays as it is.
func (r Rules) Depart(gone member.Standing) error {
	if settings.Open.Get(r.Settings) && !gone.Retired { // off the roster, it is still in the community
		return nil
	}

	joined, err := r.Store.Joined(gone.Key)
	if err != nil {
		return err
	}

	for _, c := range slices.DeleteFunc(joined, isDM) {
		if gone.Successor == "" {
			err = r.removeMember(c, gone.Key)
		} else {
			err = r.moveMember(c, gone.Key, gone.Successor)
		}
		if err != nil {
			return err
		}
		if err := r.Describe(c); err != nil {
			return err
		}
	}
	return r.departDeleted(gone)
}

// departDeleted is for a key's places in deleted channels, by which it still reads what points
// into them, and has them back after a restore.
func (r Rules) departDeleted(gone member.Standing) error {
	all, err := r.Store.AllEver()
	if err != nil {
		return err
	}

	for _, c := range all {
		if !c.Deleted || isDM(&c) {
			continue
		}
		role, err := r.Store.Role(c.ID, gone.Key)
		if err != nil {
			return err
		}
		if role == None {
			continue
		}

		r.ChannelChanged(c.ID)
		if gone.Successor == "" {
			err = r.Store.RemoveMember(c.ID, gone.Key)
		} else {
			err = r.moveMember(&c, gone.Key, gone.Successor)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func isDM(c *Channel) bool { return c.Type == DM }

// moveMember tells the channel of no leaving and joining, since the person stays. A key
// that manages the channel already loses nothing by it.
func (r Rules) moveMember(c *Channel, from, to string) error {
	role, err := r.Store.Role(c.ID, from)
	if err != nil {
		return err
	}
	own, err := r.Store.Role(c.ID, to)
	if err != nil {
		return err
	}
	if own.Elevated() && role != Owner {
		role = own
	}

	if err := r.Store.PutMember(c.ID, Member{Key: to, Role: role}); err != nil {
		return err
	}
	return r.Store.RemoveMember(c.ID, from)
}

// Orphans returns the channels that some keys own, and nobody else does.
func Orphans(store Store, keys []string) ([]*Channel, error) {
	all, err := store.All()
	if err != nil {
		return nil, err
	}

	stays := func(m Member) bool { return !slices.Contains(keys, m.Key) }
	var orphans []*Channel
	for _, c := range slices.DeleteFunc(all, isDM) {
		members, err := store.Members(c.ID)
		if err != nil {
			return nil, err
		}

		owners := slices.DeleteFunc(members, func(m Member) bool { return m.Role != Owner })
		if len(owners) > 0 && !slices.ContainsFunc(owners, stays) {
			orphans = append(orphans, c)
		}
	}
	return orphans, nil
}

// CheckRecipients refuses a message in a DM whose other participants have all gone.
func (r Rules) CheckRecipients(c *Channel) error {
	if c.Type != DM {
		return nil
	}

	members, err := r.Store.Members(c.ID)
	if err != nil {
		return err
	}

	var refusal error
	for _, m := range members {
		if m.Key == r.Actor {
			continue
		}
		refusal = r.Membership().CheckRecipient(m.Key)
		if protocol.AsRefusal(refusal) == nil {
			break
		}
	}
	return refusal
}

// checkNewParty refuses to start a DM with a key that has gone, or that a guest does not reach.
// One that there is already still opens, for its history.
func (r Rules) checkNewParty(party []string) error {
	c, err := r.Store.ByParty(Party(party))
	if err != nil {
		return err
	}
	if c != nil {
		return nil
	}

	if err := CheckParty(r.Store, party); err != nil {
		return err
	}
	for _, key := range party {
		if key == r.Actor {
			continue
		}
		if err := r.Membership().CheckRecipient(key); err != nil {
			return err
		}
	}
	return nil
}

// Membership returns the rules for who may come in, as of this act.
func (r Rules) Membership() member.Membership {
	return member.Membership{Store: r.Standings, Settings: r.Settings, HostKey: r.HostKey, Now: r.Now}
}
