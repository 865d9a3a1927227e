package huddle_test

import (
	"context"
	"fmt"
	"maps"
	"strings"
	"testing"

	"github.com/coder/websocket"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/skep-relay/skep/relay/base/auth"
	"github.com/skep-relay/skep/relay/protocol"
	. "github.com/skep-relay/skep/relay/relaytest"
)

// fixture is a huddle that was started from a private channel of its starter and two others.
type fixture struct {
	*Server
	starter         *Client
	second, third   *protocol.Signer
	parent, channel string
}

func start(t *testing.T, options ...Option) *fixture {
	f := &fixture{Server: Start(t, options...), channel: "3f0e6b0c-7a57-4d0e-9c57-1b7c1d1c2a10"}
	f.starter, f.second, f.third = f.Connect(f.Member()), f.Member(), f.Member()
	f.parent = f.starter.CreateChannel("private", f.second, f.third)
	f.starter.Publish(protocol.KindCreateChannel, "", "h|"+f.channel, "name|huddle", "visibility|private", "ttl|3600")
	f.starter.Publish(protocol.KindHuddleStarted, protocol.JSON(F{"ephemeral_channel_id": f.channel}), "h|"+f.parent)
	f.starter.Subscribe("story", F{
		"#h": L{f.parent}, "kinds": L{protocol.KindHuddleJoined, protocol.KindHuddleLeft, protocol.KindHuddleEnded},
	})
	return f
}

// story waits for the next things that the relay tells the parent.
func (f *fixture) story(kinds ...int) {
	f.T.Helper()
	for _, kind := range kinds {
		event := f.starter.Take("EVENT", "story")[2]
		require.EqualValues(f.T, kind, event.Get("kind").Int())
		require.Equal(f.T, f.RelayKey.Public(), event.Get("pubkey").Str)
		require.JSONEq(f.T, protocol.JSON(F{"ephemeral_channel_id": f.channel}), event.Get("content").Str)
	}
}

type peer struct {
	t     testing.TB
	ws    *websocket.Conn
	first gjson.Result // the answer to its auth
}

func (f *fixture) dial(key *protocol.Signer, overrides F) *peer {
	ws, _ := f.Upgrade("/huddle/"+f.channel+"/audio", nil)
	p := &peer{t: f.T, ws: ws}
	answer := f.Sign(key, auth.Answer(p.control().Get("challenge").Str, "ws://"+f.Host))
	hello := F{"type": "auth", "event": answer, "parent_channel_id": f.parent, "protocol_version": 2}
	maps.Copy(hello, overrides)
	p.write(websocket.MessageText, protocol.JSON(hello))
	p.first = p.control()
	return p
}

func (f *fixture) join(key *protocol.Signer) *peer {
	p := f.dial(key, nil)
	require.Equal(f.T, "joined", p.first.Get("type").Str, p.first.Raw)
	f.story(protocol.KindHuddleJoined)
	return p
}

func (p *peer) write(kind websocket.MessageType, data string) {
	ctx, cancel := context.WithTimeout(context.Background(), Patience)
	defer cancel()
	require.NoError(p.t, p.ws.Write(ctx, kind, []byte(data)))
}

func (p *peer) read() (websocket.MessageType, []byte, error) {
	ctx, cancel := context.WithTimeout(context.Background(), Patience)
	defer cancel()
	return p.ws.Read(ctx)
}

func (p *peer) control() gjson.Result {
	kind, data, err := p.read()
	require.NoError(p.t, err)
	require.Equal(p.t, websocket.MessageText, kind, "audio: %.20q", data)
	return gjson.ParseBytes(data)
}

const header = "12345678"

func (p *peer) say(opus string) { p.write(websocket.MessageBinary, header+opus) }

// hear passes over news, and returns the next frame as "index:opus".
func (p *peer) hear() string {
	for {
		kind, data, err := p.read()
		require.NoError(p.t, err)
		if kind == websocket.MessageBinary {
			return fmt.Sprintf("%d:%s", data[0], strings.TrimPrefix(string(data[1:]), header))
		}
	}
}

// leave says so, and reads on until the relay closes.
func (p *peer) leave() {
	p.write(websocket.MessageText, `{"type":"leave"}`)
	p.closed()
}

func (p *peer) closed() websocket.StatusCode {
	for {
		if _, _, err := p.read(); err != nil {
			require.NotErrorIs(p.t, err, context.DeadlineExceeded)
			return websocket.CloseStatus(err)
		}
	}
}

// refusal waits for the socket's end, and returns the message of the error before it.
func (p *peer) refusal() string {
	last := p.first
	for last.Get("type").Str != "error" {
		last = p.control()
	}
	p.closed()
	return last.Get("message").Str
}
