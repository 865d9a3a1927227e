package relay_test

import (
	"fmt"
	"maps"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/relay/base/settings"
	"github.com/skep-relay/skep/relay/protocol"
	. "github.com/skep-relay/skep/relay/relaytest"
)

// The kinds that can point at any event: those that need no h tag, and those that do.
var (
	extraKinds = []int{6, 16, 1985, 9735, 9802, 30818}
	looseKinds = append([]int{
		1, 7, 1111, 1617, 1618, 1619, 1621, 1630, 1631, 1632, 1633, 20002, 29999, 30023,
	}, extraKinds...)
	channelKinds = []int{
		9, 11, 40002, 40004, 40005, 40006, 40007, 40100, 45001, 45003, 48100, 48101, 48102, 48103, 48106,
	}
	pointerKinds = slices.Concat(looseKinds, channelKinds)
)

// pointer is the model of an event that points at others: it is for those who may read all its rooms.
type pointer struct {
	names []string
	rooms []*room
	// outside is its author if it is in no channel. No other guest sees it then.
	outside *Client
}

func (p pointer) open(c *Client) bool {
	return !slices.ContainsFunc(p.rooms, func(r *room) bool {
		return !r.open(c) || r.guests[c] && p.outside != nil && p.outside.Key != c.Key
	})
}

// target picks a message, or an earlier pointer.
func (m *model) target(earlier []pointer) pointer {
	targets := slices.Clone(earlier[max(0, len(earlier)-4):])
	for _, r := range m.rooms {
		for _, id := range slices.Sorted(maps.Keys(r.messages)) {
			targets = append(targets, pointer{names: []string{id}, rooms: []*room{r}})
		}
	}
	return pick(m, targets)
}

// point has a random key send an event of a kind that points at random targets. It returns
// the model of that event, whose names are nil if the relay refused it.
func (m *model) point(kind int, earlier []pointer) pointer {
	var p pointer
	c, home := pick(m, m.clients), pick(m, m.rooms)
	tags := []string{"t|pointer", fmt.Sprint("d|", m.Int())}
	if slices.Contains(channelKinds, kind) {
		tags, p.rooms = append(tags, "h|"+home.id), []*room{home}
	} else {
		p.outside = c
	}
	for range 1 + m.IntN(2) {
		target := m.target(earlier)
		name, letters := pick(m, target.names), []string{"e", "E", "q"}
		if !protocol.IsID(name) {
			letters = []string{"a", "A", "q"}
		}
		letter := pick(m, letters)
		tags, p.rooms = append(tags, letter+"|"+name), append(p.rooms, target.rooms...)
		if kind == protocol.KindReaction && letter == "e" { // it goes where its last target is
			p.outside = map[bool]*Client{true: c}[target.outside != nil]
		}
	}

	e := m.server.Sign(c.Key, Draft(kind, "pointer", tags...))
	if c.Submit(e).Accepted {
		p.names = e.Names()
	}
	return p
}

// checkPointers requires each way of reading to show a key just the pointers that the model allows it.
func (m *model) checkPointers(c *Client, pointers []pointer) {
	var want []string
	for _, p := range pointers {
		if p.open(c) {
			want = append(want, p.names[0])
		}
	}

	tagged := F{"kinds": pointerKinds, "#t": L{"pointer"}}
	require.ElementsMatch(m, want, IDs(c.Query(tagged)), "history")
	require.Equal(m, len(want), c.Count(tagged), "count")
	require.Subset(m, want, IDs(c.Query(F{"kinds": pointerKinds, "search": "pointer"})), "search")
}

