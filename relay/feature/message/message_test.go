package message_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/skep-relay/skep/relay/base/auth"
	"github.com/skep-relay/skep/relay/base/history"
	"github.com/skep-relay/skep/relay/core/store"
	"github.com/skep-relay/skep/relay/feature/message"
	"github.com/skep-relay/skep/relay/protocol"
	. "github.com/skep-relay/skep/relay/relaytest"
)

func invalid(text string) OK { return Rejected("invalid: " + text) }

func e(target *protocol.Event) string { return "e|" + target.ID }

func TestThreadsKeepTheirAncestryAndCounts(t *testing.T) {
	t.Parallel()
	s := Start(t)
	asker, helper := s.Connect(s.Owner), s.Connect(s.Member())
	id := asker.CreateChannel("open")
	h := "h|" + id
	root, elsewhere := asker.Publish(9, "question", h), asker.Publish(9, "", "h|"+asker.CreateChannel("open"))
	asker.Subscribe("summaries", F{"kinds": L{39005}, "#h": L{id}})
	latest := func() string {
		all := asker.Live("summaries")
		require.Equal(t, root.ID, all[len(all)-1].Tag("d"))
		return all[len(all)-1].Content
	}
	summary := func(replies, descendants int, by ...*Client) string {
		keys := []string{}
		for _, c := range by {
			keys = append(keys, c.Key.Public())
		}
		return protocol.JSON(message.Summary{Replies: replies, Descendants: descendants,
			LastReplyAt: new(s.Clock.Now().Unix()), Participants: keys})
	}

	answer := helper.Publish(9, "answer", h, e(root)+"||reply")
	thanks := asker.Publish(9, "thanks", h, e(root)+"||root", e(answer)+"||reply")
	require.JSONEq(t, summary(1, 2, asker, helper), latest())
	helper.Publish(9, "a root marker alone is no reply", h, e(root)+"||root")
	require.Empty(t, asker.Live("summaries"))

	require.Equal(t, invalid("root tag does not match thread ancestry"), helper.Try(9, "", h, e(answer)+"||reply"))
	require.Equal(t, invalid("parent event belongs to a different channel"),
		helper.Try(9, "", h, e(elsewhere)+"||reply"))
	require.Equal(t, invalid("parent event has no channel association"),
		helper.Try(9, "", h, e(asker.Publish(1, ""))+"||reply"))

	helper.Publish(5, "", e(answer))
	require.JSONEq(t, summary(0, 1, asker), latest())
	require.Equal(t, invalid("reply parent not found"), asker.Try(9, "", h, e(root)+"||root", e(answer)+"||reply"))
	require.Equal(t, OK{Accepted: true, Text: "duplicate:"}, asker.Submit(thanks),
		"a retry is a repeat, though its parent is gone")
	require.Equal(t, OK{Accepted: true, Text: "duplicate:"}, helper.Submit(answer),
		"a deleted event does not come back")

	parent := thanks
	for range message.MaxDepth - 2 {
		parent = asker.Publish(9, "", h, e(root)+"||root", e(parent)+"||reply")
	}
	require.Equal(t, invalid("thread depth limit exceeded"), asker.Try(9, "", h, e(root)+"||root", e(parent)+"||reply"))
}

func TestOneReactionForEachKeyAndEmoji(t *testing.T) {
	t.Parallel()
	s := Start(t)
	c, other := s.Connect(s.Owner), s.Connect(s.Member())
	id := c.CreateChannel("open")
	target := c.Publish(9, "", "h|"+id)
	like := c.Publish(7, "", e(target))
	require.Equal(t, Rejected("duplicate: reaction already exists"), c.Try(7, "+", e(target)))
	other.Publish(7, "+", e(target))
	c.Publish(5, "", e(like))
	c.Publish(7, "+", e(target))
	c.Publish(7, strings.Repeat("🐝", 64), e(target))
	require.Equal(t, 3, c.Count(F{"kinds": L{7}, "#h": L{id}}), "a reaction is in its target's channel")

	require.Equal(t, invalid("reaction emoji exceeds 64 characters (got 65)"),
		c.Try(7, strings.Repeat("🐝", 65), e(target)))
	require.Equal(t, invalid("reaction must reference a target event via e tag"), c.Try(7, "+"))
	require.Equal(t, invalid("reaction target event not found"), c.Try(7, "+", e(like)))
	require.Equal(t, Accepted, c.Try(7, "+", e(other.Publish(1, "a global note"))))
}

