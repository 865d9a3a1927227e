package relay_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/skep-relay/skep/relay/core/ingest"
	"github.com/skep-relay/skep/relay/feature/member"
	"github.com/skep-relay/skep/relay/protocol"
	. "github.com/skep-relay/skep/relay/relaytest"
)

// room is the model of a channel: all that decides who may do and see what in it.
type room struct {
	id                            string
	exists, private, archived, dm bool
	roles                         map[*Client]string
	messages                      map[string]*Client // authors, by event id
	guests                        map[*Client]bool   // of the community, shared by all rooms
}

func (r *room) open(c *Client) bool {
	return r.exists && (!r.private && !r.guests[c] || r.roles[c] != "")
}
func (r *room) writable(c *Client) bool { return r.open(c) && !r.archived }
func (r *room) runs(c *Client) bool {
	return r.exists && (r.roles[c] == "owner" || r.roles[c] == "admin")
}

func (r *room) needs(c *Client) bool {
	others := maps.Clone(r.roles)
	delete(others, c)
	return r.roles[c] == "owner" && !slices.Contains(slices.Collect(maps.Values(others)), "owner")
}

type model struct {
	*testing.T
	*rand.Rand
	server  *Server
	clients []*Client
	rooms   []*room
	guests  map[*Client]bool
	said    string // the message that the last step sent, if any
}

func pick[T any](m *model, from []T) T { return from[m.IntN(len(from))] }

// meets reports whether a key may learn of another: a guest only in a channel that they share.
func (m *model) meets(c, other *Client, inDMs bool) bool {
	return !m.guests[c] || c == other || slices.ContainsFunc(m.rooms, func(r *room) bool {
		return r.exists && (inDMs || !r.dm) && r.roles[c] != "" && r.roles[other] != ""
	})
}

// names reports whether a key may see another's profile: also if it can read anything that the other wrote.
func (m *model) names(c, other *Client) bool {
	return m.meets(c, other, true) || slices.ContainsFunc(m.rooms, func(r *room) bool {
		written := F{
			"kinds": L{5, 9, 9000, 9001, 9002, 9005, 9007, 9021}, "authors": L{other.Key.Public()}, "#h": L{r.id},
		}
		return r.open(c) && c.Count(written) > 0
	})
}

// reaches reports whether what a key says in a room is accepted.
func (m *model) reaches(c *Client, r *room) bool {
	for other := range r.roles {
		if r.dm && !m.meets(c, other, false) {
			return false
		}
	}
	return r.writable(c)
}

// try sends a command, requires the outcome that the model predicts, and returns that.
func (m *model) try(want bool, c *Client, kind int, tags ...string) bool {
	ok := c.Try(kind, "", tags...)
	require.Equal(m, want, ok.Accepted, "kind %d %v: %s", kind, tags, ok.Text)
	return want
}

// step sends one random command, allowed or not, and applies it to the model.
func (m *model) step() {
	c, other, r := pick(m, m.clients), pick(m, m.clients), pick(m, m.rooms)
	h, p := "h|"+r.id, "p|"+other.Key.Public()
	m.said = ""
	adds := r.writable(c) && !r.dm && (!m.guests[c] || r.roles[other] != "")
	switch m.IntN(16) {
	case 0, 1:
		if m.try(adds, c, 9000, h, p) && r.roles[other] == "" {
			r.roles[other] = "member"
		}
	case 2:
		role := pick(m, []string{"owner", "admin"})
		if m.try(adds && (r.roles[other] == role || r.runs(c) && !r.needs(other)), c, 9000, h, p,
			"role|"+role) {
			r.roles[other] = role
		}
	case 3, 4:
		removes := m.reaches(c, r) && (r.runs(c) || c == other)
		if m.try(removes && r.roles[other] != "" && !r.needs(other), c, 9001, h, p) {
			delete(r.roles, other)
		}
	case 5:
		if m.try(m.reaches(c, r) && r.roles[c] == "", c, 9021, h) {
			r.roles[c] = "member"
		}
	case 6, 7:
		if m.try(r.runs(c) && !r.archived && !m.guests[c], c, 9002, h,
			"visibility|"+map[bool]string{true: "open", false: "private"}[r.private]) {
			r.private = !r.private
		}
	case 8:
		if archive := m.IntN(3) == 0; m.try(r.runs(c) && (!archive || !r.archived), c, 9002, h,
			fmt.Sprint("archived|", archive)) {
			r.archived = archive
		}
	case 9:
		m.delete(c, r)
	case 10, 11:
		m.guests[c] = !m.guests[c]
		role := map[bool]member.Role{true: member.Guest, false: member.Member}[m.guests[c]]
		m.server.Operate(func(tx *ingest.Tx) error { return tx.Roster().SetRole(c.Key.Public(), role) })
	default:
		e := m.server.Sign(c.Key, Draft(9, fmt.Sprint("word ", m.Int()), h))
		require.Equal(m, m.reaches(c, r), c.Submit(e).Accepted)
		if m.reaches(c, r) {
			r.messages[e.ID], m.said = c, e.ID
		}
	}
}

