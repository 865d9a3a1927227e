package reminder_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/relay/protocol"
	. "github.com/skep-relay/skep/relay/relaytest"
)

const kind = protocol.KindReminder

func in(s *Server, name string, seconds int64) string {
	return fmt.Sprint(name, "|", s.Clock.Now().Unix()+seconds)
}

func listen(s *Server, key *protocol.Signer) *Client {
	c := s.Connect(key)
	c.Subscribe("due", F{"kinds": L{kind}, "authors": L{key.Public()}, "limit": 0})
	return c
}

// sweepUntil lets the clock run until the relay has sent everything that is due at
// present, and returns what a listener got. A marker that is due last shows when that is.
func sweepUntil(s *Server, c *Client) (sent []string) {
	s.Clock.Advance(time.Second)
	c.Publish(kind, "marker", "d|marker", in(s, "not_before", 1))
	markers := 0
	for deadline := time.Now().Add(Patience); markers < 2; s.Clock.Advance(100 * time.Millisecond) {
		require.True(s.T, time.Now().Before(deadline), "the marker never went out")
		for _, content := range Contents(c.Live("due")) {
			if content == "marker" {
				markers++
			} else {
				sent = append(sent, content)
			}
		}
	}
	return sent
}

func TestGoesOutOnceWhenDueEvenAfterARestart(t *testing.T) {
	s := Start(t)
	key := s.Member()
	author := listen(s, key)
	author.Publish(kind, "stand-up", "d|a", in(s, "not_before", 86400))
	require.Equal(t, []string{"stand-up"}, Contents(author.Live("due")),
		"the author's other devices learn of it at once")
	require.Empty(t, sweepUntil(s, author))

	s.Restart()
	author, other := listen(s, key), s.Connect(s.Owner)
	require.Empty(t, other.Subscribe("theirs", F{"kinds": L{1, kind}}))
	s.Clock.Advance(24 * time.Hour)
	require.Equal(t, []string{"stand-up"}, sweepUntil(s, author))
	require.Empty(t, other.Live("theirs"))

	s.Restart()
	require.Empty(t, sweepUntil(s, listen(s, key)))
}

func TestOnlyTheCurrentVersionGoesOut(t *testing.T) {
	s := Start(t)
	author := s.Connect(s.Member())
	for _, name := range []string{"snoozed", "done", "deleted", "kept"} {
		author.Publish(kind, name, "d|"+name, in(s, "not_before", 86400))
	}
	s.Clock.Advance(time.Second)
	author.Publish(kind, "snoozed again", "d|snoozed", in(s, "not_before", 3*86400))
	author.Publish(kind, "done", "d|done")
	author.Publish(protocol.KindDeletion, "", fmt.Sprintf("a|%d:%s:deleted", kind, author.Key.Public()))

	listener := listen(s, author.Key)
	s.Clock.Advance(24 * time.Hour)
	require.Equal(t, []string{"kept"}, sweepUntil(s, listener))
	s.Clock.Advance(48 * time.Hour)
	require.Equal(t, []string{"snoozed again"}, sweepUntil(s, listener))
}

func TestRefusals(t *testing.T) {
	s := Start(t)
	c := s.Connect(s.Member())
	for _, text := range []string{"", "01", "-1", "+1", "1.5", " 1", "9007199254740992"} {
		require.Equal(t, Rejected("invalid: malformed not_before"), c.Try(kind, "", "d|a", "not_before|"+text), text)
	}
	for text, tags := range map[string][]string{
		"malformed not_before":         {"d|a", "not_before|1", "not_before|1"},
		"missing d tag":                nil,
		"duplicate d tag":              {"d|a", "d|b"},
		"empty d tag":                  {"d|"},
		"not_before too far in future": {"d|a", in(s, "not_before", protocol.MaxReminderAheadSec+1)},
		"expiration before not_before": {"d|a", in(s, "not_before", 60), in(s, "expiration", 60)},
	} {
		require.Equal(t, Rejected("invalid: "+text), c.Try(kind, "", tags...))
	}
	require.Equal(t, Accepted, c.Try(kind, "", "d|a", in(s, "not_before", protocol.MaxReminderAheadSec)))
}
