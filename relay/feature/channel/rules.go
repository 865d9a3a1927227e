package channel

import (
	"slices"

	"github.com/skep-relay/skep/relay/base/act"
	"github.com/skep-relay/skep/relay/base/audit"
	"github.com/skep-relay/skep/relay/base/history"
	"github.com/skep-relay/skep/relay/feature/member"
	"github.com/skep-relay/skep/relay/protocol"
)

// Rules changes channels on behalf of an act's actor.
type Rules struct {
	*act.Act
	Store     Store
	Standings member.Store
	Events    history.Store
}

// Rights is what the actor is to a channel.
type Rights struct {
	Role       Role // the operator's is Owner
	OwnsOwner  bool // one of the actor's agents is an owner of it
	OwnsMember bool // one of them is a member
}

// Rights returns the channel that the event is in and the actor's rights there.
// To a key with no tie to it, a private channel is ErrNotFound.
func (r Rules) Rights() (*Channel, Rights, error) {
	c, err := Live(r.Store, r.Event.Channel)
	if err != nil {
		return nil, Rights{}, err
	}
	if c == nil {
		return nil, Rights{}, ErrNotFound
	}
	if r.Operator && c.Type != DM {
		return c, Rights{Role: Owner}, nil
	}

	var rights Rights
	if rights.Role, err = r.Store.Role(c.ID, r.Actor); err != nil {
		return nil, Rights{}, err
	}
	agents, err := r.agentsIn(c, r.Actor)
	if err != nil {
		return nil, Rights{}, err
	}

	for _, agent := range agents {
		rights.OwnsMember, rights.OwnsOwner = true, rights.OwnsOwner || agent.Role == Owner
	}
	if c.Private && rights.Role == None && !rights.OwnsMember {
		return c, rights, ErrNotFound
	}
	return c, rights, nil
}

// agentsIn returns an owner's agents that are members of a channel.
func (r Rules) agentsIn(c *Channel, owner string) ([]Member, error) {
	agents, err := r.Standings.Agents(owner)
	if err != nil {
		return nil, err
	}

	var members []Member
	for _, agent := range agents {
		role, err := r.Store.Role(c.ID, agent.Key)
		if err != nil {
			return nil, err
		}
		if role != None {
			members = append(members, Member{Key: agent.Key, Role: role})
		}
	}
	return members, nil
}

// soleOwner reports whether the channel would have no owner without the key.
func (r Rules) soleOwner(c *Channel, key string) (bool, error) {
	members, err := r.Store.Members(c.ID)
	owners := slices.DeleteFunc(members, func(m Member) bool { return m.Role != Owner })
	return len(owners) == 1 && owners[0].Key == key, err
}

// PutMember gives a key a role in a channel, and tells those concerned. It asks for no
// permission.
func (r Rules) PutMember(c *Channel, key string, role Role) error {
	former, err := r.Store.Role(c.ID, key)
	if err != nil {
		return err
	}
	if err := r.Store.PutMember(c.ID, Member{Key: key, Role: role}); err != nil {
		return err
	}

	if former == None {
		r.Audit("member_joined", c.ID, audit.Fields{Target: key, To: string(role)})
	} else if former != role {
		r.Audit("channel_role_changed", c.ID, audit.Fields{Target: key, From: string(former), To: string(role)})
	}

	r.Announce(c.ID, "member_joined", Fields{"target": key}) // Buzz's clients know no message for a new role
	r.notify(protocol.KindJoinedNotice, c, key)
	r.record(protocol.KindPutUser, c, protocol.Tag{"p", key, string(role)})
	if former == None && !role.Elevated() {
		return r.describeAddition(c)
	}
	return r.Describe(c)
}

// removeMember takes a key out of a channel; the caller describes the channel afterwards.
func (r Rules) removeMember(c *Channel, key string) error {
	what := "member_removed"
	if key == r.Actor {
		what = "member_left"
	}
	r.Announce(c.ID, what, Fields{"target": key})
	r.Audit(what, c.ID, audit.Fields{Target: key})

	r.Evict(c.ID, key)
	r.notify(protocol.KindLeftNotice, c, key)
	r.record(protocol.KindRemoveUser, c, protocol.Tag{"p", key})
	return r.Store.RemoveMember(c.ID, key)
}

// Touch moves the deadline of a channel that has a TTL, because something was said in it.
func (r Rules) Touch(c *Channel) error {
	if c.TTL == 0 || c.Deadline == r.Now.Unix()+c.TTL {
		return nil
	}
	return r.Store.SetDeadline(c.ID, r.Now.Unix()+c.TTL)
}

// ArchiveOverdue archives the channels that have been silent for their TTL.
func (r Rules) ArchiveOverdue() error {
	overdue, err := r.Store.Overdue(r.Now.Unix())
	if err != nil {
		return err
	}
	for _, c := range overdue {
		if err := r.AutoArchive(c); err != nil {
			return err
		}
	}
	return nil
}

// AutoArchive archives a channel that has run its course, in nobody's name.
func (r Rules) AutoArchive(c *Channel) error {
	c.Archived = true
	r.systemMessage(c.ID, Fields{"type": "channel_auto_archived"})
	r.Evict(c.ID, "")
	return r.Save(c)
}

// Save stores a changed channel, and describes it anew.
func (r Rules) Save(c *Channel) error {
	if err := r.Store.Put(c); err != nil {
		return err
	}
	return r.Describe(c)
}
