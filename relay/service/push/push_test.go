package push_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/skep-relay/skep/relay"
	"github.com/skep-relay/skep/relay/base/auth"
	"github.com/skep-relay/skep/relay/core/ingest"
	"github.com/skep-relay/skep/relay/core/store"
	"github.com/skep-relay/skep/relay/feature/member"
	"github.com/skep-relay/skep/relay/feature/notification"
	"github.com/skep-relay/skep/relay/protocol"
	. "github.com/skep-relay/skep/relay/relaytest"
)

// team is Ada, who writes, and Bo, whose browser is subscribed. Both are in an open channel.
type team struct {
	*Server
	ada, bo *Client
	phone   *browser
	channel string
	toBo    string // the tag that mentions him
}

func start(t *testing.T) team {
	t.Parallel()
	s := team{Server: Start(t, func(cfg *relay.Config, _ string) { cfg.PushHosts = []string{"127.0.0.1"} })}
	s.ada, s.bo = s.Connect(s.Member()), s.Connect(s.Member())
	s.ada.Publish(protocol.KindProfile, `{"name":"Ada"}`)
	s.channel = s.ada.CreateChannel("open", s.bo.Key)
	s.phone, s.toBo = subscribed(s.Server, s.bo.Key), "p|"+s.bo.Key.Public()
	return s
}

func say(who *Client, channel, text string, tags ...string) *protocol.Event {
	return who.Publish(protocol.KindMessage, text, append(tags, "h|"+channel)...)
}

func replyTo(e *protocol.Event) string { return "e|" + e.ID + "||reply" }

func (s team) subscriptions() (subs []notification.Subscription) {
	s.Read(func(tx store.Tx) (err error) {
		subs, err = tx.Push.Of(s.bo.Key.Public())
		return err
	})
	return subs
}

func TestMentionsDMsAndRepliesInOnesThreadsArePushed(t *testing.T) {
	s := start(t)
	hers, his := say(s.ada, s.channel, "chatter"), say(s.bo, s.channel, "his own", s.toBo)
	say(s.ada, s.channel, "in her thread", replyTo(hers))
	reply := say(s.ada, s.channel, "in his thread", replyTo(his))

	note := s.phone.next()
	require.True(t, strings.HasPrefix(note.Title, "Ada in #"), note.Title)
	require.Equal(t, notification.Notification{
		Message: reply.ID, Channel: s.channel, Thread: his.ID, Title: note.Title, Text: "in his thread",
	}, note)

	say(s.bo, s.channel, "joining in", replyTo(hers))
	say(s.ada, s.channel, "after he joined in", replyTo(hers))
	say(s.ada, s.channel, strings.Repeat("\x01", 5000), s.toBo)
	s.phone.hears("after he joined in", strings.Repeat("\x01", 300)+"…")

	another := say(s.ada, s.channel, "more chatter")
	say(s.ada, s.channel, "before he was called", replyTo(another))
	say(s.ada, s.channel, "calling him in", replyTo(another), s.toBo)
	say(s.ada, s.channel, "after he was called", replyTo(another))
	s.phone.hears("calling him in", "after he was called")

	s.ada.Publish(protocol.KindEdit, "now with Bo", "h|"+s.channel, "e|"+hers.ID, s.toBo)
	require.Equal(t, hers.ID, s.phone.next().Message)
	s.ada.Publish(protocol.KindEdit, "still with Bo", "h|"+s.channel, "e|"+hers.ID, s.toBo)

	opened := s.ada.Try(protocol.KindOpenDM, "", s.toBo)
	dm := gjson.Get(strings.TrimPrefix(opened.Text, "response:"), "channel_id").Str
	direct := say(s.ada, dm, "direct")
	require.Equal(t, notification.Notification{Message: direct.ID, Channel: dm, Title: "Ada", Text: "direct"},
		s.phone.next())
}

func TestAWorkflowsPostIsPushedToItsOwnerOnlyIfItNamesThem(t *testing.T) {
	s := start(t)
	s.bo.Publish(protocol.KindProfile, `{"name":"Bo"}`)

	id := "d|" + uuid.NewString()
	s.bo.Publish(protocol.KindWorkflow, `{name: Test, trigger: {on: webhook}, steps: [
  {id: first, action: send_message, text: "deployed"}, {id: second, action: send_message, text: "**@Bo** look"}]}`,
		id, "h|"+s.channel)
	s.bo.Publish(protocol.KindTriggerWorkflow, "", id)
	s.phone.hears("**@Bo** look")
}

func TestLevelsSetInOneBrowserHoldForAll(t *testing.T) {
	s := start(t)
	muted, notJoined := s.ada.CreateChannel("open", s.bo.Key), s.ada.CreateChannel("open")
	laptop := subscribed(s.Server, s.bo.Key)
	laptop.post("levels", F{"all": L{s.channel, notJoined}, "muted": L{muted}})
	s.Restart()

	ada := s.Connect(s.ada.Key)
	say(ada, muted, "muted", s.toBo)
	say(ada, notJoined, "where he is not")
	say(ada, s.channel, "in her thread", replyTo(say(ada, s.channel, "chatter")))
	say(ada, notJoined, "called from outside", s.toBo)

	// The phone's push service has yet to answer, which does not hold up the laptop.
	laptop.hears("chatter", "called from outside")
	s.phone.hears("chatter", "called from outside")
}

