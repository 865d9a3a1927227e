package slack_test

import (
	"net/http"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/app/control/api"
	"github.com/skep-relay/skep/app/data/slack"
	"github.com/skep-relay/skep/relay/protocol"
	. "github.com/skep-relay/skep/relay/relaytest"
)

// snapshot returns how to go back to this moment.
func (s *team) snapshot() (goBack func()) {
	if OnPostgres() {
		s.t.Skip("snapshots are of SQLite")
	}

	taken, err := api.TakeSnapshot.Call(s.t.Context(), s, nil)
	require.NoError(s.t, err)

	return func() {
		require.NoError(s.t, api.RestoreSnapshot.Do(s.t.Context(), s, api.ByName{Name: taken.Name}))
		s.Clock.Advance(time.Second)
		s.wire = s.Wire()
	}
}

func TestAfterGoingBackANewLinkGivesWhatThePersonStillHad(t *testing.T) {
	s := start(t)
	s.take(readFixture(t))
	codes := s.links(slack.NewImportLinks{})
	goBack := s.snapshot()

	s.claim(codes["Bob"])
	ada := s.claim(codes["Ada"])
	payroll := api.ChannelKey{Channel: s.message(ada, "Salaries").Tag("h"), Key: ada.Public()}
	require.NoError(t, api.RemoveFromChannel.Do(t.Context(), s, payroll))
	goBack()

	require.Equal(t, http.StatusForbidden, s.wire.Claim(protocol.NewSigner(), codes["Ada"]).Status, "it is spent")

	codes = s.links(slack.NewImportLinks{})
	require.ElementsMatch(t, adaAndBobs, s.reads(s.claim(codes["Bob"])))
	require.ElementsMatch(t, slices.Concat(public, []string{"Between us", "Between the three of us"}),
		s.reads(s.claim(codes["Ada"])))
}

func TestAnImportThatWasUndoneCanBeMadeAndClaimedAgain(t *testing.T) {
	s := start(t)
	goBack := s.snapshot()

	s.take(readFixture(t))
	s.claim(s.links(slack.NewImportLinks{})["Ada"])
	goBack()

	s.take(readFixture(t))
	require.ElementsMatch(t, adaAndBobs, s.reads(s.claim(s.links(slack.NewImportLinks{})["Ada"])))
}

func TestGoingBackMakesNoLinkForSomeoneWhoWasBannedSince(t *testing.T) {
	s := start(t)
	s.take(readFixture(t))
	goBack := s.snapshot()

	ada := s.claim(s.links(slack.NewImportLinks{})["Ada"])
	require.NoError(t, api.AddBan.Do(t.Context(), s, api.NewRestriction{Key: ada.Public()}))
	goBack()

	codes := s.links(slack.NewImportLinks{})
	require.NotContains(t, codes, "Ada")
	require.Contains(t, codes, "Bob")
}
