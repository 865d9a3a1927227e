package huddle_test

import (
	"bytes"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/relay/base/auth"
	"github.com/skep-relay/skep/relay/core/ingest"
	"github.com/skep-relay/skep/relay/core/store"
	"github.com/skep-relay/skep/relay/feature/member"
	"github.com/skep-relay/skep/relay/protocol"
	. "github.com/skep-relay/skep/relay/relaytest"
	"github.com/skep-relay/skep/relay/transport/huddle"
)

func TestThreePeersHearEachOther(t *testing.T) {
	f := start(t)
	a, b, c := f.join(f.starter.Key), f.join(f.second), f.join(f.third)
	require.Equal(t, `[2,[0,1,2]]`, c.first.Get("[peer_index,peers.#.peer_index]").Raw)
	a.say("a")
	require.Equal(t, []string{"0:a", "0:a"}, []string{b.hear(), c.hear()})
	b.say("") // a header alone, and then too much
	b.say(strings.Repeat("b", 4096))
	b.say("b")
	require.Equal(t, []string{"1:b", "1:b"}, []string{a.hear(), c.hear()})
	c.say("c")
	require.Equal(t, []string{"2:c", "2:c"}, []string{a.hear(), b.hear()})

	b.leave()
	require.JSONEq(t, protocol.JSON(F{"type": "left", "pubkey": f.second.Public(), "peer_index": 1}), a.control().Raw)
	a.leave()
	c.leave()
	f.story(protocol.KindHuddleLeft, protocol.KindHuddleLeft, protocol.KindHuddleLeft, protocol.KindHuddleEnded)
	require.Equal(t, "room_ended", f.dial(f.second, nil).first.Get("code").Str)
}

func TestAStalledPeerDelaysNobody(t *testing.T) {
	f := start(t)
	a, b, stalled := f.join(f.starter.Key), f.join(f.second), f.join(f.third)
	const frames, burst = 4000, 50 // 16 MB, more than a socket's buffers hold
	padding := strings.Repeat(".", 4000)
	for sent := 0; sent < frames; sent += burst {
		f.Clock.Advance(time.Second)
		for n := range burst {
			a.say(fmt.Sprint(sent+n, padding))
		}
		for n := range burst {
			require.Equal(t, fmt.Sprint("0:", sent+n, padding), b.hear())
		}
	}
	a.leave()
	heard := 0
	for ; ; heard++ {
		_, data, err := stalled.read()
		require.NoError(t, err)
		if bytes.Contains(data, []byte(`"left"`)) {
			break
		}
	}
	require.Less(t, heard, frames, "it lost audio, and not the news")
}

func TestAudioPastTheRateIsDropped(t *testing.T) {
	f := start(t)
	loud, b := f.join(f.starter.Key), f.join(f.second)
	for range huddle.MaxFramesPerSec {
		loud.say("heard")
		require.Equal(t, "0:heard", b.hear())
	}
	loud.say("dropped")
	b.say("the others are not held to it")
	require.Equal(t, "1:the others are not held to it", loud.hear())
	loud.leave()
	require.Equal(t, "left", b.control().Get("type").Str)
}

func TestWhoIsRefused(t *testing.T) {
	f := start(t)
	outsider, banned, narrowed := f.Connect(f.Member()), f.second, f.third
	own := outsider.CreateChannel("private")
	outsider.Publish(protocol.KindHuddleStarted, protocol.JSON(F{"ephemeral_channel_id": f.channel}), "h|"+own)
	f.Amend(banned, func(m *member.Standing) { m.Ban.Until = auth.Forever })
	f.Amend(narrowed, func(m *member.Standing) { m.Scopes = auth.Scopes{auth.FilesRead} })
	replayed := f.Sign(f.starter.Key, auth.Answer("another challenge", "ws://"+f.Host))

	require.Equal(t, "auth failed", f.dial(f.starter.Key, F{"event": replayed}).refusal())
	require.Equal(t, "auth failed", f.dial(f.starter.Key, F{"event": nil}).refusal())
	require.Equal(t, "restricted: not a relay member", f.dial(protocol.NewSigner(), nil).refusal())
	require.Contains(t, f.dial(banned, nil).refusal(), "banned")
	require.Contains(t, f.dial(narrowed, nil).refusal(), "insufficient scope")
	require.Equal(t, "not a member", f.dial(outsider.Key, nil).refusal())
	require.Equal(t, "not a member", f.dial(outsider.Key, F{"parent_channel_id": own}).refusal())
	require.Equal(t, "not a member", f.dial(f.starter.Key, F{"parent_channel_id": nil}).refusal())
	require.Empty(t, f.starter.Live("story"))

	silent, _ := f.Upgrade("/huddle/"+f.channel+"/audio", nil)
	p := &peer{t: t, ws: silent}
	p.control()
	f.Clock.Advance(time.Minute)
	p.closed()
}

