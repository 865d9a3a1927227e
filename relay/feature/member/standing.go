// Package member decides who may come in: the roster and its roles, agents and
// their owners, the allowlist, scopes, bans and timeouts.
package member

import (
	"strings"
	"time"

	"github.com/skep-relay/skep/relay/base/auth"
)

// Role is a key's place on the roster.
type Role string

// The roles.
const (
	None   Role = ""
	Member Role = "member"
	Admin  Role = "admin"
	Owner  Role = "owner"
	// Guest is given and shown as a role, and stored as Member with Standing.Guest.
	Guest Role = "guest"
)

// ParseRole reads a role as people type it. It returns None for any other word.
func ParseRole(name string) Role {
	switch role := Role(strings.ToLower(strings.TrimSpace(name))); role {
	case Owner, Admin, Member, Guest:
		return role
	default:
		return None
	}
}

// Manages reports whether the role may invite, add, remove and moderate.
func (r Role) Manages() bool { return r == Owner || r == Admin }

// Standing is all that a community holds about a key. A key that it has never
// seen has the zero Standing.
type Standing struct {
	Key string

	Role     Role
	AddedBy  string // a key, or "invite"
	Invite   string // the id of the invite that it claimed
	JoinedAt int64
	// Guest keeps it, and its agents, to the channels that it is in. It is apart from Role because it
	// also binds a key that has left, or that an open relay lets in off the roster.
	Guest bool

	Owner       string      // who it is an agent of
	Scopes      auth.Scopes // nil unless the operator narrowed it
	Allowlisted bool
	Paused      bool   // it may read, but not write
	Retired     bool   // no owner's tag or invite lets it back in; only being added does
	Successor   string // the key that took its place, if it was retired for that

	Budget int64 // how many messages it and its agents may send, or 0 for any number
	Spent  int64 // how many of those they have

	Ban          Restriction
	Timeout      Restriction
	RestrictedBy string
	RestrictedAt int64
}

// Restriction is a ban or a timeout.
type Restriction struct {
	Until  int64 // 0 for none, auth.Forever for no end
	Reason string
}

// Active reports whether the restriction is in force.
func (r Restriction) Active(now time.Time) bool { return now.Unix() < r.Until }

// Totals is the size of a roster, and its owner's key.
type Totals struct {
	Members int
	Owner   string
}

// Store keeps a community's standings.
type Store interface {
	Get(key string) (Standing, error)
	// Known reports whether a standing was ever put for a key.
	Known(key string) (bool, error)
	Put(standing Standing) error
	// Roster returns the keys that have a role, oldest first.
	Roster() ([]Standing, error)
	// RosterPage returns a part of the Roster.
	RosterPage(skip, most int) ([]Standing, error)
	// Totals sums up the roster without reading it out.
	Totals() (Totals, error)
	// Agents returns the keys that an owner is recorded for.
	Agents(owner string) ([]Standing, error)
	// All returns every standing that was ever put, the roster's first.
	All() ([]Standing, error)
	// Unusual returns those of All that have an owner, or are paused, allowlisted or restricted.
	Unusual() ([]Standing, error)
	// SwapImported records the role of each key in another relay's list, and returns what
	// it recorded for that list before.
	SwapImported(list string, roles map[string]string) (earlier map[string]string, err error)
	// RecordCommand records a roster command, which is not stored as an event, until the
	// time when it is too old to be sent again. It reports whether it was known.
	RecordCommand(command string, now, until int64) (before bool, err error)
}
