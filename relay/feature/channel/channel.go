// Package channel is NIP-29 as Buzz speaks it: channels, their members and roles,
// and direct messages, which are channels with a fixed set of members.
package channel

import (
	"net/http"

	"github.com/skep-relay/skep/relay/protocol"
)

// Type is how clients show a channel.
type Type string

// The types.
const (
	Stream   Type = "stream"
	Forum    Type = "forum"
	Workflow Type = "workflow"
	DM       Type = "dm"
)

// Role is a key's place in one channel. Roles on the relay give none here.
type Role string

// The roles.
const (
	None  Role = ""
	Owner Role = "owner"
	Admin Role = "admin"
	Plain Role = "member"
	Guest Role = "guest" // only reads its repositories; unrelated to member.Guest
	Bot   Role = "bot"
)

// Elevated reports whether the role may manage the channel.
func (r Role) Elevated() bool { return r == Owner || r == Admin }

// Valid reports whether the role is one that a member can have.
func (r Role) Valid() bool { return r.Elevated() || r == Plain || r == Guest || r == Bot }

// Channel is a channel's own record.
type Channel struct {
	ID      string
	Type    Type
	Name    string
	About   string
	Topic   string
	Purpose string

	Private  bool
	Archived bool
	Deleted  bool // its ID stays taken

	TTL      int64 // seconds of silence after which it is archived; 0 for never
	Deadline int64

	Party     string // identifies a DM's set of participants
	CreatedBy string
	CreatedAt int64
}

// Member is a key and its role in a channel.
type Member struct {
	Key    string
	Role   Role
	Hidden bool // they have put this DM away
}

// Keys returns the members' keys.
func Keys(members []Member) []string {
	keys := make([]string, len(members))
	for i, m := range members {
		keys[i] = m.Key
	}
	return keys
}

// Store keeps a community's channels.
type Store interface {
	GuestStore

	// Get returns a channel, even a deleted one, or nil.
	Get(id string) (*Channel, error)
	Put(channel *Channel) error
	SetDeadline(id string, deadline int64) error
	// All returns the channels that are not deleted, oldest first.
	All() ([]*Channel, error)
	// Joined returns those of them that a key is a member of.
	Joined(key string) ([]*Channel, error)
	// AllEver is All with the deleted ones, in no order.
	AllEver() ([]Channel, error)
	// ByParty returns the DM of a set of participants, or nil.
	ByParty(party string) (*Channel, error)
	// Overdue returns the channels in use whose deadline has come.
	Overdue(now int64) ([]*Channel, error)

	// Role returns a key's role in a channel, or None.
	Role(id, key string) (Role, error)
	// Members returns a channel's members in the order in which they joined.
	Members(id string) ([]Member, error)
	// CountMembers counts them, and stops at most.
	CountMembers(id string, most int) (int, error)
	PutMember(id string, member Member) error
	RemoveMember(id, key string) error
	// Hidden returns the IDs of the DMs that a key has put away.
	Hidden(key string) ([]string, error)
}

// The refusals of a key without access. Each is also the answer for a channel that
// does not exist, so that neither gives a private one away.
var (
	ErrNoAccess = protocol.Refuse(http.StatusBadRequest, "restricted: not a channel member")
	ErrNotFound = protocol.Invalid("channel not found")
)

// Live returns a channel that exists and is not deleted, or nil.
func Live(store Store, id string) (*Channel, error) {
	c, err := store.Get(id)
	if c == nil || c.Deleted {
		return nil, err
	}
	return c, nil
}

// Access returns a channel that the key may read and write, because it is open or
// the key is a member, and otherwise ErrNoAccess. No channel is open to a guest.
func Access(store Store, id, key string) (*Channel, error) {
	c, err := Live(store, id)
	switch {
	case err != nil:
		return nil, err
	case c == nil:
		return nil, ErrNoAccess.Because(protocol.CauseNotInChannel,
			"It asked for a channel that does not exist, or no longer does.")
	}

	if err := CheckGuests(store, c, key); err != nil {
		return nil, err
	}
	if !c.Private {
		return c, nil
	}

	role, err := store.Role(id, key)
	if err != nil {
		return nil, err
	}
	if role == None {
		return nil, ErrNoAccess.About(id).
			Because(protocol.CauseNotInChannel, "It is not a member of the private channel %.80q.", c.Name)
	}
	return c, nil
}

// ErrArchived refuses a write to an archived channel.
var ErrArchived = protocol.Invalid("channel is archived")