func TestWhoMayEditAndDelete(t *testing.T) {
	t.Parallel()
	s := Start(t)
	admin, peer := s.Connect(s.Member()), s.Connect(s.Member())
	human, former := s.Connect(s.Member()), s.Connect(s.Member())
	agentKey := s.Member()
	agent := s.Connect(agentKey, auth.Attest(human.Key, agentKey.Public(), ""))
	id := admin.CreateChannel("private", peer.Key, agentKey, former.Key)
	h := "h|" + id
	old := former.Publish(9, "", h)
	former.Publish(9022, "", h)

	for _, c := range []struct {
		name                        string
		who                         *Client
		edit, deletion, deleteEvent bool
	}{
		{"the author", agent, true, true, true},
		{"the author's owner, from outside the channel", human, true, false, true},
		{"the channel's owner", admin, false, false, true},
		{"another member", peer, false, false, false},
	} {
		for kind, allowed := range map[int]bool{40003: c.edit, 5: c.deletion, 9005: c.deleteEvent} {
			target := agent.Publish(9, "", h)
			require.Equal(t, allowed, c.who.Try(kind, "", h, e(target)).Accepted, "%s, kind %d", c.name, kind)
			require.Equal(t, allowed && kind != 40003, len(admin.Query(F{"ids": L{target.ID}})) == 0)
		}
	}
	for _, kind := range []int{40003, 5, 9005} {
		require.False(t, former.Try(kind, "", h, e(old)).Accepted, "a former member, kind %d", kind)
	}
	own := peer.Publish(9, "", h)
	require.Equal(t, invalid("must be event author or channel owner/admin"),
		peer.Try(9005, "", h, e(own), "public_reason|Spam"))
	require.Equal(t, invalid("deletion events must reference exactly one target via e or a tag (got e=2, a=0)"),
		peer.Try(9005, "", h, e(own), e(old)))

	members := admin.Query(F{"kinds": L{39002}, "#d": L{id}})[0]
	require.Equal(t, admin.Key.Public(), members.Tag("p"))
	require.Equal(t, invalid("must be event author"), admin.Try(5, "", e(members)))
	require.Equal(t, invalid("the relay's lists cannot be deleted"), admin.Try(9005, "", h, e(members)))
}

func TestTheCommunitysAdminsDeleteMessagesWhereTheyRead(t *testing.T) {
	t.Parallel()
	s := Start(t)
	author, admin := s.Connect(s.Member()), s.Connect(s.Member())
	s.Connect(s.Owner).Publish(protocol.KindChangeRole, "", "p|"+admin.Key.Public(), "role|admin")
	deletes := func(who *Client, channel string) bool {
		target := author.Publish(9, "", "h|"+channel)
		return who.Try(9005, "", "h|"+channel, e(target)).Accepted
	}

	open := author.CreateChannel("open")
	require.True(t, deletes(admin, open))
	require.False(t, deletes(s.Connect(s.Member()), open))
	require.True(t, deletes(admin, author.CreateChannel("private", admin.Key)))
	require.False(t, deletes(admin, author.CreateChannel("private")))

	opened := author.Try(protocol.KindOpenDM, "", "p|"+admin.Key.Public())
	direct := gjson.Get(strings.TrimPrefix(opened.Text, "response:"), "channel_id").Str
	require.False(t, deletes(admin, direct))
}

func TestDeletingByAddress(t *testing.T) {
	t.Parallel()
	s := Start(t)
	c, articles := s.Connect(s.Owner), F{"kinds": L{30023}}
	address := fmt.Sprintf("a|30023:%s:a:b", s.Owner.Public())
	early := s.Sign(s.Owner, Draft(5, "", address))
	s.Clock.Advance(time.Second)
	first := c.Publish(30023, "first", "d|a:b")

	require.Equal(t, Accepted, c.Submit(early))
	require.Equal(t, invalid("must be event author"), s.Connect(s.Member()).Try(5, "", address))
	require.Len(t, c.Query(articles), 1)
	c.Publish(5, "", address)
	require.Empty(t, c.Query(articles))
	c.Publish(30023, "second", "d|a:b")
	c.Submit(first)
	require.Equal(t, []string{"second"}, Contents(c.Query(articles)))
}

func TestVotesAndDiffsAreChecked(t *testing.T) {
	t.Parallel()
	s := Start(t)
	c := s.Connect(s.Owner)
	h := "h|" + c.CreateChannel("open")
	require.Equal(t, Accepted, c.Try(45002, "+", h, e(c.Publish(45001, "post", h))))
	require.Equal(t, invalid("vote target must be a forum post or comment"),
		c.Try(45002, "+", h, e(c.Publish(9, "", h))))

	good := []string{h, "repo|https://example.org/r", "commit|abcdef1"}
	require.Equal(t, Accepted, c.Try(40008, strings.Repeat("x", 61440), append(good, "branch|a|b", "pr|1")...))
	require.False(t, c.Try(40008, strings.Repeat("x", 61441), good...).Accepted)
	for _, bad := range []string{"repo|javascript:x", "commit|abc", "parent-commit|xyz", "branch|a", "pr|0"} {
		require.False(t, c.Try(40008, "", append([]string{bad}, good...)...).Accepted, bad)
	}
}

// unreadable is a store in which one event is damaged: a query finds it, but it cannot be read.
type unreadable struct {
	history.Store
	id string
}

func (u unreadable) Get(id string) (*history.Entry, error) {
	if id == u.id {
		return nil, nil
	}
	return u.Store.Get(id)
}

func TestADamagedEditHidesNoEarlierOne(t *testing.T) {
	t.Parallel()
	s := Start(t)
	c := s.Connect(s.Member())
	h := "h|" + c.CreateChannel("open")
	original := c.Publish(protocol.KindMessage, "draft", h)
	sound := c.Publish(protocol.KindEdit, "second", h, e(original))
	damaged := c.Publish(protocol.KindEdit, "third", h, e(original))

	s.Read(func(tx store.Tx) error {
		newest, err := message.NewestEdit(unreadable{tx.Events, damaged.ID}, original.ID)
		require.NotNil(t, newest)
		require.Equal(t, sound.ID, newest.ID)
		return err
	})
}
