package gate_test

import (
	"maps"
	"net/http"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/relay/base/auth"
	"github.com/skep-relay/skep/relay/core/ingest"
	"github.com/skep-relay/skep/relay/feature/member"
	"github.com/skep-relay/skep/relay/protocol"
	. "github.com/skep-relay/skep/relay/relaytest"
)

// each holds something for every kind of caller of a private relay.
type each[T any] struct {
	Unsigned T // shows no key
	Stranger T
	Removed  T // was an admin
	Outsider T // owns another community of the same relay
	Narrowed T // an admin with no scope left
	Agent    T // comes in through Member
	Member   T
	Admin    T
}

func anyone[T any](in T) each[T] { return each[T]{in, in, in, in, in, in, in, in} }

// members is the answer of a route that needs a scope; managers, of one that needs a role too.
func members(in int) each[int]  { return each[int]{401, 403, 403, 403, 403, in, in, in} }
func managers(in int) each[int] { return each[int]{401, 403, 403, 403, 403, 403, 403, in} }

// caller is one column of the matrix.
type caller struct {
	*Server
	key *protocol.Signer // nil for Unsigned
	tag protocol.Tag     // nil but for Agent
}

// walk asks once as each caller, on a relay of its own.
func walk[T any](s *Server, ask func(caller) T) each[T] {
	plain, removed, narrowed := s.Member(), s.Admin(), s.Admin()
	agent, tag := NewAgent(plain)
	s.Operate(func(tx *ingest.Tx) error { return tx.Roster().Remove(removed.Public()) })
	s.Amend(narrowed, func(st *member.Standing) { st.Scopes = auth.Scopes{} })
	as := func(key *protocol.Signer) T { return ask(caller{s, key, nil}) }
	return each[T]{
		Unsigned: as(nil), Stranger: as(protocol.NewSigner()), Removed: as(removed),
		Outsider: as(s.AddCommunity("other.example").Owner),
		Narrowed: as(narrowed), Agent: ask(caller{s, agent, tag}), Member: as(plain), Admin: as(s.Admin()),
	}
}

// call sends a request with the caller's NIP-98 token, and returns the status.
func (c caller) call(method, path string, body any) int {
	return c.Send(Tagged(c.Request(c.key, method, path, body), c.tag)).Status
}

// sign signs as the caller; the unsigned caller relays somebody else's event.
func (c caller) sign(kind int, content string, tags ...string) *protocol.Event {
	if c.key == nil {
		return c.Sign(c.Owner, Draft(kind, content, tags...))
	}
	return c.Sign(c.key, Draft(kind, content, tags...))
}

// dial opens a socket and answers the challenge as well as the caller can.
func (c caller) dial() (*Client, OK) {
	client := c.Dial()
	switch {
	case c.key == nil:
		return client, Rejected("silent")
	case c.tag == nil:
		return client, client.Auth(c.key)
	}
	return client, client.Auth(c.key, c.tag)
}

// route is a row of the matrix: a request that would succeed, and who gets which status.
type route struct {
	ask  func(caller) int
	want each[int]
	// setUp runs first, if the request needs something to exist.
	setUp func(*Server)
}

func get(path string) func(caller) int {
	return func(c caller) int { return c.call(http.MethodGet, path, nil) }
}

func post(path string, body any) func(caller) int {
	return func(c caller) int { return c.call(http.MethodPost, path, body) }
}

func TestEveryRouteAgainstEveryCaller(t *testing.T) {
	t.Parallel()
	patterns := Start(t, features...).API.Patterns()
	for _, pattern := range patterns {
		assert.True(t, routes[pattern].ask != nil, "%s needs a row in routes_test.go", pattern)
	}
	for pattern, row := range routes {
		t.Run(pattern, func(t *testing.T) {
			t.Parallel()
			require.Contains(t, patterns, pattern)
			s := Start(t, features...)
			if row.setUp != nil {
				row.setUp(s)
			}
			require.Equal(t, row.want, walk(s, row.ask))
		})
	}
}

func TestEveryFrameAgainstEveryCaller(t *testing.T) {
	t.Parallel()
	const (
		out       = "auth-required: not authenticated"
		notMember = "restricted: not a relay member"
		noScope   = "restricted: insufficient scope"
	)
	notes := F{"kinds": L{1}}
	frames := map[protocol.FrameType]struct {
		ask  func(c caller, client *Client, auth OK) (refusal string)
		want each[string]
	}{
		protocol.FrameAuth: {
			func(_ caller, _ *Client, auth OK) string { return auth.Text },
			each[string]{"silent", notMember, notMember, notMember, "", "", "", ""},
		},
		protocol.FrameEvent: {
			func(c caller, client *Client, _ OK) string { return client.Submit(c.sign(1, "hello")).Text },
			each[string]{out, out, out, out, noScope + " (need messages:write)", "", "", ""},
		},
		protocol.FrameReq: {
			func(_ caller, client *Client, _ OK) string { _, closed := client.Req("r", notes); return closed },
			each[string]{out, out, out, out, noScope, "", "", ""},
		},
		protocol.FrameCount: {
			func(_ caller, client *Client, _ OK) string {
				client.Send("COUNT", "c", notes)
				client.Send("CLOSE", "c") // so that a CLOSED comes either way
				return client.Take("CLOSED", "c")[2].Str
			},
			each[string]{out, out, out, out, noScope, "", "", ""},
		},
		protocol.FrameClose: {
			func(_ caller, client *Client, _ OK) string {
				client.Send("CLOSE", "c")
				return client.Take("CLOSED", "c")[2].Str
			},
			anyone(""),
		},
	}
	require.ElementsMatch(t, protocol.FrameTypes, slices.Collect(maps.Keys(frames)), "each frame type needs a row")
	for name, row := range frames {
		t.Run(string(name), func(t *testing.T) {
			t.Parallel()
			require.Equal(t, row.want, walk(Start(t, features...), func(c caller) string {
				client, auth := c.dial()
				return row.ask(c, client, auth)
			}))
		})
	}
}
