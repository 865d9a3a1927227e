package relay_test

import (
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/skep-relay/skep/relay/core/ingest"
	"github.com/skep-relay/skep/relay/feature/member"
	"github.com/skep-relay/skep/relay/protocol"
	. "github.com/skep-relay/skep/relay/relaytest"
)

func TestASummaryCountsOnlyTheRepliesThatItsReaderSees(t *testing.T) {
	t.Parallel()
	s := Start(t)
	insider, outsider := s.Connect(s.Member()), s.Connect(s.Member())
	open := insider.CreateChannel("open")
	secret := insider.Publish(9, "secret", "h|"+insider.CreateChannel("private"))
	inThread := []string{"h|" + open, "e|" + outsider.Publish(9, "root", "h|"+open).ID + "||reply"}
	for _, c := range []*Client{insider, outsider} {
		c.Subscribe("summaries", F{"kinds": L{protocol.KindThreadSummary}, "#h": L{open}})
	}

	counts := func(events []*protocol.Event) (all []string) {
		for _, e := range events {
			if e.Kind == protocol.KindThreadSummary {
				all = append(all, gjson.Get(e.Content, "[reply_count,descendant_count,participants.#]").Raw)
			}
		}
		return all
	}
	window := F{"kinds": L{9}, "#h": L{open}, "top_level": true, "include_summaries": true}

	quote := insider.Publish(9, "see this", append(inThread, "q|"+secret.ID)...)
	require.Empty(t, counts(s.Query(outsider.Key, window)))

	outsider.Publish(9, "anyone?", inThread...)
	require.Equal(t, []string{"[1,1,1]"}, counts(s.Query(outsider.Key, window)))
	require.Equal(t, []string{"[2,2,2]"}, counts(s.Query(insider.Key, window)))
	require.Empty(t, outsider.Live("summaries"))
	require.Equal(t, []string{"[1,1,1]", "[2,2,2]"}, counts(insider.Live("summaries")))

	insider.Publish(protocol.KindDeletion, "", "e|"+quote.ID)
	outsider.Publish(9, "hello?", inThread...)
	require.Equal(t, []string{"[2,2,1]"}, counts(outsider.Live("summaries")))
}

func TestAQuoteOutlivesTheChannelThatItPointsInto(t *testing.T) {
	t.Parallel()
	s := Start(t)
	owner, leaver, outsider := s.Connect(s.Member()), s.Member(), s.Connect(s.Member())
	general := owner.CreateChannel("open")
	quotes := F{"kinds": L{9}, "#h": L{general}}

	var quoted []string
	for _, visibility := range []string{"open", "private"} {
		gone := "h|" + owner.CreateChannel(visibility, leaver)
		q := "q|" + owner.Publish(9, "quoted", gone).ID
		owner.Publish(9, visibility, "h|"+general, q)
		owner.Publish(protocol.KindDeleteChannel, "", gone)
		quoted = append(quoted, q)
	}
	require.Len(t, s.Query(leaver, quotes), 2)
	require.Equal(t, []string{"open"}, Contents(outsider.Subscribe("quotes", quotes)))

	owner.Subscribe("quotes", quotes)
	owner.Publish(9, "open again", "h|"+general, quoted[0])
	owner.Publish(9, "private again", "h|"+general, quoted[1])
	require.Len(t, owner.Live("quotes"), 2)
	require.Equal(t, []string{"open again"}, Contents(outsider.Live("quotes")))

	successor := protocol.NewSigner()
	s.Operate(func(tx *ingest.Tx) error {
		return tx.Roster().Depart(member.Departure{From: owner.Key.Public(), To: successor.Public()})
	})
	require.Len(t, s.Query(successor, quotes), 4)

	s.Operate(func(tx *ingest.Tx) error { return tx.Roster().Depart(member.Departure{From: leaver.Public()}) })
	s.Amend(leaver, func(back *member.Standing) { back.Role = member.Member })
	require.ElementsMatch(t, []string{"open", "open again"}, Contents(s.Query(leaver, quotes)))
}
