package client_test

import (
	"context"
	"crypto/rand"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/jonboulle/clockwork"
	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/app/member/client"
	"github.com/skep-relay/skep/relay/base/community"
	"github.com/skep-relay/skep/relay/base/settings"
	"github.com/skep-relay/skep/relay/core/ingest"
	"github.com/skep-relay/skep/relay/feature/message"
	"github.com/skep-relay/skep/relay/protocol"
	. "github.com/skep-relay/skep/relay/relaytest"
)

// scene is a client in one channel with a person.
type scene struct {
	*Server
	client *client.Client
	person *protocol.Signer
	room   string
}

func newScene(t *testing.T) scene {
	s := Start(t)
	address, err := community.ParseAddress(s.URL(""))
	require.NoError(t, err)
	key, person := s.Member(), s.Member()
	room := s.Connect(person).CreateChannel("private", key)
	return scene{s, client.New(client.Identity{Relay: address, Key: key}, s.Clock), person, room}
}

// say has the person write a message that is dated some time ago.
func (s scene) say(channel, text string, age time.Duration) {
	e := s.person.Sign(Draft(protocol.KindMessage, text, "h|"+channel, "nonce|"+rand.Text()), s.Clock.Now().Add(-age))
	require.True(s.T, s.Post(s.person, "/events", e).Get("accepted").Bool())
}

func (s scene) follow(what client.Following) *client.Feed {
	feed := s.client.Follow(what)
	s.T.Cleanup(feed.Close)
	require.NoError(s.T, feed.Open(s.T.Context()))
	return feed
}

// expect requires the texts to be all that the feed has for now.
func (s scene) expect(feed *client.Feed, texts ...string) {
	s.T.Helper()
	ctx, cancel := context.WithTimeout(s.T.Context(), Patience)
	defer cancel()
	var got []string
	for giveUp := make(chan struct{}); ; {
		if len(got) >= len(texts) {
			close(giveUp)
		}
		messages, err := feed.Next(ctx, 100, giveUp)
		require.NoError(s.T, err)
		done := len(got) >= len(texts)
		for _, m := range messages {
			got = append(got, m.Content)
		}
		if done {
			require.Equal(s.T, texts, got)
			return
		}
	}
}

func TestAFeedLosesAndRepeatsNothingAcrossReconnections(t *testing.T) {
	s := newScene(t)
	s.say(s.room, "before", 0)
	feed := s.follow(client.Following{})
	s.say(s.room, "live", 0)
	s.say(s.room, "live, but dated long ago", 14*time.Minute)
	s.expect(feed, "live", "live, but dated long ago")

	s.Restart()
	s.say(s.room, "while away, and dated long ago", 15*time.Minute)
	s.Clock.Advance(3 * time.Hour)
	s.say(s.room, "hours later", 0)
	s.expect(feed, "while away, and dated long ago", "hours later")

	feed.Close()
	s.say(s.room, "older than the last", 15*time.Minute)
	s.expect(feed, "older than the last")
}

func TestAFeedFollowsItsChannelsAsTheyChange(t *testing.T) {
	s := newScene(t)
	feed, person, me := s.follow(client.Following{}), s.Connect(s.person), s.client.Key
	s.say(person.CreateChannel("open"), "not in this one", 0)
	s.say(person.CreateChannel("private", me), "joined while live", time.Minute)
	s.expect(feed, "joined while live")

	feed.Close()
	away := person.CreateChannel("private", me)
	s.say(away, "joined while away", 10*time.Minute)
	s.expect(feed, "joined while away")

	person.Publish(protocol.KindRemoveUser, "", "h|"+s.room, "p|"+me.Public())
	s.say(s.room, "shown out", 0)
	s.say(away, "still here", 0)
	s.expect(feed, "still here")
}

func TestAFeedLeavesAConnectionThatHasGoneSilent(t *testing.T) {
	s := newScene(t)
	// The relay hangs up on nobody here, but what it writes to the first socket goes nowhere.
	relay, _ := url.Parse(s.URL(""))
	proxy, swallowed := httputil.NewSingleHostReverseProxy(relay), make(chan struct{})
	var first sync.Once
	proxy.ModifyResponse = func(resp *http.Response) error {
		if socket, ok := resp.Body.(io.ReadWriteCloser); ok {
			first.Do(func() { resp.Body = muffled{socket, swallowed} })
		}
		return nil
	}
	front := httptest.NewServer(proxy)
	t.Cleanup(front.Close)
	address, _ := community.ParseAddress(front.URL)
	s.Operate(func(tx *ingest.Tx) error {
		return tx.EditCommunity(func(c *community.Community) error { c.Hosts = append(c.Hosts, address); return nil })
	})
	clock := clockwork.NewFakeClockAt(s.Clock.Now())
	s.client = client.New(client.Identity{Relay: address, Key: s.client.Key}, clock)
	feed := s.follow(client.Following{})

	close(swallowed)
	s.say(s.room, "into the void", 0)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	go func() {
		for beats := 0; beats < 2 && clock.BlockUntilContext(ctx, 1) == nil; beats++ {
			clock.Advance(5 * time.Second)
		}
	}()
	s.expect(feed, "into the void")
}

