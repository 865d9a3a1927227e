package agent_test

import (
	"encoding/base64"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/relay/base/auth"
	"github.com/skep-relay/skep/relay/protocol"
	. "github.com/skep-relay/skep/relay/relaytest"
)

// sealed has the shape of the shortest NIP-44 payload.
var sealed = base64.StdEncoding.EncodeToString(append([]byte{2}, make([]byte, 98)...))

// cast is an agent, its owner and a member who is neither.
func cast(t *testing.T) (s *Server, agent, owner, other *Client) {
	s = Start(t, AdmitAgents)
	owner, key := s.Connect(s.Member()), protocol.NewSigner()
	return s, s.Connect(key, auth.Attest(owner.Key, key.Public(), "")), owner, s.Connect(s.Member())
}

func tag(name string, c *Client) string { return name + "|" + c.Key.Public() }

func TestObserverFramesPassOnlyBetweenAgentAndOwner(t *testing.T) {
	s, agent, owner, other := cast(t)
	const kind = protocol.KindObserverFrame
	for _, c := range []*Client{agent, owner, other} {
		c.Subscribe("frames", F{"kinds": L{kind}, "#p": L{c.Key.Public()}})
	}
	telemetry := agent.Publish(kind, sealed, tag("p", owner), tag("agent", agent), "frame|telemetry")
	control := owner.Publish(kind, sealed, tag("p", agent), tag("agent", agent), "frame|control")
	agent.Publish(kind, sealed, tag("p", owner), tag("agent", agent), "frame|control") // accepted, and dropped

	notOwner := Rejected("restricted: observer frame is not authorized for this agent owner")
	require.Equal(t, notOwner, other.Try(kind, sealed, tag("p", agent), tag("agent", agent), "frame|control"))
	require.Equal(t, notOwner, agent.Try(kind, sealed, tag("p", other), tag("agent", agent), "frame|telemetry"))
	require.Equal(t, Rejected("invalid: observer frame must be agent-to-owner telemetry or owner-to-agent control"),
		other.Try(kind, sealed, tag("p", owner), tag("agent", agent), "frame|telemetry"))
	require.Equal(t, Rejected("invalid: observer content must be NIP-44 encrypted"), agent.Try(kind, "plain"))
	require.Equal(t, Rejected("invalid: observer frame missing frame tag"),
		agent.Try(kind, sealed, tag("p", owner), tag("agent", agent)))
	require.Equal(t, Rejected("invalid: observer frame has multiple p tags"),
		agent.Try(kind, sealed, tag("p", owner), tag("p", other)))
	s.Clock.Advance(301 * time.Second)
	require.Equal(t, Rejected("invalid: observer frame timestamp outside ±5 minute freshness window"),
		agent.Submit(telemetry))

	require.Equal(t, []string{telemetry.ID}, IDs(owner.Live("frames")))
	require.Equal(t, []string{control.ID}, IDs(agent.Live("frames")))
	require.Empty(t, other.Live("frames"))
	require.Empty(t, owner.Query(F{"ids": L{telemetry.ID}}), "frames are not stored")
}

func TestWhoReadsWhat(t *testing.T) {
	_, agent, owner, other := cast(t)
	for _, c := range []struct {
		kind                int
		tags                []string
		agent, owner, other int
	}{
		{protocol.KindEngram, []string{"d|" + strings.Repeat("a", 64), tag("p", owner)}, 1, 1, 0},
		{protocol.KindTurnMetric, []string{tag("p", owner), tag("agent", agent)}, 0, 1, 0},
		{protocol.KindPersona, []string{"d|draft"}, 1, 0, 0},
		{protocol.KindPersona, []string{"d|reviewer", "shared|true"}, 1, 1, 1},
		{protocol.KindTeamCatalog, []string{"d|Team:1"}, 1, 0, 0},
		{protocol.KindTeamCatalog, []string{"d|Team:2", "shared|true"}, 1, 1, 1},
		{protocol.KindPrivateAgent, []string{"d|a", tag("p", owner)}, 1, 0, 0},
		{30176, nil, 1, 1, 1},
		{30177, nil, 1, 1, 1},
	} {
		e := agent.Publish(c.kind, sealed, c.tags...)
		for reader, want := range map[*Client]int{agent: c.agent, owner: c.owner, other: c.other} {
			require.Len(t, reader.Query(F{"ids": L{e.ID}}), want, "kind %d %v", c.kind, c.tags)
			require.Equal(t, want, reader.Count(F{"ids": L{e.ID}}), "kind %d %v", c.kind, c.tags)
		}
	}
}

func TestUnsharingAPersonaTakesItBack(t *testing.T) {
	s, _, author, other := cast(t)
	filter := F{"kinds": L{protocol.KindPersona}, "limit": 1}
	other.Subscribe("personas", filter)
	author.Publish(protocol.KindPersona, "shared", "d|a", "shared|true")
	s.Clock.Advance(time.Second)
	author.Publish(protocol.KindPersona, "newer, and private", "d|b")
	require.Equal(t, []string{"shared"}, Contents(other.Query(filter)), "the limit counts only what they may see")

	author.Publish(protocol.KindPersona, "taken back", "d|a")
	require.Empty(t, other.Query(filter))
	require.Equal(t, []string{"shared"}, Contents(other.Live("personas")))
}

func TestMalformedEnvelopes(t *testing.T) {
	_, agent, owner, other := cast(t)
	const engram, metric = protocol.KindEngram, protocol.KindTurnMetric
	const persona, catalog = protocol.KindPersona, protocol.KindTeamCatalog
	d, p, self := "d|"+strings.Repeat("a", 64), tag("p", owner), tag("agent", agent)
	for _, c := range []struct {
		kind    int
		content string
		tags    []string
		text    string
	}{
		{engram, sealed, []string{d}, "invalid: agent-engram event must have exactly one `p` tag (got 0)"},
		{engram, sealed, []string{"d|core", p}, "`d` tag must be 64 lowercase hex chars"},
		{engram, sealed + "\n", []string{d, p}, "not valid base64"},
		{engram, sealed[:128], []string{d, p}, "too short"},
		{engram, "AQ" + sealed[2:], []string{d, p}, "not NIP-44 v2"},
		{metric, sealed, []string{p, self, "h|general"}, "must not have an `h` tag"},
		{metric, sealed, []string{p, tag("agent", other)}, "`agent` tag must equal event pubkey"},
		{
			metric, sealed, []string{tag("p", other), self},
			"restricted: agent-turn-metric `p` tag must be the registered owner of this agent",
		},
		{persona, "", nil, "invalid: persona event must have exactly one `d` tag (got 0)"},
		{persona, "", []string{"d|Reviewer"}, "must start with a lowercase letter or digit"},
		{persona, "", []string{"d|a", "shared|false"}, "must be exactly"},
		{persona, "", []string{"d|a", "shared|true|x"}, "must be exactly"},
		{persona, "", []string{"d|a", "shared|true", "shared|true"}, "at most one `shared` tag"},
		{catalog, "", []string{"d|"}, "invalid: team-catalog event `d` tag must not be empty"},
		{catalog, "", []string{"d|" + strings.Repeat("é", 65)}, "too long (65 chars, max 64)"},
		{catalog, "", []string{"d|a b"}, "control characters or whitespace"},
	} {
		ok := agent.Try(c.kind, c.content, c.tags...)
		require.False(t, ok.Accepted, fmt.Sprint(c.kind, c.tags))
		require.Contains(t, ok.Text, c.text)
	}
}
