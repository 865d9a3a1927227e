package message_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/relay/protocol"
	. "github.com/skep-relay/skep/relay/relaytest"
)

func TestADeletionMayNameSeveralEvents(t *testing.T) {
	t.Parallel()
	s := Start(t)
	key := s.Member()
	ada, bo := s.Connect(key), s.Connect(s.Member())
	open, private := ada.CreateChannel("open"), ada.CreateChannel("private")
	say := func(c *Client, channel string) *protocol.Event { return c.Publish(9, "", "h|"+channel) }
	left := func(events ...*protocol.Event) []string { return IDs(ada.Query(F{"ids": IDs(events)})) }
	bo.Subscribe("deletions", F{"kinds": L{5, 9005}, "#h": L{open}})
	told := func() (ids []string) {
		for _, deletion := range bo.Live("deletions") {
			ids = append(ids, deletion.Tag("e"))
		}
		return ids
	}

	first, second := say(ada, open), say(ada, open)
	edit := ada.Publish(protocol.KindEdit, "again", "h|"+open, e(second))
	deletion := ada.Publish(5, "", e(first), e(second), e(edit), "e|"+strings.Repeat("1", 64))
	require.Empty(t, left(first, second, edit))
	require.Equal(t, IDs([]*protocol.Event{first, second, edit}), told())
	require.Len(t, bo.Query(F{"ids": L{deletion.ID}}), 1)

	// Bo must not learn of the private message, nor be told to hide his own.
	for _, other := range []*protocol.Event{say(ada, private), say(bo, open)} {
		own := say(ada, open)
		deletion = ada.Publish(5, "", e(other), e(own))
		require.Empty(t, left(own))
		require.Equal(t, other.PubKey == key.Public(), len(left(other)) == 0)
		require.Equal(t, []string{own.ID}, told())
		require.Empty(t, bo.Query(F{"ids": L{deletion.ID}}))
	}

	article := ada.Publish(protocol.KindArticle, "", "d|bees")
	require.False(t, ada.Try(5, "", "e|malformed", "a|30023:"+key.Public()+":bees").Accepted)
	require.Len(t, left(article), 1)
	ada.Publish(5, "", e(article), "a|30023:"+key.Public()+":bees")
	require.Empty(t, left(article))

	archived, own := say(ada, private), say(ada, open)
	ada.Publish(protocol.KindEditChannel, "", "h|"+private, "archived|true")
	ada.Publish(5, "", e(own), e(archived))
	require.Equal(t, []string{archived.ID}, left(own, archived))
	require.Equal(t, invalid("must be event author"), ada.Try(5, "", e(say(bo, open)), e(say(bo, open))))
}

func TestADeletionHoldsForAnAddressAndForGood(t *testing.T) {
	t.Parallel()
	s := Start(t)
	key := s.Member()
	ada := s.Connect(key)
	for kind, d := range map[int]string{protocol.KindArticle: "bees", protocol.KindMutes: ""} {
		ada.Publish(kind, "first", "d|"+d)
		s.Clock.Advance(time.Second)
		late := s.Sign(key, Draft(kind, "second", "d|"+d))
		s.Clock.Advance(time.Second)

		deletion := ada.Publish(5, "", fmt.Sprintf("a|%d:%s:%s", kind, key.Public(), d))
		require.Equal(t, invalid("its author has deleted this version"), ada.Submit(late))
		require.Empty(t, ada.Query(F{"kinds": L{kind}}))

		ada.Publish(5, "", e(deletion))
		require.Len(t, ada.Query(F{"ids": L{deletion.ID}}), 1)
		ada.Publish(kind, "third", "d|"+d)
		require.Equal(t, []string{"third"}, Contents(ada.Query(F{"kinds": L{kind}})))
	}
}
