package sqlstore_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	. "github.com/skep-relay/skep/relay/relaytest"
)

func TestEventsKeptInMemoryFollowTheDatabase(t *testing.T) {
	t.Parallel()
	s := Start(t)
	c := s.Connect(s.Owner)
	byTag := F{"kinds": L{1, 30023}, "#t": L{"bees"}}

	// The second version is the newest row, so it gets the number that the first had.
	for _, version := range []string{"first", "second"} {
		s.Clock.Advance(time.Second)
		c.Publish(30023, version, "d|post", "t|bees")
		require.Equal(t, []string{version}, Contents(c.Query(byTag)))
	}

	s.Clock.Advance(time.Second)
	large := strings.Repeat("x", 5000)
	note := c.Publish(1, large, "t|bees")
	s.Clock.Advance(time.Second)
	small := c.Publish(1, "small", "t|bees")
	require.Equal(t, []string{"small", large, "second"}, Contents(c.Query(byTag)))
	c.Publish(5, "", "e|"+small.ID)
	c.Publish(5, "", "e|"+note.ID)
	require.Equal(t, []string{"second"}, Contents(c.Query(byTag)))
}
