package agent_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/relay/base/auth"
	"github.com/skep-relay/skep/relay/protocol"
	. "github.com/skep-relay/skep/relay/relaytest"
)

func archived(c *Client) []string {
	lists := c.Query(F{"kinds": L{protocol.KindArchivedIdentities}})
	if len(lists) == 0 {
		return nil
	}
	return lists[0].Values("p")
}

func attest(owner, bot *Client, conditions string) string {
	return strings.Join(auth.Attest(owner.Key, bot.Key.Public(), conditions), "|")
}

func TestArchivingOneselfAndByAnAdmin(t *testing.T) {
	s, bot, leaver, other := cast(t)
	admin := s.Connect(s.Admin())
	other.Subscribe("changes", F{"kinds": L{protocol.KindIdentityArchived, protocol.KindIdentityUnarchived}})

	request := leaver.Publish(protocol.KindArchiveIdentity, "new laptop", "-", tag("p", leaver), "reason|rotated",
		tag("replaced-by", other))
	leaver.Publish(protocol.KindArchiveIdentity, "changes nothing", "-", tag("p", leaver))
	changes := other.Live("changes")
	require.Equal(t, []string{"new laptop"}, Contents(changes))
	require.Equal(t, s.RelayKey.Public(), changes[0].PubKey)
	require.Equal(t, protocol.Tags{
		{"-"}, {"p", request.PubKey}, {"consent", "self", request.PubKey}, {"e", request.ID},
		{"reason", "rotated"}, {"replaced-by", other.Key.Public()},
	}, changes[0].Tags)
	require.Equal(t, Accepted, leaver.Try(1, "an archived key keeps its rights"))

	admin.Publish(protocol.KindArchiveIdentity, "", "-", tag("p", bot))
	require.Equal(t, []string{leaver.Key.Public(), bot.Key.Public()}, archived(other))
	admin.Publish(protocol.KindUnarchiveIdentity, "", "-", tag("p", leaver))
	require.Equal(t, []int{
		protocol.KindIdentityArchived, protocol.KindIdentityUnarchived,
	}, Kinds(other.Live("changes")))

	require.Equal(t, "duplicate:", leaver.Submit(request).Text)
	list := other.Query(F{"kinds": L{protocol.KindArchivedIdentities}})[0]
	require.Equal(t, Rejected("invalid: must be event author"), bot.Try(protocol.KindDeletion, "", "e|"+list.ID))
	require.Equal(t, Rejected("restricted: relay-only kind"), admin.Try(protocol.KindArchivedIdentities, ""))
	require.Equal(t, []string{bot.Key.Public()}, archived(other))
}

func TestAnOwnerArchivesOnlyAnAgentThatAgrees(t *testing.T) {
	_, bot, owner, other := cast(t)
	try := func(c *Client, tags ...string) OK {
		return c.Try(protocol.KindArchiveIdentity, "", append(tags, "-", tag("p", bot))...)
	}

	require.Equal(t, Rejected("invalid: target has no live kind:0 profile"), try(owner, attest(owner, bot, "")))
	bot.Publish(protocol.KindProfile, "{}", attest(owner, bot, ""))
	require.Equal(t, Rejected("invalid: request must have exactly one auth tag (got 0)"), try(other))
	require.Equal(t, Rejected("invalid: request auth owner must equal request signer"),
		try(other, attest(owner, bot, "")))
	require.Equal(t, Rejected("invalid: live kind:0 no longer attests to request signer"),
		try(other, attest(other, bot, "")))
	require.Equal(t, Rejected("invalid: request auth time bound not satisfied"),
		try(owner, attest(owner, bot, "created_at<1000")))
	require.Contains(t, try(owner, attest(owner, other, "")).Text, "invalid request auth tag")
	require.Empty(t, archived(other))

	require.Equal(t, Accepted, try(owner, attest(owner, bot, "")))
	require.Equal(t, "owner", other.Query(F{"kinds": L{protocol.KindIdentityArchived}})[0].Tag("consent"))
}

func TestMalformedArchiveRequests(t *testing.T) {
	s, _, c, other := cast(t)
	for text, tags := range map[string][]string{
		"exactly one NIP-70":         {tag("p", c)},
		"missing or invalid p tag":   {"-", tag("p", c), tag("p", other)},
		"invalid replaced-by pubkey": {"-", tag("p", c), "replaced-by|someone"},
		"must differ from target":    {"-", tag("p", c), tag("replaced-by", c)},
	} {
		require.Contains(t, c.Try(protocol.KindArchiveIdentity, "", tags...).Text, text)
	}
	require.Contains(t, c.Try(protocol.KindUnarchiveIdentity, "", "-", tag("p", c), tag("replaced-by", other)).Text,
		"not valid on unarchive")
	stale := s.Sign(c.Key, Draft(protocol.KindArchiveIdentity, "", "-", tag("p", c)))
	s.Clock.Advance(121 * time.Second)
	require.Contains(t, c.Submit(stale).Text, "timestamp out of range")
	require.Empty(t, archived(c))
}