func TestARoomHasOneVersionAnd25Places(t *testing.T) {
	f := start(t)
	require.Equal(t, "unsupported_version", f.dial(f.second, F{"protocol_version": 3}).first.Get("code").Str)
	f.join(f.second)
	require.Equal(t, `["upgrade_required",2]`,
		f.dial(f.third, F{"protocol_version": 1}).first.Get("[code,pinned_version]").Raw)
	for range 4 {
		f.join(f.second)
	}
	require.Equal(t, "your key is in this huddle 5 times already", f.dial(f.second, nil).refusal())
	for range 4 {
		key := f.Member()
		f.starter.Publish(protocol.KindPutUser, "", "h|"+f.parent, "p|"+key.Public())
		for range 5 {
			f.join(key)
		}
	}
	require.Equal(t, "room_full", f.dial(f.starter.Key, nil).first.Get("code").Str)
}

func TestAMemberAndItsAgentsShareAPartOfTheRoom(t *testing.T) {
	f := start(t)
	for range 3 {
		agent := f.Member()
		f.starter.Publish(protocol.KindPutUser, "", "h|"+f.parent, "p|"+agent.Public())
		f.Amend(agent, func(m *member.Standing) { m.Owner = f.second.Public() })
		for range 4 {
			f.join(agent)
		}
	}

	require.Equal(t, "room_full", f.dial(f.second, nil).first.Get("code").Str)
	f.join(f.third)
}

func TestLosingAccessEndsTheCallAtOnce(t *testing.T) {
	for name, lose := range map[string]func(*fixture){
		"removed from the relay": func(f *fixture) {
			f.Operate(func(tx *ingest.Tx) error { return tx.Roster().Remove(f.second.Public()) })
		},
		"banned": func(f *fixture) {
			f.Amend(f.second, func(m *member.Standing) { m.Ban.Until = auth.Forever })
		},
		"narrowed": func(f *fixture) {
			f.Amend(f.second, func(m *member.Standing) { m.Scopes = auth.Scopes{} })
		},
		"made a guest outside the open parent": func(f *fixture) {
			f.starter.Publish(protocol.KindEditChannel, "", "h|"+f.parent, "visibility|open")
			f.Amend(f.second, func(m *member.Standing) { m.Guest = true })
			f.starter.Publish(protocol.KindRemoveUser, "", "h|"+f.parent, "p|"+f.second.Public())
		},
		"left the parent": func(f *fixture) {
			f.Connect(f.second).Publish(protocol.KindLeaveChannel, "", "h|"+f.parent)
		},
		"removed from the parent": func(f *fixture) {
			f.starter.Publish(protocol.KindRemoveUser, "", "h|"+f.parent, "p|"+f.second.Public())
		},
	} {
		t.Run(name, func(t *testing.T) {
			f := start(t)
			stays, goes := f.join(f.starter.Key), f.join(f.second)
			lose(f)
			stays.say("secret")
			require.NotEmpty(t, goes.refusal(), "and no audio before it")
			require.Equal(t, []string{"joined", "left"},
				[]string{stays.control().Get("type").Str, stays.control().Get("type").Str})
			require.NotEmpty(t, f.dial(f.second, nil).refusal())
		})
	}
}

func TestLeavingArchivingOrDeletingTheChannelEndsTheCall(t *testing.T) {
	f := start(t)
	leaver, stayer := f.join(f.second), f.join(f.third)
	f.Connect(f.second).Publish(protocol.KindLeaveChannel, "", "h|"+f.channel)
	require.Equal(t, "not a member", leaver.refusal())
	f.starter.Publish(protocol.KindEditChannel, "", "h|"+f.channel, "archived|true")
	require.Equal(t, "huddle has ended", stayer.refusal())

	f = start(t)
	stayer = f.join(f.second)
	f.starter.Publish(protocol.KindDeleteChannel, "", "h|"+f.channel)
	require.Equal(t, "not a member", stayer.refusal())
}

func TestATimedOutPeerOnlyListens(t *testing.T) {
	f := start(t)
	a, muted := f.join(f.starter.Key), f.join(f.second)
	a.control()
	f.Amend(f.second, func(m *member.Standing) { m.Timeout.Until = f.Clock.Now().Unix() + 60 })
	a.say("a")
	require.Equal(t, "0:a", muted.hear())
	muted.say("unheard")
	muted.leave()
	require.Equal(t, "left", a.control().Get("type").Str)
}

func TestALastingChannelOutlivesItsHuddle(t *testing.T) {
	f := start(t)
	f.channel = f.parent
	f.join(f.second).leave()
	f.story(protocol.KindHuddleLeft, protocol.KindHuddleEnded)
	f.starter.Publish(9, "still here", "h|"+f.parent)
	f.join(f.second)
	require.Equal(t, "not a member", f.dial(f.Member(), nil).refusal())
}

func TestTalkKeepsTheChannelFromExpiring(t *testing.T) {
	f := start(t)
	f.join(f.second)
	f.Clock.Advance(40 * time.Minute)
	require.Eventually(t, func() (renewed bool) {
		f.Read(func(tx store.Tx) error {
			c, err := tx.Channels.Get(f.channel)
			renewed = c.Deadline == f.Clock.Now().Unix()+3600
			return err
		})
		return renewed
	}, Patience, 5*time.Millisecond)
}

func TestAHuddleOutlivesARestart(t *testing.T) {
	f := start(t)
	p, status := f.join(f.second), make(chan websocket.StatusCode)
	go func() { status <- p.closed() }()
	f.Restart()
	require.Equal(t, websocket.StatusServiceRestart, <-status)
	require.Equal(t, "joined", f.dial(f.second, nil).first.Get("type").Str)
}
