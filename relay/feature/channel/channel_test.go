package channel_test

import (
	"strings"
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/skep-relay/skep/relay/base/auth"
	"github.com/skep-relay/skep/relay/core/ingest"
	"github.com/skep-relay/skep/relay/protocol"
	. "github.com/skep-relay/skep/relay/relaytest"
)

func p(c *Client) string { return "p|" + c.Key.Public() }

func invalid(text string) OK { return Rejected("invalid: " + text) }

// discovery returns the tags of a channel's discovery event, after its d, joined as for Draft.
func discovery(t *testing.T, c *Client, kind int, id string) (tags []string) {
	events := c.Query(F{"kinds": L{kind}, "#d": L{id}})
	require.Len(t, events, 1)
	for _, tag := range events[0].Tags[1:] {
		tags = append(tags, strings.Join(tag, "|"))
	}
	return tags
}

func types(events []*protocol.Event) (names []string) {
	for _, e := range events {
		names = append(names, gjson.Get(e.Content, "type").Str)
	}
	return names
}

func agentOf(s *Server, owner *Client) *Client {
	key := s.Member()
	return s.Connect(key, auth.Attest(owner.Key, key.Public(), ""))
}

func TestAChannelsLife(t *testing.T) {
	t.Parallel()
	s := Start(t)
	owner, joiner := s.Connect(s.Member()), s.Connect(s.Member())
	id := uuid.NewString()
	h := "h|" + id
	joiner.Subscribe("notices", F{"kinds": L{44100, 44101}, "#p": L{joiner.Key.Public()}})

	create := owner.Publish(9007, "", "h|"+strings.ToUpper(id), "name| #dev ", "about|Code", "channel_type|forum")
	require.Equal(t, OK{Accepted: true, Text: "duplicate:"}, owner.Submit(create))
	again := s.Post(joiner.Key, "/events", s.Sign(joiner.Key, Draft(9007, "", h, "name|dev")))
	require.Equal(t, []any{200, false, "duplicate: channel already exists"},
		[]any{again.Status, again.Get("accepted").Bool(), again.Get("message").Str})
	require.Equal(t, []string{"name|dev", "about|Code", "public", "t|forum"}, discovery(t, joiner, 39000, id))

	owner.Subscribe("system", F{"kinds": L{40099}, "#h": L{id}})
	joiner.Subscribe("channel", F{"#h": L{id}})
	joiner.Publish(9021, "", h)
	require.Equal(t, Rejected("duplicate: already a member"), joiner.Try(9021, "", h))
	again = s.Post(joiner.Key, "/events", s.Sign(joiner.Key, Draft(9021, "", h)))
	require.Equal(t, []any{true, "duplicate: already a member"},
		[]any{again.Get("accepted").Bool(), again.Get("message").Str})
	joiner.Publish(9002, "", h, "topic|Releases")
	owner.Publish(9000, "", h, p(joiner)+"|admin")
	require.Equal(t, []string{p(owner) + "||owner", p(joiner) + "||admin"}, discovery(t, owner, 39002, id))
	require.Equal(t, []string{p(owner) + "|owner", p(joiner) + "|admin"}, discovery(t, owner, 39001, id))

	joiner.Publish(9002, "", h, "archived|true")
	for _, kind := range []int{9, 20002, 9021, 9022, 9008} {
		require.Equal(t, invalid("channel is archived"), owner.Try(kind, "", h), kind)
	}
	owner.Publish(9002, "", h, "archived|false")
	joiner.Publish(9022, "", h)
	require.Equal(t, "restricted: channel access revoked", joiner.Take("CLOSED", "channel")[2].Str)
	require.Equal(t, []string{"member_joined", "topic_changed", "member_joined", "channel_archived",
		"channel_unarchived", "member_left"}, types(owner.Live("system")))
	require.Equal(t, []string{"member_added", "member_added", "member_added", "member_removed"},
		types(joiner.Live("notices")))
	require.Len(t, owner.Query(F{"kinds": L{40099}, "#h": L{id}}), 7,
		"the same change twice in a second is stored twice")

	owner.Publish(9008, "", h)
	require.Equal(t, "restricted: channel access revoked", owner.Take("CLOSED", "system")[2].Str)
	require.Empty(t, owner.Query(F{"kinds": L{39000, 39002, 40099, 9007}}))
	require.Equal(t, Rejected("duplicate: channel already exists"), owner.Try(9007, "", h, "name|dev"))
}

