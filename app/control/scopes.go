package control

import (
	"context"
	"net/http"
	"slices"
	"strings"

	"github.com/skep-relay/skep/relay/base/auth"
	"github.com/skep-relay/skep/relay/core/ingest"
	"github.com/skep-relay/skep/relay/core/store"
)

var scopeRoutes = []route{
	{"GET /scopes", func(*call) (any, error) { return auth.KnownScopes, nil }},
	{"GET /members/{key}/scopes", withKey(getScopes)},
	{"PUT /members/{key}/scopes", withKey(setScopes)},
}

// Scopes is what a key may do, member or not.
type Scopes struct {
	// Scopes is nil for everything, and empty for nothing.
	Scopes []string `json:"scopes"`
	// Unknown repeats those of them that this Skep does not know.
	Unknown []string `json:"unknown,omitempty"`
}

func scopeNames(scopes auth.Scopes) []string {
	if scopes == nil {
		return nil
	}
	return listOf(scopes, func(s auth.Scope) string { return string(s) })
}

func describeScopes(scopes auth.Scopes) Scopes {
	return Scopes{scopeNames(scopes), scopeNames(slices.DeleteFunc(slices.Clone(scopes), auth.KnownScopes.Has))}
}

// Scopes returns what a key may do.
func (c *Client) Scopes(ctx context.Context, key string) (Scopes, error) {
	return request[Scopes](ctx, c, http.MethodGet, memberPath(key)+"/scopes", nil)
}

func getScopes(c *call, key string) (any, error) {
	return c.read(func(tx store.Tx) (any, error) {
		s, err := tx.Members.Get(key)
		return describeScopes(s.Scopes), err
	})
}

// SetScopes narrows a key to some scopes, or with nil gives it all again. An
// item may hold several, separated by commas.
func (c *Client) SetScopes(ctx context.Context, key string, scopes []string) (Scopes, error) {
	return request[Scopes](ctx, c, http.MethodPut, memberPath(key)+"/scopes", Scopes{Scopes: scopes})
}

func setScopes(c *call, key string) (any, error) {
	in := Scopes{Scopes: []string{}} // Only a null, said outright, grants everything.
	if err := decodeInto(c.r, &in); err != nil {
		return nil, err
	}
	scopes := parseScopes(in.Scopes)
	return c.write(func(tx *ingest.Tx) (any, error) { return describeScopes(scopes), tx.Roster().SetScopes(key, scopes) })
}

// parseScopes reads scopes as people type them. Nil stays nil.
func parseScopes(typed []string) auth.Scopes {
	if typed == nil {
		return nil
	}
	names := strings.Fields(strings.ToLower(strings.ReplaceAll(strings.Join(typed, " "), ",", " ")))
	slices.Sort(names)
	return listOf(slices.Compact(names), func(name string) auth.Scope { return auth.Scope(name) })
}
