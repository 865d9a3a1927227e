package control

import (
	"slices"
	"strings"

	"github.com/skep-relay/skep/app/control/api"
	"github.com/skep-relay/skep/relay/base/auth"
	"github.com/skep-relay/skep/relay/core/ingest"
	"github.com/skep-relay/skep/relay/core/store"
)

var scopeRoutes = []Route{
	answers(api.ListScopes, listScopes),
	reads(api.GetScopes, getScopes),
	writes(api.SetScopes, setScopes),
}

func listScopes(*call, api.None) ([]string, error) { return scopeNames(auth.KnownScopes), nil }

func getScopes(_ *call, tx store.Tx, in api.ByKey) (api.Scopes, error) {
	s, err := tx.Members.Get(in.Key)
	return describeScopes(s.Scopes), err
}

func setScopes(_ *call, tx *ingest.Tx, in api.ScopesChange) (api.Scopes, error) {
	scopes := parseScopes(in.Scopes)
	err := tx.Roster().SetScopes(in.Key, scopes)
	return describeScopes(scopes), err
}

func describeScopes(scopes auth.Scopes) api.Scopes {
	unknown := slices.DeleteFunc(slices.Clone(scopes), auth.KnownScopes.Has)
	return api.Scopes{Scopes: scopeNames(scopes), Unknown: scopeNames(unknown)}
}

func scopeNames(scopes auth.Scopes) []string {
	if scopes == nil {
		return nil
	}

	return listOf(scopes, func(s auth.Scope) string { return string(s) })
}

// parseScopes reads scopes as people type them. Nil stays nil.
func parseScopes(typed []string) auth.Scopes {
	if typed == nil {
		return nil
	}

	text := strings.ToLower(strings.Join(typed, " "))
	names := strings.Fields(strings.ReplaceAll(text, ",", " "))
	slices.Sort(names)
	return listOf(slices.Compact(names), func(name string) auth.Scope { return auth.Scope(name) })
}
