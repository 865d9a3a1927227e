package api

import (
	"github.com/skep-relay/skep/relay/feature/member"
	"github.com/skep-relay/skep/relay/feature/profile"
)

var (
	// ListMembers lists the roster, oldest first.
	ListMembers = declare[None, []Member]("GET /members")

	// FindPerson returns the key that has a name, or the name of a key.
	FindPerson = declare[ByKey, Person]("GET /people/{key}")

	// AddMember admits a key that is not a member yet.
	AddMember = declare[NewMember, Member]("POST /members")

	// SetRole changes a member's role. A new owner makes the last one an admin.
	SetRole = declare[RoleChange, Member]("PUT /members/{key}/role")

	// SetPaused stops a key and its agents from writing, or lets them again. They stay connected and can read.
	// The key need not be on the roster.
	SetPaused = declare[PauseChange, Person]("PUT /members/{key}/paused")

	// ListDependents lists what removing a member would take with it.
	ListDependents = declare[ByKey, Dependents]("GET /members/{key}/dependents")

	// RemoveMember takes a key off the roster, and closes its sockets.
	RemoveMember = declare[Removal, None]("DELETE /members/{key}")

	// ListScopes lists the scopes that this Skep knows.
	ListScopes = declare[None, []string]("GET /scopes")

	// GetScopes returns what a key may do.
	GetScopes = declare[ByKey, Scopes]("GET /members/{key}/scopes")

	// SetScopes narrows a key to some scopes, or gives it all again.
	SetScopes = declare[ScopesChange, Scopes]("PUT /members/{key}/scopes")

	// ListAllowed lists the keys that may connect while the allowlist is enforced.
	ListAllowed = declare[None, []Person]("GET /allowlist")

	// Allow puts a key on the allowlist.
	Allow = declare[NewAllowed, Person]("POST /allowlist")

	// Disallow takes a key off the allowlist.
	Disallow = declare[ByKey, None]("DELETE /allowlist/{key}")
)

// Person is a key as people know it.
type Person = profile.Person

// Member is a key on the roster.
type Member struct {
	Person
	Role  string       `json:"role" ts:"'owner' | 'admin' | 'member' | 'guest'"`
	State member.State `json:"state"`
	// AddedBy is a key, or "invite".
	AddedBy   string `json:"added_by"`
	CreatedAt int64  `json:"created_at"`
	// Host marks this computer's own key.
	Host   bool `json:"host"`
	Paused bool `json:"paused"`
	// Scopes is null unless the key has been narrowed.
	Scopes []string `json:"scopes" ts:"string[] | null"`
}

// NewMember is a key to admit. The role is member if it is empty.
type NewMember struct {
	Key  string `json:"key"`
	Role string `json:"role"`
}

// Dependents is what a member's removal takes with it.
type Dependents struct {
	// Agents lose their access with their owner.
	Agents []Agent `json:"agents"`
	// Hooks are the workflows that the member or those agents own. They stop.
	Hooks []Named `json:"hooks"`
	// Channels would be left without an owner.
	Channels []Named `json:"channels"`
}

// Named is a hook or a channel.
type Named struct {
	ID   string `json:"id"`
	Name string `json:"name"`
}

// Scopes is what a key may do, member or not.
type Scopes struct {
	// Scopes is null for everything, and empty for nothing.
	Scopes []string `json:"scopes" ts:"string[] | null"`
	// Unknown repeats those of them that this Skep does not know.
	Unknown []string `json:"unknown,omitempty"`
}

// ByKey names a key, as an npub, in hex, or by a name that no other has.
type ByKey struct {
	Key string `json:"-" path:"key"`
}

// RoleChange gives a member the role owner, admin, member or guest.
type RoleChange struct {
	Key  string `json:"-" path:"key"`
	Role string `json:"role"`
}

// PauseChange pauses or resumes a key.
type PauseChange struct {
	Key    string `json:"-" path:"key"`
	Paused bool   `json:"paused"`
}

// Removal names a member to remove.
type Removal struct {
	Key string `json:"-" path:"key"`
	// Heir is a key that gets their channels in the same transaction. The host key then gets their hooks.
	Heir *string `json:"-" query:"heir"`
}

// ScopesChange narrows a key.
type ScopesChange struct {
	Key string `json:"-" path:"key"`
	// Scopes is null for everything. An item may hold several, separated by commas.
	Scopes []string `json:"scopes" ts:"string[] | null"`
	// Unknown is ignored, so that a reply can be sent back.
	Unknown []string `json:"unknown,omitempty"`
}

// NewAllowed is a key for the allowlist.
type NewAllowed struct {
	Key string `json:"key"`
}

// Only a null, said outright, grants everything.
func (in *ScopesChange) setDefaults() { in.Scopes = []string{} }