// muffled drops all that it reads once swallowed is closed.
type muffled struct {
	io.ReadWriteCloser
	swallowed chan struct{}
}

func (m muffled) Read(p []byte) (int, error) {
	n, err := m.ReadWriteCloser.Read(p)
	select {
	case <-m.swallowed:
		return 0, err
	default:
		return n, err
	}
}

func TestAFeedCatchesUpOnMoreThanAPageOfOneSecond(t *testing.T) {
	s := newScene(t)
	feed := s.follow(client.Following{})
	feed.Close()
	texts := make([]string, 510)
	s.Operate(func(tx *ingest.Tx) (err error) {
		for i := 0; i < len(texts) && err == nil; i++ {
			texts[i] = fmt.Sprint(i)
			_, _, err = tx.AsRelay(Draft(protocol.KindMessage, texts[i], "h|"+s.room))
		}
		return err
	})
	s.expect(feed, texts...)
}

func TestMessagesOfOneSecondKeepTheirOrder(t *testing.T) {
	s := newScene(t)
	live := s.follow(client.Following{})
	texts := strings.Fields("1 2 3 4 5 6 7 8")
	for _, text := range texts[:5] {
		s.say(s.room, text, 0)
	}
	s.expect(live, texts[:5]...)

	cursor := live.Cursor()
	for _, text := range texts[5:] {
		s.say(s.room, text, 0)
	}
	s.expect(live, texts[5:]...)
	s.expect(s.follow(client.Following{Back: time.Minute}), texts...)

	resumed := s.follow(client.Following{})
	require.NoError(t, resumed.Seek(cursor))
	s.expect(resumed, texts[5:]...)

	// readBack pages from the latest message to the first.
	readBack := func(page client.Page) (firstID string, read []string) {
		for page.Limit = 3; ; page.Before = firstID {
			messages, err := s.client.Read(t.Context(), page)
			require.NoError(t, err)

			for _, m := range slices.Backward(messages) {
				firstID, read = m.ID, slices.Insert(read, 0, m.Content)
			}
			if len(messages) < page.Limit || firstID == page.Thread {
				return firstID, read
			}
		}
	}
	root, read := readBack(client.Page{Channel: s.room})
	require.Equal(t, texts, read)

	for _, text := range texts[1:] {
		_, err := s.client.Reply(t.Context(), root, text)
		require.NoError(t, err)
	}
	_, read = readBack(client.Page{Thread: root})
	require.Equal(t, texts, read)
}

func TestACursorRepeatsOnlyWhatItCannotTellFromALatecomer(t *testing.T) {
	s := newScene(t)
	feed := s.follow(client.Following{})
	s.say(s.room, "first", time.Minute)
	s.say(s.room, "second", 0)
	s.expect(feed, "first", "second")
	resume := func(cursor string) *client.Feed {
		other := s.follow(client.Following{})
		require.NoError(t, other.Seek(cursor))
		return other
	}
	cursor := feed.Cursor()
	s.Clock.Advance(time.Second)
	s.say(s.room, "third", 0)
	s.expect(resume(cursor), "third")

	s.say(s.room, "latecomer", 10*time.Minute)
	s.expect(resume(cursor), "latecomer", "first", "third")
}

func TestAFeedCanStartInThePast(t *testing.T) {
	s := newScene(t)
	s.say(s.room, "too old", 0)
	s.Clock.Advance(time.Hour)
	s.say(s.room, "recent", 0)
	s.Clock.Advance(time.Hour)
	s.expect(s.follow(client.Following{Back: 90 * time.Minute}), "recent")
	s.expect(s.follow(client.Following{Back: time.Minute}))
}

func TestSendingWaitsOutARateLimit(t *testing.T) {
	s := newScene(t)
	s.Set(settings.MessagesPerMin.To(1))
	_, err := s.client.Send(t.Context(), s.room, "again")
	require.NoError(t, err)

	clock := clockwork.NewFakeClockAt(s.Clock.Now())
	sent := make(chan error)
	go func() {
		_, err := client.New(s.client.Identity, clock).Send(t.Context(), s.room, "again")
		sent <- err
	}()
	ctx, cancel := context.WithTimeout(t.Context(), Patience)
	defer cancel()
	require.NoError(t, clock.BlockUntilContext(ctx, 1))
	s.Clock.Advance(time.Minute)
	clock.Advance(time.Minute)
	require.NoError(t, <-sent)
	require.Equal(t, []string{"again", "again"}, Contents(s.Query(s.person, F{"kinds": L{9}})))
}

