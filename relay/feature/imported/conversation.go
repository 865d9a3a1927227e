package imported

import (
	"slices"

	"github.com/google/uuid"

	"github.com/skep-relay/skep/relay/base/audit"
	"github.com/skep-relay/skep/relay/feature/channel"
	"github.com/skep-relay/skep/relay/feature/member"
)

// Conversation is a channel or a DM as an export describes it.
type Conversation struct {
	Origin  string
	Channel channel.Channel  // without an ID
	Members []channel.Member // by the keys that stand in for them
	AsOf    int64            // the export's date
}

// PutConversation returns the record of a conversation's channel, which it makes if need be. Known
// has the records of all earlier ones. What was changed here since stays, and an export that is older
// than the last changes nothing.
func (r Rules) PutConversation(conv Conversation, known []Channel) (Channel, error) {
	record := Channel{Origin: conv.Origin, Private: conv.Channel.Private, AsOf: conv.AsOf}

	var err error
	switch i := slices.IndexFunc(known, func(c Channel) bool { return c.Origin == conv.Origin }); {
	case i >= 0 && known[i].AsOf > conv.AsOf:
		return known[i], nil
	case i >= 0:
		record.ID = known[i].ID
		err = r.update(conv, known[i])
	case conv.Channel.Type == channel.DM:
		record.ID, err = r.createDM(conv)
	default:
		record.ID, err = r.create(conv, known)
	}
	if err != nil {
		return Channel{}, err
	}
	return record, r.Store.PutChannel(record)
}

func (r Rules) createDM(conv Conversation) (string, error) {
	party, err := r.latestKeys(conv)
	if err != nil {
		return "", err
	}
	return r.Channels.ImportDM(party, conv.Channel.CreatedAt)
}

// latestKeys returns the keys that now have the places of a conversation's members.
func (r Rules) latestKeys(conv Conversation) (keys []string, _ error) {
	for _, m := range conv.Members {
		latest, err := member.Latest(r.Roster.Store, m.Key)
		if err != nil {
			return nil, err
		}
		keys = append(keys, latest.Key)
	}
	return keys, nil
}

func (r Rules) create(conv Conversation, known []Channel) (string, error) {
	c, err := Namesake(r.Channels.Store, conv, known)
	if err != nil {
		return "", err
	}

	if c == nil {
		c = &conv.Channel
		c.ID, c.CreatedBy = uuid.NewString(), r.Roster.HostKey
		if err := r.Channels.Store.Put(c); err != nil {
			return "", err
		}
		r.Roster.Audit("channel_imported", c.ID, audit.Fields{})
	}

	if _, err := r.followMembers(conv, c); err != nil {
		return "", err
	}
	return c.ID, r.Channels.Describe(c)
}

// Namesake returns the open channel that takes a public one's history because it has its name, as
// "general" will, or nil.
func Namesake(channels channel.Store, conv Conversation, known []Channel) (*channel.Channel, error) {
	if conv.Channel.Private {
		return nil, nil
	}

	all, err := channels.All()
	if err != nil {
		return nil, err
	}

	for _, c := range all {
		fits := c.Name == conv.Channel.Name && c.Type == channel.Stream && !c.Private && !c.Archived
		if fits && !slices.ContainsFunc(known, func(other Channel) bool { return other.ID == c.ID }) {
			return c, nil
		}
	}
	return nil, nil
}

func (r Rules) update(conv Conversation, earlier Channel) error {
	c, err := channel.Live(r.Channels.Store, earlier.ID)
	if c == nil || c.Type == channel.DM {
		return err
	}

	changed, err := r.followMembers(conv, c)
	if err != nil {
		return err
	}

	if conv.Channel.Private && !earlier.Private {
		return r.makePrivate(conv, c)
	}
	if !changed {
		return nil
	}
	return r.Channels.Describe(c)
}

// makePrivate follows a channel that was closed in the other service. Whoever joined it only here
// must not read what was said there since.
func (r Rules) makePrivate(conv Conversation, c *channel.Channel) error {
	listed, err := r.latestKeys(conv)
	if err != nil {
		return err
	}

	present, err := r.Channels.Store.Members(c.ID)
	if err != nil {
		return err
	}

	slices.Sort(listed)
	for _, m := range present {
		if _, isListed := slices.BinarySearch(listed, m.Key); isListed {
			continue
		}
		if err := r.remove(c, m.Key); err != nil {
			return err
		}
	}

	c.Private = true
	return r.Channels.Save(c)
}

// followMembers makes those changes to a channel's members that were made in the other service since
// the last export, and reports whether there were any.
func (r Rules) followMembers(conv Conversation, c *channel.Channel) (bool, error) {
	roles := map[string]string{}
	for _, m := range conv.Members {
		roles[m.Key] = string(m.Role)
	}
	earlier, err := r.Roster.Store.SwapImported(c.ID, roles)
	if err != nil {
		return false, err
	}

	changed := false
	for _, m := range conv.Members {
		if earlier[m.Key] != "" {
			continue
		}
		changed = true
		if err := r.joined(c, m); err != nil {
			return false, err
		}
	}

	for key := range earlier {
		if roles[key] != "" || !conv.Channel.Private {
			continue
		}
		changed = true
		if err := r.left(c, key); err != nil {
			return false, err
		}
	}
	return changed, nil
}

// joined gives a place to an account or its successor, unless that has one or has left the community.
func (r Rules) joined(c *channel.Channel, m channel.Member) error {
	latest, err := member.Latest(r.Roster.Store, m.Key)
	if err != nil {
		return err
	}
	if latest.Key != m.Key && latest.Role == member.None {
		return nil
	}

	role, err := r.Channels.Store.Role(c.ID, latest.Key)
	if err != nil {
		return err
	}
	if role != channel.None {
		return nil
	}
	return r.Channels.Store.PutMember(c.ID, channel.Member{Key: latest.Key, Role: m.Role})
}

// left takes away the place of an account or its successor. One that was deactivated is in no list any
// more, but a team that moves out deactivates everybody, so its successor stays.
func (r Rules) left(c *channel.Channel, key string) error {
	account, err := r.Store.Account(key)
	if account == nil {
		return err
	}

	latest, err := member.Latest(r.Roster.Store, key)
	if err != nil {
		return err
	}
	if account.Role == member.None && latest.Key != key {
		return nil
	}
	return r.remove(c, latest.Key)
}

func (r Rules) remove(c *channel.Channel, key string) error {
	r.Roster.Evict(c.ID, key)
	return r.Channels.Store.RemoveMember(c.ID, key)
}
