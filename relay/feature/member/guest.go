package member

import (
	"slices"

	"github.com/skep-relay/skep/relay/protocol"
)

// GuestsOver returns the guests among a key and its owners. The key reaches nothing that one
// of them does not. For most keys there is none.
func GuestsOver(store Store, key string) ([]string, error) {
	var chain, guests []string
	for key != "" && !slices.Contains(chain, key) {
		s, err := store.Get(key)
		if err != nil {
			return nil, err
		}
		if s.Guest {
			guests = append(guests, key)
		}
		chain, key = append(chain, key), s.Owner
	}
	return guests, nil
}

// RoleOf returns the role that a key has in effect: that of a guest's agent is Guest.
func RoleOf(store Store, s Standing) (Role, error) {
	if s.Role == None {
		return None, nil
	}

	guests, err := GuestsOver(store, s.Owner)
	if s.Guest || len(guests) > 0 {
		return Guest, err
	}
	return s.Role, err
}

// GivenRole returns the role that a key was given, whoever owns it.
func (s Standing) GivenRole() Role {
	if s.Guest && s.Role != None {
		return Guest
	}
	return s.Role
}

func (s *Standing) give(role Role) {
	s.Role, s.Guest = role, role == Guest
	if s.Guest {
		s.Role = Member
	}
}

// IsGuest reports whether the key is a guest, or a guest's agent.
func (p Pass) IsGuest() bool { return len(p.Guests) > 0 }

// RequireRecordedGuest refuses a guest's agent whose owner is not recorded yet, and which the rules
// would so take for a member. It is for the requests that record no owner.
func (p Pass) RequireRecordedGuest() error {
	if p.NewOwner && p.IsGuest() {
		return protocol.Restricted("a guest's agent must first connect, or make a query").By(p.Key).
			Because(protocol.CauseForbidden, "It is a guest's new agent, and has not connected yet.")
	}
	return nil
}
