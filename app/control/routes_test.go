package control

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/app/control/api"
)

func TestEveryEndpointHasOneHandler(t *testing.T) {
	// Package desktop answers the window's own endpoints.
	want := slices.DeleteFunc(api.All(), func(d api.Declaration) bool { return strings.HasPrefix(d.Path, "/desktop") })

	bound := []api.Declaration{api.OpenSession.Declaration}
	for _, r := range routes() {
		bound = append(bound, r.Declaration)
	}

	require.ElementsMatch(t, listOf(want, api.Declaration.Pattern), listOf(bound, api.Declaration.Pattern))
}
