package message_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	. "github.com/skep-relay/skep/relay/relaytest"
)

func TestAnExpiredReactionFreesItsPlace(t *testing.T) {
	t.Parallel()
	s := Start(t)
	c := s.Connect(s.Member())
	target := "e|" + c.Publish(9, "hello", "h|"+c.CreateChannel("open")).ID
	c.Publish(7, "👀", target, fmt.Sprint("expiration|", s.Clock.Now().Unix()+5))
	require.False(t, c.Try(7, "👀", target).Accepted)
	s.Clock.Advance(5 * time.Second)
	c.Publish(7, "👀", target)
}

func TestACustomEmojiMayHaveTheLongestName(t *testing.T) {
	t.Parallel()
	s := Start(t)
	c := s.Connect(s.Member())
	target, name := "e|"+c.Publish(1, "hello").ID, strings.Repeat("a", 64)
	require.False(t, c.Try(7, ":"+name+":", target).Accepted)
	require.False(t, c.Try(7, ":a"+name+":", target, "emoji|a"+name+"|https://a.example").Accepted)
	c.Publish(7, ":"+name+":", target, "emoji|"+name+"|https://a.example")
}

func TestAReactionHasNoMoreReadersThanItsTarget(t *testing.T) {
	t.Parallel()
	s := Start(t)
	ann, bob, eve := s.Connect(s.Member()), s.Connect(s.Member()), s.Connect(s.Member())
	wrap := ann.Publish(1059, "sealed", "p|"+bob.Key.Public())
	bob.Publish(7, "+", "e|"+wrap.ID, "p|"+ann.Key.Public())
	require.Equal(t, []int{1, 1, 0},
		[]int{ann.Count(F{"kinds": L{7}}), bob.Count(F{"kinds": L{7}}), eve.Count(F{"kinds": L{7}})})
}
