package relay_test

import (
	"flag"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/skep-relay/skep/relay/base/history"
	"github.com/skep-relay/skep/relay/protocol"
	. "github.com/skep-relay/skep/relay/relaytest"
)

// The property tests are seeded, so that a run is repeatable. Pass -rapid.seed=0 to explore.
func init() { _ = flag.Set("rapid.seed", "1") }

func some[T any](t *rapid.T, label string, from []T) []T {
	return rapid.SliceOfN(rapid.SampledFrom(from), 0, 5).Draw(t, label)
}

// Each filter is subscribed before the events are sent and asked again afterwards, so
// the hub's index and matcher on one side, and SQL on the other, see the same events.
func TestSQLAndLiveMatchingAgree(t *testing.T) {
	t.Parallel()
	s := Start(t)
	writers := []*Client{s.Connect(s.Owner), s.Connect(s.Member()), s.Connect(s.Member())}
	reader, authors := s.Connect(s.Member()), L{
		writers[0].Key.Public(), writers[1].Key.Public(), writers[2].Key.Public(),
	}
	kinds, letters, values := []int{
		1, 1111, 30023, 30078, 30315,
	}, []string{"t", "T", "e", "h", "topic"}, []string{"a", "A", "", "a\x00", "%_'"}
	round := 0
	rapid.Check(t, func(rt *rapid.T) {
		round++
		s.Clock.Advance(10 * time.Second) // so that since can leave earlier rounds out
		start := s.Clock.Now().Unix()
		second := rapid.Int64Range(start, start+3)
		events := make([]*protocol.Event, 6)
		for i := range events {
			draft := Draft(rapid.SampledFrom(kinds).Draw(rt, "kind"), fmt.Sprint(i), fmt.Sprint("d|", round, "-", i))
			for _, letter := range some(rt, "tags", letters) {
				draft.Tags = append(draft.Tags, append(protocol.Tag{letter}, some(rt, "values", values)...))
			}
			events[i] = writers[i%len(writers)].Key.Sign(draft, time.Unix(second.Draw(rt, "time"), 0))
		}
		filters := make([]F, 6)
		for i := range filters {
			filters[i] = F{"kinds": append(some(rt, "kinds", kinds), 1), "since": second.Draw(rt, "since")}
			for _, field := range rapid.SliceOfN(rapid.SampledFrom([]string{
				"ids", "authors", "until", "#t", "#T", "#e", "#h",
			}), 0, 2).Draw(rt, "fields") {
				switch field {
				case "ids":
					filters[i][field] = some(rt, field, IDs(events))
				case "authors":
					filters[i][field] = some(rt, field, authors)
				case "until":
					filters[i][field] = second.Draw(rt, field)
				default:
					filters[i][field] = some(rt, field, values)
				}
			}
			reader.Subscribe(fmt.Sprint(i), filters[i])
		}
		for i, e := range events {
			require.Equal(rt, Accepted, writers[i%len(writers)].Submit(e))
		}
		for i, filter := range filters {
			live := reader.Live(fmt.Sprint(i))
			slices.SortFunc(live, func(a, b *protocol.Event) int {
				return history.Newest(history.Position{Time: a.Time(), ID: a.ID},
					history.Position{Time: b.Time(), ID: b.ID})
			})
			require.Equal(rt, len(live), reader.Count(filter), filter)
			limit := rapid.IntRange(1, len(events)).Draw(rt, "limit")
			filter["limit"] = limit
			require.Equal(rt, IDs(live[:min(limit, len(live))]), IDs(reader.Query(filter)), filter)
		}
	})
}
