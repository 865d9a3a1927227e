package query_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/relay/base/history"
	"github.com/skep-relay/skep/relay/protocol"
	. "github.com/skep-relay/skep/relay/relaytest"
)

// readPages reads three events at a time, going on from the last of each page as Buzz's clients do.
func readPages(s *Server, filter F) (all []*protocol.Event) {
	filter = maps.Clone(filter)
	filter["limit"] = 3
	for {
		page := s.Query(s.Owner, filter)
		page = slices.DeleteFunc(page, func(e *protocol.Event) bool { return e.Kind == protocol.KindWindowBounds })
		if len(page) == 0 {
			return all
		}

		all = append(all, page...)
		last := page[len(page)-1]
		filter["until"], filter["before_id"] = last.Time(), last.ID
		filter["thread_cursor"], filter["thread_cursor_id"] = last.Time(), last.ID
	}
}

func TestASecondGoesByIDUnlessAcceptedOrderIsAskedFor(t *testing.T) {
	t.Parallel()
	s := Start(t)
	c := s.Connect(s.Owner)
	id := c.CreateChannel("open")
	root := c.Publish(45001, "root", "h|"+id)

	var sent []*protocol.Event
	for i := range 16 {
		if i == 8 {
			s.Clock.Advance(time.Second)
		}
		kind := []int{9, 40002}[i%2]
		sent = append(sent, c.Publish(kind, fmt.Sprint("honey ", i), "h|"+id, "e|"+root.ID+"||reply", "broadcast|1"))
	}

	thread := F{"kinds": L{9}, "#e": L{root.ID}, "depth_limit": 1, "accepted_order": true}
	require.Equal(t, Contents(sent), Contents(readPages(s, thread)))

	thread["thread_cursor"] = sent[0].Time()
	require.Equal(t, Contents(sent[8:]), Contents(s.Query(s.Owner, thread)), "a cursor without an id ends its second")

	slices.Reverse(sent)
	byID := slices.SortedFunc(slices.Values(sent), func(a, b *protocol.Event) int {
		return history.Newest(history.Position{Time: a.Time(), ID: a.ID}, history.Position{Time: b.Time(), ID: b.ID})
	})
	for name, filter := range map[string]F{
		"by kind":    {},
		"by author":  {"authors": L{s.Owner.Public()}},
		"by id":      {"ids": IDs(sent)},
		"by channel": {"#h": L{id}},
		"a window":   {"#h": L{id}, "top_level": true},
	} {
		filter["kinds"] = L{9, 40002}
		require.Equal(t, Contents(byID), Contents(readPages(s, filter)), name)

		filter["accepted_order"] = true
		require.Equal(t, Contents(sent), Contents(readPages(s, filter)), name)
	}

	for _, filter := range []F{{"search": "honey"}, {"feed_types": L{"activity"}}} {
		filter["kinds"], filter["limit"], filter["accepted_order"] = L{9, 40002}, 16, true
		require.Equal(t, Contents(sent), Contents(s.Query(s.Owner, filter)), filter)
	}
}

func TestAnAscendingWindowGoesOnFromItsCursor(t *testing.T) {
	t.Parallel()
	s := Start(t)
	c := s.Connect(s.Owner)
	id := c.CreateChannel("private")

	var sent []*protocol.Event
	for i := range 10 {
		if i == 5 {
			s.Clock.Advance(time.Second)
		}
		sent = append(sent, c.Publish(9, fmt.Sprint("honey ", i), "h|"+id))
		c.Publish(9, "a reply", "h|"+id, "e|"+sent[i].ID+"||reply")
	}

	window := F{"kinds": L{9}, "#h": L{id}, "top_level": true, "ascending": true, "accepted_order": true}
	require.Equal(t, Contents(sent), Contents(readPages(s, window)))

	window["until"], window["before_id"] = sent[2].Time(), sent[2].ID
	require.Equal(t, Contents(sent[3:]), Contents(readPages(s, window)))

	window["until"], window["before_id"] = sent[5].Time(), strings.Repeat("0", 64)
	require.Equal(t, Contents(sent[5:]), Contents(readPages(s, window)), "an unknown id starts at its second")

	require.Empty(t, s.Query(s.Member(), window), "a private channel stays closed")
}

func TestPagingInAcceptedOrderOutlivesItsCursorsEvent(t *testing.T) {
	t.Parallel()
	s := Start(t)
	c := s.Connect(s.Owner)
	before := func(e *protocol.Event) []string {
		filter := F{"kinds": L{e.Kind}, "until": e.Time(), "before_id": e.ID, "accepted_order": true}
		return Contents(s.Query(s.Owner, filter))
	}

	c.Publish(1, "first")
	deleted := c.Publish(1, "second")
	c.Publish(1, "third")
	c.Publish(5, "", "e|"+deleted.ID)
	require.Equal(t, []string{"first"}, before(deleted))

	c.Publish(30023, "first", "d|1")
	replaced := c.Publish(30023, "second", "d|2")
	s.Clock.Advance(time.Second)
	c.Publish(30023, "second, rewritten", "d|2")
	require.Equal(t, []string{"first"}, before(replaced))
}