func TestCommandsAreRefusedWholly(t *testing.T) {
	t.Parallel()
	s := Start(t)
	owner, admin, member := s.Connect(s.Member()), s.Connect(s.Member()), s.Connect(s.Member())
	outsider := s.Connect(s.Owner)
	id := owner.CreateChannel("open", member.Key)
	h := "h|" + id
	owner.Publish(9000, "", h, p(admin), "role|admin")
	before := owner.Query(F{"#h": L{id}})
	for _, c := range []struct {
		who  *Client
		kind int
		tags []string
		text string
	}{
		{owner, 9007, []string{"name|##"}, "invalid: channel name is required"},
		{owner, 9007, []string{"name|a", "visibility|secret"}, "invalid visibility: secret"},
		{owner, 9007, []string{"name|a", "channel_type|dm"}, "invalid channel_type: dm"},
		{owner, 9007, []string{"name|" + strings.Repeat("a", 8193)}, "invalid: name too long (8193 bytes, max 8192)"},
		{owner, 9000, []string{h}, "invalid: missing p tag"},
		{owner, 9000, []string{h, p(member), "role|king"}, "invalid: invalid role: king"},
		{
			outsider, 9000, []string{h, p(outsider), "role|admin"},
			"invalid: only owners/admins may grant elevated roles",
		},
		{
			member, 9000, []string{h, p(admin), "role|guest"},
			"invalid: only owners/admins may change an active member's role",
		},
		{
			owner, 9000, []string{h, p(owner), "role|member"},
			"invalid: cannot demote the last owner — transfer ownership first",
		},
		{admin, 9001, []string{h, p(owner)}, "invalid: cannot remove the last owner"},
		{owner, 9022, []string{h}, "invalid: cannot remove the last owner"},
		{member, 9001, []string{h, p(admin)}, "invalid: actor not authorized"},
		{outsider, 9001, []string{h, p(member)}, "invalid: actor is not an active member"},
		{outsider, 9022, []string{h}, "invalid: actor is not an active member"},
		{outsider, 9002, []string{h, "topic|x"}, "invalid: not a member"},
		{
			member, 9002, []string{h, "topic|x", "name|x"},
			"invalid: actor not authorized for name/about/archived/visibility/ttl changes",
		},
		{owner, 9002, []string{h, "topic|x", "visibility|secret"}, "invalid visibility: secret"},
		{
			owner, 9002, []string{h}, "invalid: kind:9002 must include at least one metadata tag " +
				"(name, about, archived, topic, purpose, visibility, ttl)",
		},
		{admin, 9008, []string{h}, "invalid: only owner can delete group"},
	} {
		require.Equal(t, Rejected(c.text), c.who.Try(c.kind, "", c.tags...))
	}
	require.Equal(t, before, owner.Query(F{"#h": L{id}}))
	require.Len(t, owner.Query(F{"kinds": L{39000}}), 1)
}

func TestAnOutsiderCannotTellAPrivateChannelFromNone(t *testing.T) {
	t.Parallel()
	s := Start(t)
	insider, peer, outsider := s.Connect(s.Member()), s.Connect(s.Member()), s.Connect(s.Owner)
	insider.Publish(9007, "", "name|secret plans", "visibility|private")
	private := insider.Query(F{"kinds": L{39000}})[0].Tag("d")
	secret := insider.Publish(9, "secret", "h|"+private)
	dm := openDM(t, insider, peer)

	probe := func(id, event string) (answers []any) {
		for _, kind := range []int{9, 5, 7, 9000, 9001, 9002, 9005, 9008, 9021, 9022, 20002, 40003, 41011, 41012} {
			answers = append(answers, outsider.Try(kind, "", "h|"+id, p(outsider), "e|"+event, "topic|x"))
		}
		_, closed := outsider.Req("probe", F{"#h": L{id}})
		return append(answers, closed, s.Post(outsider.Key, "/query", L{F{"#h": L{id}, "top_level": true}}).Body)
	}
	none := probe(uuid.NewString(), strings.Repeat("0", 64))
	require.Equal(t, none, probe(private, secret.ID))
	require.Equal(t, none, probe(dm, secret.ID))
	require.Empty(t, outsider.Query(F{"kinds": L{9, 9007, 39000, 39001, 39002, 40099, 41010}}, F{"ids": L{secret.ID}}))
}