func TestAPushCarriesOnlyWhatItsReaderMaySee(t *testing.T) {
	s := start(t)
	private := s.ada.CreateChannel("private")
	secret := say(s.ada, private, "private", s.toBo)
	say(s.ada, s.channel, "quoting what is private", s.toBo, "q|"+secret.ID)
	say(s.ada, s.channel, "open", s.toBo)
	s.phone.hears("open")

	require.Len(t, s.Query(s.bo.Key, F{"kinds": L{protocol.KindMessage}}), 1, "history agrees")

	s.Operate(func(tx *ingest.Tx) error { return tx.Roster().SetRole(s.bo.Key.Public(), member.Guest) })
	elsewhere := say(s.ada, s.ada.CreateChannel("open"), "open, but not to a guest", s.toBo)
	say(s.ada, s.channel, "quoting that", s.toBo, "q|"+elsewhere.ID)
	say(s.ada, s.channel, "in his channel", s.toBo)
	s.phone.hears("in his channel")
}

func TestWhatWaitsEndsWithAccess(t *testing.T) {
	s := start(t)
	private := s.ada.CreateChannel("private", s.bo.Key)
	say(s.ada, s.channel, "under way", s.toBo)

	say(s.ada, private, "he is then removed", s.toBo)
	s.ada.Publish(protocol.KindRemoveUser, "", "h|"+private, s.toBo)
	deleted := say(s.ada, s.channel, "it is then deleted", s.toBo)
	s.ada.Publish(protocol.KindDeletion, "", "h|"+s.channel, "e|"+deleted.ID)

	say(s.ada, s.channel, "last", s.toBo)
	s.phone.hears("under way", "last")
}

func TestNothingIsComposedForAKeyThatIsShutOut(t *testing.T) {
	s := start(t)
	mention := say(s.ada, s.channel, "hello", s.toBo)
	composed := func() (note *notification.Notification) {
		s.Read(func(tx store.Tx) (err error) {
			note, err = notification.Rules{
				Membership: s.Membership(tx.Members, s.Now()), Channels: tx.Channels, Events: tx.Events,
			}.Compose(mention.ID, s.bo.Key.Public())
			return err
		})
		return note
	}
	require.NotNil(t, composed())

	s.Amend(s.bo.Key, func(m *member.Standing) { m.Ban.Until = s.Now().Unix() + 60 })
	require.Nil(t, composed())

	s.Amend(s.bo.Key, func(m *member.Standing) { m.Ban.Until, m.Scopes = 0, auth.Scopes{auth.MessagesWrite} })
	require.Nil(t, composed())
}

func TestASubscriptionEnds(t *testing.T) {
	t.Run("when its member says so, and nobody else", func(t *testing.T) {
		s := start(t)
		s.Post(s.ada.Key, "/api/push/unsubscribe", F{"endpoint": s.phone.endpoint()})
		require.Len(t, s.subscriptions(), 1)

		s.phone.post("unsubscribe", F{"endpoint": s.phone.endpoint()})
		require.Empty(t, s.subscriptions())
	})

	t.Run("when its key goes", func(t *testing.T) {
		s := start(t)
		s.Operate(func(tx *ingest.Tx) error { return tx.Roster().Depart(member.Departure{From: s.bo.Key.Public()}) })
		require.Empty(t, s.subscriptions())
	})

	t.Run("when its push service has forgotten it", func(t *testing.T) {
		s := start(t)
		s.phone.status.Store(http.StatusGone)
		say(s.ada, s.channel, "hello", s.toBo)
		s.phone.hears("hello")
		require.Eventually(t, func() bool { return len(s.subscriptions()) == 0 }, Patience, time.Millisecond)
	})

	t.Run("when it is the stalest of too many", func(t *testing.T) {
		s := start(t)
		s.Clock.Advance(time.Second)
		for n := range notification.MaxSubscriptions {
			s.phone.post("subscribe", s.phone.subscription(fmt.Sprint(s.phone.url, "/", n)))
		}

		require.Len(t, s.subscriptions(), notification.MaxSubscriptions)
		require.NotContains(t, fmt.Sprint(s.subscriptions()), s.phone.endpoint())
	})
}

func TestPushesGoOnlyToPublicAddresses(t *testing.T) {
	t.Parallel()
	s := Start(t)
	b := newBrowser(s, s.Member())
	secure := strings.Replace(b.endpoint(), "http:", "https:", 1)

	require.Contains(t, s.Post(b.member, "/api/push/subscribe", b.subscription(b.endpoint())).Body, "an https URL")
	require.Contains(t, s.Post(b.member, "/api/push/subscribe", b.subscription(secure)).Body, "a public address")

	b.post("subscribe", b.subscription(strings.Replace(secure, "127.0.0.1", "localhost", 1)))
	owner := s.Connect(s.Owner)
	say(owner, owner.CreateChannel("open"), "hello", "p|"+b.member.Public())

	blocked := func() bool { return strings.Contains(s.Logs.String(), "is on this computer or a private network") }
	require.Eventually(t, blocked, Patience, time.Millisecond)
	require.NotContains(t, s.Logs.String(), "path-secret")
}

func TestABadSubscriptionIsRefusedByName(t *testing.T) {
	s := start(t)
	good := s.phone.subscription(s.phone.endpoint())
	for cause, body := range map[string]F{
		"endpoint":    s.phone.subscription(s.phone.endpoint() + strings.Repeat("x", 2048)),
		"keys.p256dh": {"endpoint": good["endpoint"], "keys": F{"p256dh": "AAAA"}},
		"keys.auth":   {"endpoint": good["endpoint"], "keys": F{"p256dh": good["keys"].(F)["p256dh"]}},
		"channel ids": {"endpoint": good["endpoint"], "keys": good["keys"], "muted": L{"general"}},
	} {
		refusal := s.Post(s.bo.Key, "/api/push/subscribe", body).Refusal()
		require.Equal(t, http.StatusBadRequest, refusal.Status, cause)
		require.Contains(t, refusal.Text, cause)
	}
}
