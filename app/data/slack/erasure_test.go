package slack_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/app/control/api"
	"github.com/skep-relay/skep/app/data/slack"
	"github.com/skep-relay/skep/relay/protocol"
	. "github.com/skep-relay/skep/relay/relaytest"
)

func TestErasingAPersonTakesTheirImportedHistory(t *testing.T) {
	s := start(t)
	s.take(readFixture(t))
	codes := s.links(slack.NewImportLinks{})
	ada, bob := s.claim(codes["Ada"]), s.claim(codes["Bob"])

	hers := F{"kinds": []int{0, 7, 9}, "authors": []string{s.message(bob, "The menu").PubKey}}
	require.NoError(t, api.EraseMember.Do(t.Context(), s, api.ByKey{Key: ada.Public()}))
	require.Empty(t, s.wire.Query(bob, hers))
	require.Contains(t, s.reads(bob), "Soup again")

	require.Zero(t, s.take(readFixture(t)).Messages)
	require.Empty(t, s.wire.Query(bob, hers))
}

func TestSomeoneErasedBeforeTheyClaimGetsNoLinkAndNoLaterHistory(t *testing.T) {
	s := start(t)
	s.take(readFixture(t))
	codes := s.links(slack.NewImportLinks{})
	bob := s.claim(codes["Bob"])

	require.NoError(t, api.EraseMember.Do(t.Context(), s, api.ByKey{Key: s.message(bob, "The menu").PubKey}))
	require.Equal(t, http.StatusForbidden, s.wire.Claim(protocol.NewSigner(), codes["Ada"]).Status)
	require.Len(t, s.links(slack.NewImportLinks{Renew: true}), 2, "Cyd's and Gil's")

	later := readFixture(t)
	later["general/2023-12-01.json"] = `[{"ts": "1701400000.000100", "user": "UADA", "text": "Hers"},
		{"ts": "1701400001.000100", "user": "UBOB", "text": "His", "thread_ts": "1701400000.000100"}]`
	report := s.take(later)
	require.Equal(t, 1, report.Messages)
	require.Empty(t, report.Skipped)
	require.Empty(t, s.message(bob, "His").Tag("e"), "it can be seen without the message that it answers")
}

func TestALaterReplyToARemovedMessageCanBeReached(t *testing.T) {
	s := start(t)
	s.take(readFixture(t))
	codes := s.links(slack.NewImportLinks{})
	ada, bob := s.claim(codes["Ada"]), s.claim(codes["Bob"])

	later := readFixture(t)
	later["general/2023-12-01.json"] = `[{"ts": "1701400000.000100", "user": "UADA", "text": "Hers"}]`
	s.take(later)
	root := s.message(bob, "Hers")
	require.NoError(t, api.EraseMember.Do(t.Context(), s, api.ByKey{Key: ada.Public()}))

	later["general/2023-12-02.json"] = `[
		{"ts": "1701500001.000100", "user": "UBOB", "text": "His", "thread_ts": "1701400000.000100"},
		{"ts": "1701500002.000100", "user": "UBOB", "text": "Again", "thread_ts": "1701400000.000100"}]`
	require.Equal(t, 2, s.take(later).Messages)

	deletions := F{"kinds": []int{protocol.KindDeleteEvent}, "#h": []string{root.Tag("h")}, "#e": []string{root.ID}}
	require.Len(t, s.wire.Query(bob, deletions), 1)
}