func TestLosingAPrivateChannelEndsDeliveryForAgentsToo(t *testing.T) {
	t.Parallel()
	s := Start(t)
	owner, member, lurker := s.Connect(s.Member()), s.Connect(s.Member()), s.Connect(s.Member())
	agent := agentOf(s, member)
	id, other := owner.CreateChannel("open", member.Key, agent.Key), owner.CreateChannel("open")
	for _, c := range []*Client{member, agent, lurker} {
		c.Subscribe("one", F{"kinds": L{9}, "#h": L{id}})
		c.Subscribe("both", F{"kinds": L{9}, "#h": L{id, other}})
	}
	owner.Publish(9002, "", "h|"+id, "visibility|private")
	owner.Publish(9, "members", "h|"+id)
	owner.Publish(9001, "", "h|"+id, p(member))
	owner.Publish(9, "alone", "h|"+id)
	owner.Publish(9, "elsewhere", "h|"+other)

	for c, want := range map[*Client][]string{member: {"members", "elsewhere"}, agent: {"members", "elsewhere"},
		lurker: {"elsewhere"}} {
		require.Equal(t, "restricted: channel access revoked", c.Take("CLOSED", "one")[2].Str)
		require.Equal(t, want, Contents(c.Live("both")))
		require.Equal(t, []string{"elsewhere"}, Contents(c.Query(F{"kinds": L{9}})))
	}
}

func TestLeavingTheCommunityLeavesItsChannels(t *testing.T) {
	t.Parallel()
	s := Start(t)
	owner, leaver := s.Connect(s.Owner), s.Member()
	id := owner.CreateChannel("private", leaver)
	s.Operate(func(tx *ingest.Tx) error { return tx.Roster().Remove(leaver.Public()) })
	require.Equal(t, "joined", s.Claim(leaver, s.Invite(F{})).Get("status").Str)
	require.Equal(t, []string{p(owner) + "||owner"}, discovery(t, owner, 39002, id))
	require.Equal(t, Rejected("restricted: not a channel member"), s.Connect(leaver).Try(9, "", "h|"+id))
}

func TestAnAgentSaysWhoMayAddIt(t *testing.T) {
	t.Parallel()
	s := Start(t)
	owner, other := s.Connect(s.Member()), s.Connect(s.Member())
	agent, h := agentOf(s, owner), "h|"+other.CreateChannel("open")
	agent.Publish(10100, `{"channel_add_policy":"nobody"}`)
	require.Equal(t, invalid("policy:nobody — this agent has disabled external channel additions"),
		owner.Try(9000, "", h, p(agent)))
	s.Clock.Advance(time.Second)
	agent.Publish(10100, `{"channel_add_policy":"owner_only"}`)
	other.Publish(10100, `{"channel_add_policy":"owner_only"}`)
	require.Equal(t, invalid("policy:owner_only — only the agent owner can add this agent"),
		other.Try(9000, "", h, p(agent)))
	require.Equal(t, invalid("policy:owner_only — agent has no owner set"),
		owner.Try(9000, "", "h|"+owner.CreateChannel("open"), p(other)))
	require.Equal(t, Accepted, owner.Try(9000, "", h, p(agent), "role|bot"))
}

func TestASilentChannelIsArchivedAfterItsTTL(t *testing.T) {
	t.Parallel()
	s := Start(t)
	c, id := s.Connect(s.Owner), uuid.NewString()
	c.Publish(9007, "", "h|"+id, "name|huddle", "ttl|100")
	c.Subscribe("system", F{"kinds": L{40099}, "#h": L{id}})
	s.Advance(90 * time.Second)
	c.Publish(9, "still here", "h|"+id)
	s.Advance(90 * time.Second)
	s.Operate(func(tx *ingest.Tx) error { return tx.ChannelRules().ArchiveOverdue() })
	require.NotContains(t, discovery(t, c, 39000, id), "archived|true")

	s.Advance(70 * time.Second)
	require.Equal(t, "restricted: channel access revoked", c.Take("CLOSED", "system")[2].Str)
	require.Equal(t, []string{"channel_auto_archived"}, types(c.Live("system")))
	require.Contains(t, discovery(t, c, 39000, id), "archived|true")
}
