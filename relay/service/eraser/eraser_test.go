package eraser_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/relay/base/community"
	"github.com/skep-relay/skep/relay/core/ingest"
	"github.com/skep-relay/skep/relay/feature/member"
	"github.com/skep-relay/skep/relay/protocol"
	. "github.com/skep-relay/skep/relay/relaytest"
	"github.com/skep-relay/skep/relay/relaytest/mediatest"
)

const (
	everywhere = "relay|ALL_RELAYS"
	day        = 24 * time.Hour
)

func said(reader *Client, channel string) []string {
	return Contents(reader.Query(F{"kinds": []int{protocol.KindMessage}, "#h": []string{channel}}))
}

func TestARequestToVanish(t *testing.T) {
	t.Parallel()
	s := Start(t)
	adas, bobs, removed, lost := s.Member(), s.Member(), s.Member(), s.Member()
	ada, bob := s.Connect(adas), s.Connect(bobs)
	id := bob.CreateChannel("open")
	h := "h|" + id

	first := ada.Publish(protocol.KindMessage, "by Ada", h)
	ada.Publish(protocol.KindArticle, "by Ada", "d|title")
	unsent := s.Sign(adas, Draft(protocol.KindMessage, "signed before", h))
	wrap := s.Sign(protocol.NewSigner(), Draft(protocol.KindGiftWrap, "sealed", "p|"+adas.Public()))
	s.Connect(removed).Publish(protocol.KindMessage, "by one who is out", h)
	s.Connect(lost).Publish(protocol.KindMessage, "by a lost key", h)
	s.Operate(func(tx *ingest.Tx) error { return tx.Roster().Remove(removed.Public()) })
	s.Operate(func(tx *ingest.Tx) error {
		return tx.Roster().Depart(member.Departure{From: lost.Public(), To: protocol.NewSigner().Public()})
	})

	own, common := []byte("only hers"), []byte("his too")
	mediatest.Upload(s, adas, own)
	mediatest.Upload(s, adas, common)
	mediatest.Upload(s, bobs, common)
	bob.Subscribe("live", F{"kinds": []int{protocol.KindDeleteEvent}, "#h": []string{id}})

	request := func(key *protocol.Signer) *protocol.Event {
		return s.Sign(key, Draft(protocol.KindVanish, "", everywhere))
	}

	require.Contains(t, ada.Try(protocol.KindVanish, "", "relay|wss://other.example").Text, "relay tag")
	require.Contains(t, s.Dial().Submit(request(lost)).Text, "was replaced")
	require.Contains(t, s.Dial().Submit(request(protocol.NewSigner())).Text, "holds nothing")
	require.False(t, ada.Submit(request(bobs)).Accepted)

	s.Amend(adas, func(s *member.Standing) { s.Paused = true })
	require.True(t, ada.Submit(request(adas)).Accepted)
	require.True(t, s.Dial().Submit(request(removed)).Accepted)
	require.NoError(t, s.Eraser.Finish(t.Context(), community.First))

	require.Equal(t, []string{"by a lost key"}, said(bob, id))
	require.Empty(t, bob.Query(F{"kinds": []int{protocol.KindArticle}}))
	require.Len(t, bob.Live("live"), 2)
	require.False(t, s.Dial().Auth(adas).Accepted)
	require.Equal(t, http.StatusNotFound, mediatest.Read(s, bobs, mediatest.Hash(own)).Status)
	require.Equal(t, http.StatusOK, mediatest.Read(s, bobs, mediatest.Hash(common)).Status)

	// Back in, she can write anew, but nobody can send what is from before: not her request either.
	replayed := request(adas)
	s.Operate(func(tx *ingest.Tx) error {
		_, err := tx.Roster().Add(adas.Public(), member.Member)
		return err
	})
	s.Amend(adas, func(s *member.Standing) { s.Paused = false })
	s.Clock.Advance(time.Second)
	ada = s.Connect(adas)

	ada.Submit(first)
	require.Contains(t, ada.Submit(unsent).Text, "erased")
	require.Contains(t, bob.Submit(wrap).Text, "erased")
	require.Contains(t, s.Dial().Submit(replayed).Text, "erased")

	ada.Publish(protocol.KindMessage, "anew", h)
	require.NoError(t, s.Eraser.Finish(t.Context(), community.First))
	require.Equal(t, []string{"anew", "by a lost key"}, said(bob, id))
}

func TestRetention(t *testing.T) {
	t.Parallel()
	s := Start(t)
	key := s.Member()
	ada := s.Connect(key)
	brief, lasting := ada.CreateChannel("open"), ada.CreateChannel("open")
	file := []byte("an old file")

	root := ada.Publish(protocol.KindMessage, mediatest.Upload(s, key, file).Get("url").Str, "h|"+brief)
	ada.Publish(protocol.KindCanvas, "a canvas", "h|"+brief)
	ada.Publish(protocol.KindMessage, "kept", "h|"+lasting)

	pass := func(days int) {
		s.Stop() // or every ticker would tick its way through them
		s.Clock.Advance(time.Duration(days) * day)
		s.Restart()

		require.NoError(t, s.Eraser.Expire(t.Context(), community.First))
		ada = s.Connect(key)
	}
	deletions := func() []*protocol.Event {
		return ada.Query(F{"kinds": []int{protocol.KindDeleteEvent}, "#h": []string{brief}})
	}

	pass(40)
	ada.Publish(protocol.KindMessage, "a late reply", "h|"+brief, "e|"+root.ID+"||reply")
	require.Len(t, said(ada, brief), 2, "it is off by default")

	s.Operate(func(tx *ingest.Tx) error { return tx.ErasureRules().SetRetention(lasting, new(0)) })
	s.Operate(func(tx *ingest.Tx) error { return tx.ErasureRules().SetRetention("", new(30)) })
	require.NoError(t, s.Eraser.Expire(t.Context(), community.First))
	require.Len(t, said(ada, brief), 1, "a change wakes it")

	pass(1)
	require.Equal(t, []string{"a late reply"}, said(ada, brief))
	require.Equal(t, http.StatusNotFound, mediatest.Read(s, key, mediatest.Hash(file)).Status)

	way := deletions()
	require.Len(t, way, 1)
	require.Equal(t, root.ID, way[0].Tag("e"))
	require.Equal(t, root.Time(), way[0].Time())

	pass(29)
	require.Equal(t, []string{"a late reply"}, said(ada, brief), "it has not outlived its 30 days")
	require.Equal(t, IDs(way), IDs(deletions()))

	pass(1)
	require.Empty(t, said(ada, brief))
	require.Equal(t, []string{"kept"}, said(ada, lasting))
	require.Len(t, ada.Query(F{"kinds": []int{protocol.KindCanvas}, "#h": []string{brief}}), 1)
}
