package relay_test

import (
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

// A query by tag may be answered from the index and from memory, without a look at the
// event. So events that a channel, an audience, an expiry or a deletion hides share their
// tags with plain ones, and each key must find by tag just what was delivered to it live.
func TestQueriesByTagAndLiveDeliveryAgree(t *testing.T) {
	t.Parallel()
	s := Start(t)
	clients := []*Client{s.Connect(s.Member()), s.Connect(s.Member())}
	keys := []string{clients[0].Key.Public(), clients[1].Key.Public()}
	channels := []string{
		clients[0].CreateChannel("open"), clients[0].CreateChannel("private"), clients[1].CreateChannel("private"),
	}
	kinds := []int{protocol.KindNote, protocol.KindMessage, protocol.KindPrivateAgent}
	withWraps := append(slices.Clone(kinds), protocol.KindGiftWrap)
	for i, c := range clients {
		c.Subscribe("global", F{"kinds": kinds}, F{"kinds": L{protocol.KindGiftWrap}, "#p": L{keys[i]}})
		c.Subscribe("channels", F{"kinds": kinds, "#h": channels})
	}
	rapid.Check(t, func(rt *rapid.T) {
		s.Clock.Advance(10 * time.Second) // so that since can leave earlier rounds out
		start := s.Clock.Now().Unix()
		events := make([]*protocol.Event, 4)
		for i := range events {
			by, kind := rapid.IntRange(0, 1).Draw(rt, "author"), rapid.SampledFrom(withWraps).Draw(rt, "kind")
			tags := []string{fmt.Sprint("d|", start, "-", i), "t|bees", "p|" + rapid.SampledFrom(keys).Draw(rt, "p")}
			if kind == protocol.KindMessage {
				tags = append(tags, "h|"+rapid.SampledFrom([]string{channels[0], channels[1+by]}).Draw(rt, "channel"))
			}
			if rapid.Bool().Draw(rt, "expires") {
				tags = append(tags, fmt.Sprint("expiration|", start+5))
			}
			events[i] = clients[by].Publish(kind, "", tags...)
		}
		seen := make([][]*protocol.Event, len(clients))
		for i, c := range clients {
			seen[i] = append(c.Live("global"), c.Live("channels")...)
			slices.SortFunc(seen[i], func(a, b *protocol.Event) int {
				return history.Newest(history.Position{Time: a.Time(), ID: a.ID},
					history.Position{Time: b.Time(), ID: b.ID})
			})
		}
		check := func(gone func(*protocol.Event) bool) {
			for i, c := range clients {
				for letter, values := range map[string][]string{"t": {"bees"}, "p": {keys[i]}, "h": channels} {
					asked := map[bool][]int{true: withWraps, false: kinds}[letter == "p"]
					want := slices.DeleteFunc(slices.Clone(seen[i]), func(e *protocol.Event) bool {
						return gone(e) || !slices.Contains(asked, e.Kind) || !slices.Contains(values, e.Tag(letter))
					})
					// With a limit, a hidden event that is found and then dropped shows too.
					filter := F{"kinds": asked, "#" + letter: values, "since": start, "limit": max(len(want), 1)}
					require.Equal(rt, IDs(want), IDs(c.Query(filter)), filter)
				}
			}
		}
		check(func(*protocol.Event) bool { return false })

		deleted := rapid.SampledFrom(events).Draw(rt, "deleted")
		clients[slices.Index(keys, deleted.PubKey)].Publish(protocol.KindDeletion, "", "e|"+deleted.ID)
		s.Clock.Advance(5 * time.Second)
		check(func(e *protocol.Event) bool { return e.ID == deleted.ID || e.Expired(start+5) })
	})
}