func TestADirectMessageCallsTheOtherSide(t *testing.T) {
	s := newScene(t)
	feed := s.follow(client.Following{SkipOwn: true})
	s.Connect(s.person).Publish(protocol.KindOpenDM, "", "p|"+s.client.Key.Public())
	channels, err := s.client.Channels(t.Context())
	require.NoError(t, err)
	require.EqualValues(t, "dm", channels[0].Type)
	s.say(channels[0].ID, "psst", 0)

	heard, err := feed.Next(t.Context(), 1, nil)
	require.NoError(t, err)
	require.True(t, heard[0].Mention)
	sent, err := s.client.Reply(t.Context(), heard[0].ID, "yes?")
	require.NoError(t, err)
	require.Equal(t, []string{s.person.Public()}, sent.Mentioned)
}

func TestTwoClientsAnswerEachOtherPastTheDepthLimit(t *testing.T) {
	s := newScene(t)
	other := client.New(client.Identity{Relay: s.client.Relay, Key: s.person}, s.Clock)
	first, err := s.client.Send(t.Context(), s.room, "start")
	require.NoError(t, err)

	// All but the last turns are written at once, which is quicker.
	last := first.ID
	deepen := func(steps int) {
		s.Operate(func(tx *ingest.Tx) error {
			for range steps {
				e, _, err := tx.AsRelay(Draft(protocol.KindMessage, "on",
					"h|"+s.room, "e|"+first.ID+"||root", "e|"+last+"||reply"))
				if err != nil {
					return err
				}
				last = e.ID
			}
			return nil
		})
	}
	exchange := func() {
		mine, err := s.client.Reply(t.Context(), last, "at the limit")
		require.NoError(t, err)
		theirs, err := other.Reply(t.Context(), mine.ID, "past it")
		require.NoError(t, err)
		last = theirs.ID

		read, err := s.client.Read(t.Context(), client.Page{Thread: last, Limit: 1})
		require.NoError(t, err)
		require.Equal(t, []string{last, mine.ID, first.ID}, []string{read[0].ID, read[0].ReplyTo, read[0].Thread})
		require.True(t, read[0].AnswersMe)
	}

	deepen(message.MaxDepth - 1)
	exchange()

	deepen(message.MaxDepth - 2)
	require.NoError(t, s.client.Delete(t.Context(), first.ID))
	exchange()
}

func TestAWorkflowsPostCallsItsOwnerOnlyByName(t *testing.T) {
	s := newScene(t)
	mine := "p|" + s.client.Key.Public()
	for _, tags := range [][]string{{mine}, {mine, mine}, {"p|" + s.person.Public(), mine}} {
		s.Operate(func(tx *ingest.Tx) error {
			_, _, err := tx.AsRelay(Draft(protocol.KindMessage, "", append(tags, "h|"+s.room, "buzz:workflow|true")...))
			return err
		})
	}

	read, err := s.client.Read(t.Context(), client.Page{Channel: s.room, Limit: 3})
	require.NoError(t, err)
	require.Equal(t, []bool{false, true, true}, []bool{read[0].Mention, read[1].Mention, read[2].Mention})
}

func TestAWorkflowSpeaksForItsOwnerOnlyToThoseItNames(t *testing.T) {
	s := newScene(t)
	owner := protocol.NewSigner().Public()
	tags := []string{"h|" + s.room, "buzz:workflow-owner|" + owner, "buzz:workflow-mention|" + s.client.Key.Public()}
	for _, tags := range [][]string{tags, tags[:2]} {
		s.Operate(func(tx *ingest.Tx) error {
			_, _, err := tx.AsRelay(Draft(protocol.KindMessage, "", tags...))
			return err
		})
	}
	s.Connect(s.person).Publish(protocol.KindMessage, "posing", tags...)

	read, err := s.client.Read(t.Context(), client.Page{Channel: s.room, Limit: 3})
	require.NoError(t, err)
	require.Equal(t, []string{owner, s.RelayKey.Public(), s.person.Public()},
		[]string{read[0].Caller, read[1].Caller, read[2].Caller})
}

func TestParseLink(t *testing.T) {
	for _, link := range []string{
		"http://hive.local:3000/invite/v2.a_B", "\ufeff <HTTP://Hive.local:3000/invite/v2.a_B/?x=1#y>\r\n",
		"hive.local:3000/invite/v2.a_B", "buzz://join?relay=ws%3A%2F%2Fhive.local%3A3000&code=v2.a_B",
	} {
		relay, code, err := client.ParseLink(link)
		require.NoError(t, err, link)
		require.Equal(t, "http://hive.local:3000 v2.a_B", relay.HTTP()+" "+code)
	}
	for _, link := range []string{
		"", "v2.a_B", "http://hive.local/invite/", "ftp://hive.local/invite/v2.a_B", "buzz://join?code=v2.a_B",
	} {
		_, _, err := client.ParseLink(link)
		require.Error(t, err, link)
		require.NotContains(t, err.Error(), "a_B")
	}
}
