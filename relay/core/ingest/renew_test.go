package ingest_test

import (
	"errors"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/relay/base/history"
	"github.com/skep-relay/skep/relay/core/ingest"
	"github.com/skep-relay/skep/relay/feature/channel"
	"github.com/skep-relay/skep/relay/feature/member"
	"github.com/skep-relay/skep/relay/protocol"
	. "github.com/skep-relay/skep/relay/relaytest"
)

// keptOf returns the version that a client keeps by NIP-01's rule.
func keptOf(versions []*protocol.Event) *protocol.Event {
	return slices.MinFunc(versions, func(a, b *protocol.Event) int {
		return history.Newest(history.Position{Time: a.Time(), ID: a.ID}, history.Position{Time: b.Time(), ID: b.ID})
	})
}

func TestABurstOfJoinsEndsWithTheCurrentListAndNoneAhead(t *testing.T) {
	t.Parallel()
	s := Start(t)
	owner, outsider := s.Connect(s.Owner), s.Connect(s.Member())
	private := owner.CreateChannel("private")
	members := F{"kinds": L{protocol.KindChannelMembers}, "#h": L{private}}
	seen := owner.Subscribe("live", members)

	for joined := 1; joined <= 20; joined++ {
		owner.Publish(protocol.KindPutUser, "", "h|"+private, "p|"+s.Member().Public())
		stored := owner.Query(members)
		require.Len(t, stored, 1)
		require.Len(t, stored[0].Values("p"), 1+joined)
		require.Equal(t, s.Now().Unix(), stored[0].Time())
	}
	seen = append(seen, owner.Live("live")...)

	s.Advance(time.Second)
	renewed := owner.Live("live")
	require.Len(t, renewed, 1)
	require.Len(t, renewed[0].Values("p"), 21)
	require.Equal(t, s.Now().Unix(), renewed[0].Time())
	require.Equal(t, renewed[0], keptOf(append(seen, renewed...)))
	require.Equal(t, renewed, owner.Query(members))
	require.Empty(t, outsider.Query(F{"kinds": members["kinds"]}))

	s.Advance(time.Second)
	require.Empty(t, owner.Live("live"), "once is enough")
}

func TestListsFromTheFutureHeal(t *testing.T) {
	t.Parallel()
	s := Start(t)
	roster := F{"kinds": L{protocol.KindRoster}}
	current := s.Query(s.Owner, roster)[0]
	ahead := s.RelayKey.Sign(protocol.Draft{Kind: current.Kind, Tags: current.Tags}, s.Now().Add(961*time.Second))
	s.Operate(func(tx *ingest.Tx) error {
		_, err := history.Save(tx.Events, &history.Entry{Record: protocol.Record{Event: ahead}})
		return err
	})

	s.Restart()
	require.Equal(t, []string{current.ID}, IDs(s.Query(s.Owner, roster)))

	// A client that holds the one from the future comes round once its time has passed,
	// also across a restart.
	newcomer := s.Member()
	s.Restart()
	s.Advance(961 * time.Second)
	require.Equal(t, current.Time(), s.Query(s.Owner, roster)[0].Time())
	s.Advance(time.Second)
	require.Contains(t, keptOf(append(s.Query(s.Owner, roster), ahead)).Values("member"), newcomer.Public())
}

func TestHidingAndReopeningADMInOneSecondAreInOrder(t *testing.T) {
	t.Parallel()
	s := Start(t)
	ann, bob := s.Connect(s.Member()), s.Member()
	ann.Publish(protocol.KindOpenDM, "", "p|"+bob.Public())
	dm := ann.Query(F{"kinds": L{protocol.KindChannelMetadata}})[0].Tag("d")
	hidden := F{"kinds": L{protocol.KindHiddenDMs}, "#p": L{ann.Key.Public()}}

	ann.Publish(protocol.KindHideDM, "", "h|"+dm)
	first := ann.Query(hidden)[0]
	ann.Publish(protocol.KindOpenDM, "", "p|"+bob.Public())
	second := ann.Query(hidden)[0]

	require.Equal(t, []string{dm}, first.Values("h"))
	require.Empty(t, second.Values("h"))
	require.Greater(t, second.Time(), first.Time())
	require.LessOrEqual(t, second.Time(), s.Now().Unix())
}

func TestALongListIsSignedAfterAdditionsAndReadWhole(t *testing.T) {
	t.Parallel()
	s := Start(t)
	owner := s.Connect(s.Owner)
	private := owner.CreateChannel("private")
	add := func(count int) (last string) {
		s.Operate(func(tx *ingest.Tx) error {
			c, err := tx.Channels.Get(private)
			for range count {
				last = protocol.NewSigner().Public()
				_, enrolled := tx.Roster().Add(last, member.Member)
				err = errors.Join(err, enrolled, tx.ChannelRules().PutMember(c, last, channel.Plain))
			}
			return err
		})
		return last
	}

	roster := F{"kinds": L{protocol.KindRoster}}
	members := F{"kinds": L{protocol.KindChannelMembers}, "#h": L{private}}
	add(history.ShortList)
	owner.Subscribe("roster", roster)
	owner.Subscribe("members", members)
	owner.Live("roster")

	add(1)
	asked := add(1)
	require.Empty(t, owner.Live("roster"), "an addition signs no long list")
	require.Empty(t, owner.Live("members"))
	require.Len(t, s.Query(s.Owner, F{"kinds": members["kinds"], "#p": L{asked}}), 1)
	require.Contains(t, owner.Query(roster)[0].Values("member"), asked)

	unasked := add(1)
	s.Advance(time.Second)
	s.Advance(time.Second)
	require.Contains(t, keptOf(owner.Live("roster")).Values("member"), unasked)
	require.Contains(t, keptOf(owner.Live("members")).Values("p"), unasked)

	owner.Publish(protocol.KindRemoveUser, "", "h|"+private, "p|"+unasked)
	require.NotContains(t, owner.Live("members")[0].Values("p"), unasked, "a removal does not wait")

	interrupted := add(1)
	s.Restart()
	require.Contains(t, s.Query(s.Owner, roster)[0].Values("member"), interrupted)
}