func TestAPointerIsSeenOnlyByThoseWhoSeeItsTargets(t *testing.T) {
	t.Parallel()
	m := newModel(t, 1)
	var extra []string
	for _, kind := range extraKinds {
		extra = append(extra, fmt.Sprint(kind))
	}
	m.server.Set(settings.ExtraKinds.To(extra))
	var ids []string
	var pointers []pointer
	for _, r := range m.rooms {
		first := m.clients[0]
		e := first.Publish(9, "the first", "h|"+r.id, "t|pointer")
		ids, pointers = append(ids, r.id), append(pointers, pointer{names: e.Names(), rooms: []*room{r}})
	}
	for _, c := range m.clients {
		c.Subscribe("pointers", F{"kinds": pointerKinds, "#t": L{"pointer"}},
			F{"kinds": pointerKinds, "#t": L{"pointer"}, "#h": ids})
	}

	for _, kind := range pointerKinds {
		m.step()
		var p pointer
		for tries := 0; p.names == nil; tries++ {
			require.Less(t, tries, 100, "kind %d is never accepted", kind)
			p = m.point(kind, pointers)
		}
		if !protocol.IsEphemeral(kind) {
			pointers = append(pointers, p)
		}

		for _, c := range m.clients {
			require.Equal(t, p.open(c), slices.Contains(IDs(c.Live("pointers")), p.names[0]), "kind %d, live", kind)
			m.checkPointers(c, pointers)
		}
	}

	m.server.RestartToUpgrade("confine pointers", "UPDATE events SET cited = NULL",
		"UPDATE event_tags SET guard = 0 WHERE seq IN (SELECT seq FROM events WHERE channel = '' AND audience = 0)")
	for _, c := range m.clients {
		again := m.server.Connect(c.Key)
		m.guests[again] = m.guests[c]
		for _, r := range m.rooms {
			r.roles[again] = r.roles[c]
		}
		m.checkPointers(again, pointers)
	}
}

func TestAPointerFollowsATargetThatComesLater(t *testing.T) {
	t.Parallel()
	s := Start(t)
	insider, outsider := s.Connect(s.Member()), s.Connect(s.Member())
	private := "h|" + insider.CreateChannel("private")
	comments := F{"kinds": L{1111}}

	message := s.Sign(insider.Key, Draft(9, "late", private))
	early := insider.Publish(1111, "early", "E|"+message.ID)
	insider.Publish(1111, "on the early one", "e|"+early.ID)
	article := insider.Publish(30023, "for all", "d|plan")
	insider.Publish(1111, "on the article", "A|"+article.Names()[1])
	require.Len(t, outsider.Query(comments), 3)

	require.True(t, insider.Submit(message).Accepted)
	require.Equal(t, []string{"on the article"}, Contents(outsider.Query(comments)))

	s.Clock.Advance(time.Second)
	insider.Publish(30023, "for the few", "d|plan", private)
	require.Empty(t, outsider.Query(comments))
	require.Len(t, insider.Query(comments), 3)
}

func TestAPointerAtAnEventForAFewStaysAmongThem(t *testing.T) {
	t.Parallel()
	s := Start(t)
	sender, recipient, stranger := s.Connect(s.Member()), s.Connect(s.Member()), s.Connect(s.Member())
	wrap := sender.Publish(protocol.KindGiftWrap, "sealed", "p|"+recipient.Key.Public())
	pointers := F{"kinds": L{1, 7}}

	sender.Publish(1, "to the recipient", "q|"+wrap.ID, "p|"+recipient.Key.Public())
	recipient.Publish(7, "to a stranger", "e|"+wrap.ID, "p|"+stranger.Key.Public())

	require.Equal(t, []string{"to the recipient"}, Contents(sender.Query(pointers)))
	require.Len(t, recipient.Query(pointers), 2)
	require.Empty(t, stranger.Query(pointers))
}

func TestAKeyKeepsItsListsWhenItLosesWhatTheyName(t *testing.T) {
	t.Parallel()
	s := Start(t)
	owner, leaver := s.Connect(s.Member()), s.Connect(s.Member())
	private := "h|" + owner.CreateChannel("private", leaver.Key)
	leaver.Publish(10003, "", "e|"+owner.Publish(9, "worth keeping", private).ID)

	leaver.Publish(protocol.KindLeaveChannel, "", private)

	require.Len(t, leaver.Query(F{"kinds": L{10003}}), 1)
}