// delete tries to delete one of a room's messages or, now and then, the room.
func (m *model) delete(c *Client, r *room) {
	if m.IntN(6) == 0 && m.try(r.writable(c) && r.roles[c] == "owner", c, 9008, "h|"+r.id) {
		r.exists = false
	}
	if len(r.messages) == 0 {
		return
	}
	id, kind := pick(m, slices.Sorted(maps.Keys(r.messages))), pick(m, []int{5, 9005})
	deletes := r.writable(c) && (r.messages[id] == c || kind == 9005 && r.runs(c))
	if m.try(deletes, c, kind, "h|"+r.id, "e|"+id) {
		delete(r.messages, id)
	}
}

// check requires each way of reading to show a key just what the model allows it.
func (m *model) check(c *Client) {
	var messages, live, channels []string
	for _, r := range m.rooms {
		if r.open(c) {
			messages, channels = slices.AppendSeq(messages, maps.Keys(r.messages)), append(channels, r.id)
		}
	}
	if slices.Contains(messages, m.said) {
		live = []string{m.said}
	}
	require.Equal(m, live, IDs(c.Live("all")), "live")
	require.ElementsMatch(m, messages, IDs(c.Query(F{"kinds": L{9}})), "history")
	require.ElementsMatch(m, messages, IDs(c.Query(F{"kinds": L{9}, "search": "word"})), "search")
	require.Equal(m, len(messages), c.Count(F{"kinds": L{9}}), "count")
	var listed []string
	for _, e := range c.Query(F{"kinds": L{protocol.KindChannelMembers}}) {
		listed = append(listed, e.Tag("d"))
	}
	require.ElementsMatch(m, channels, listed, "discovery")
}

// checkPeople has one key say who it is, and write a note to all. It requires each key to learn of
// that, and of the others, just what the model allows.
func (m *model) checkPeople() {
	speaker := pick(m, m.clients)
	m.server.Advance(time.Second)
	speaker.Publish(protocol.KindProfile, "{}")
	speaker.Publish(protocol.KindPresence, "online")
	noted := m.try(!m.guests[speaker], speaker, protocol.KindNote)

	for _, c := range m.clients {
		var live []int
		for kind, sees := range map[int]bool{
			protocol.KindProfile:  m.names(c, speaker),
			protocol.KindPresence: m.meets(c, speaker, false),
			protocol.KindNote:     noted && !m.guests[c],
		} {
			if sees {
				live = append(live, kind)
			}
		}
		require.ElementsMatch(m, live, Kinds(c.Live("people")), "live")

		profiles, roster := c.Query(F{"kinds": L{protocol.KindProfile}}), c.Query(F{"kinds": L{protocol.KindRoster}})
		require.Len(m, roster, 1)
		for _, other := range m.clients {
			key := other.Key.Public()
			named := slices.ContainsFunc(profiles, func(e *protocol.Event) bool { return e.PubKey == key })
			require.Equal(m, m.names(c, other), named, "profile")
			require.Equal(m, m.meets(c, other, false), slices.Contains(roster[0].Values("member"), key), "roster")
		}
	}
}

func newModel(t *testing.T, seed uint64) *model {
	m := &model{T: t, Rand: rand.New(rand.NewPCG(seed, 0)), server: Start(t), guests: map[*Client]bool{}}
	for range 4 {
		m.clients = append(m.clients, m.server.Connect(m.server.Member()))
	}
	first, second := m.clients[0], m.clients[1]
	dm := gjson.Get(strings.TrimPrefix(first.Try(41010, "", "p|"+second.Key.Public()).Text, "response:"),
		"channel_id").Str
	m.rooms = []*room{
		{id: first.CreateChannel("open"), exists: true, roles: map[*Client]string{first: "owner"}},
		{
			id: second.CreateChannel("private", first.Key), exists: true, private: true,
			roles: map[*Client]string{second: "owner", first: "member"},
		},
		{id: dm, exists: true, private: true, dm: true, roles: map[*Client]string{first: "member", second: "member"}},
	}
	ids := L{uuid.NewString()}
	for _, r := range m.rooms {
		r.messages, r.guests, ids = map[string]*Client{}, m.guests, append(ids, r.id)
	}
	for _, c := range m.clients {
		c.Publish(protocol.KindProfile, "{}")
	}
	for _, c := range m.clients {
		c.Subscribe("all", F{"kinds": L{9}, "#h": ids})
		c.Subscribe("people", F{"kinds": L{protocol.KindProfile, protocol.KindPresence, protocol.KindNote}, "limit": 0})
	}
	return m
}

func TestEveryKeySeesWhatTheModelAllows(t *testing.T) {
	t.Parallel()
	for seed := range uint64(3) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			m := newModel(t, seed)
			for i := range 80 {
				m.step()
				if i%2 == 0 {
					m.checkPeople()
				}
				for _, c := range m.clients {
					m.check(c)
				}
			}
		})
	}
}
