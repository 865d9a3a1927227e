package auth

import (
	"slices"

	"github.com/skep-relay/skep/relay/protocol"
)

// Scope names one thing that a key may do. Names that Skep does not know are
// kept, and grant nothing.
type Scope string

// Buzz's sixteen scopes.
const (
	MessagesRead       Scope = "messages:read"
	MessagesWrite      Scope = "messages:write"
	ChannelsRead       Scope = "channels:read"
	ChannelsWrite      Scope = "channels:write"
	UsersRead          Scope = "users:read"
	UsersWrite         Scope = "users:write"
	JobsRead           Scope = "jobs:read"
	JobsWrite          Scope = "jobs:write"
	SubscriptionsRead  Scope = "subscriptions:read"
	SubscriptionsWrite Scope = "subscriptions:write"
	FilesRead          Scope = "files:read"
	FilesWrite         Scope = "files:write"
	ReposRead          Scope = "repos:read"
	ReposWrite         Scope = "repos:write"
	AdminChannels      Scope = "admin:channels"
	AdminUsers         Scope = "admin:users"
)

// Scopes is what a key may do. Nil means everything, and empty nothing.
type Scopes []Scope

// KnownScopes lists the sixteen.
var KnownScopes = Scopes{
	MessagesRead, MessagesWrite, ChannelsRead, ChannelsWrite, UsersRead, UsersWrite,
	JobsRead, JobsWrite, SubscriptionsRead, SubscriptionsWrite, FilesRead, FilesWrite,
	ReposRead, ReposWrite, AdminChannels, AdminUsers,
}

// Has reports whether the scope is granted.
func (s Scopes) Has(scope Scope) bool { return s == nil || slices.Contains(s, scope) }

// Within returns the scopes that are also in limit.
func (s Scopes) Within(limit Scopes) Scopes {
	if s == nil {
		return limit
	}
	return slices.DeleteFunc(slices.Clone(s), func(scope Scope) bool { return !limit.Has(scope) })
}

// MissingScope refuses a key that lacks a scope.
func MissingScope(key string, scope Scope) *protocol.Refusal {
	return protocol.Restricted("insufficient scope (need %s)", scope).By(key).About(string(scope)).
		Because(protocol.CauseScopeMissing, "It, or its owner, lacks the scope %s.", scope)
}
