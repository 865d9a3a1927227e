package client_test

import (
	"testing"
	"time"

	"github.com/jonboulle/clockwork"
	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/app/member/client"
	"github.com/skep-relay/skep/relay/protocol"
	. "github.com/skep-relay/skep/relay/relaytest"
)

func TestANewNameWaitsForItsSecond(t *testing.T) {
	s := newScene(t)
	clock := clockwork.NewFakeClockAt(s.Clock.Now())
	c := client.New(s.client.Identity, clock)
	_, err := c.Introduce(t.Context(), "first", true)
	require.NoError(t, err)

	renamed := make(chan error, 1)
	go func() {
		_, err := c.Introduce(t.Context(), "second", true)
		renamed <- err
	}()
	require.NoError(t, clock.BlockUntilContext(t.Context(), 1))
	clock.Advance(time.Second)
	require.NoError(t, <-renamed)

	profile := s.Query(c.Key, F{"kinds": L{protocol.KindProfile}, "authors": L{c.Key.Public()}})[0]
	require.Contains(t, profile.Content, "second")
	require.Equal(t, clock.Now().Unix(), profile.Time())

	s.Post(c.Key, "/events", c.Key.Sign(Draft(protocol.KindProfile, "{}"), clock.Now().Add(time.Minute)))
	_, err = c.Introduce(t.Context(), "third", true)
	require.ErrorContains(t, err, "ahead of this computer's clock")
}
