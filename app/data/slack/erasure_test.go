package slack_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/app/control/api"
	. "github.com/skep-relay/skep/relay/relaytest"
)

func TestErasingAPersonTakesTheirImportedHistory(t *testing.T) {
	s := start(t)
	s.take(readFixture(t))
	codes := s.links(api.NewImportLinks{})
	ada, bob := s.claim(codes["Ada"]), s.claim(codes["Bob"])

	hers := F{"kinds": []int{0, 7, 9}, "authors": []string{s.message(bob, "The menu").PubKey}}
	require.NoError(t, api.EraseMember.Do(t.Context(), s, api.ByKey{Key: ada.Public()}))
	require.Empty(t, s.wire.Query(bob, hers))
	require.Contains(t, s.reads(bob), "Soup again")

	require.Zero(t, s.take(readFixture(t)).Messages)
	require.Empty(t, s.wire.Query(bob, hers))
}
