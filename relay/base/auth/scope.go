package auth

import (
	"net/http"
	"slices"
	"strings"

	"github.com/skep-relay/skep/relay/protocol"
)

// Scope names one thing that a key may do. Names that Skep does not know are
// kept, and grant nothing.
type Scope string

// The scopes that gate something, by Buzz's names.
const (
	MessagesRead  Scope = "messages:read"
	MessagesWrite Scope = "messages:write"
	ChannelsRead  Scope = "channels:read"
	ChannelsWrite Scope = "channels:write"
	UsersWrite    Scope = "users:write"
	FilesRead     Scope = "files:read"
	FilesWrite    Scope = "files:write"
	ReposRead     Scope = "repos:read"
	ReposWrite    Scope = "repos:write"
	AdminChannels Scope = "admin:channels"
	AdminUsers    Scope = "admin:users"
)

// Scopes is what a key may do. Nil means everything, and empty nothing.
type Scopes []Scope

// KnownScopes lists the scopes that Skep offers.
var KnownScopes = Scopes{
	MessagesRead, MessagesWrite, ChannelsRead, ChannelsWrite, UsersWrite,
	FilesRead, FilesWrite, ReposRead, ReposWrite, AdminChannels, AdminUsers,
}

// IdleScopes are Buzz's other names. They have nothing to gate, so they are not offered, but a
// list that has them is no mistake.
var IdleScopes = Scopes{"users:read", "jobs:read", "jobs:write", "subscriptions:read", "subscriptions:write"}

// Has reports whether the scope is granted.
func (s Scopes) Has(scope Scope) bool { return s == nil || slices.Contains(s, scope) }

// Within returns the scopes that are also in limit.
func (s Scopes) Within(limit Scopes) Scopes {
	if s == nil {
		return limit
	}
	return slices.DeleteFunc(slices.Clone(s), func(scope Scope) bool { return !limit.Has(scope) })
}

// Tidy returns scopes that a person typed without outer spaces or repeats, and the known
// ones in their own letter case. It refuses a name that is really a list, or empty.
func (s Scopes) Tidy() (Scopes, error) {
	tidy := slices.Clone(s)[:0] // nil stays nil
	for _, typed := range s {
		name := strings.TrimSpace(string(typed))
		if len(strings.Fields(name)) != 1 || strings.Contains(name, ",") {
			return nil, protocol.Refuse(http.StatusBadRequest, "%q is not a scope: give one like messages:read", typed)
		}
		scope := Scope(name)
		if lower := Scope(strings.ToLower(name)); KnownScopes.Has(lower) {
			scope = lower
		}
		if !slices.Contains(tidy, scope) {
			tidy = append(tidy, scope)
		}
	}
	return tidy, nil
}

// MissingScope refuses a key that lacks a scope.
func MissingScope(key string, scope Scope) *protocol.Refusal {
	return protocol.Restricted("insufficient scope (need %s)", scope).By(key).About(string(scope)).
		Because(protocol.CauseScopeMissing, "It, or its owner, lacks the scope %s.", scope)
}

// Strings returns the scopes' names, and nil for nil.
func (s Scopes) Strings() []string {
	if s == nil {
		return nil
	}

	names := make([]string, len(s))
	for i, scope := range s {
		names[i] = string(scope)
	}
	return names
}
