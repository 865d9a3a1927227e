package relay_test

import (
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/skep-relay/skep/relay/protocol"
	. "github.com/skep-relay/skep/relay/relaytest"
)

// This is the order in which Buzz Desktop calls a relay, from connecting to its first
// message, with what it needs of each answer.
func TestBuzzDesktopGetsToItsFirstMessage(t *testing.T) {
	t.Parallel()
	s := Start(t)
	host, key := s.Connect(s.Owner), s.Member()
	me, general, welcome := L{key.Public()}, uuid.NewString(), uuid.NewString()
	host.Publish(9007, "", "h|"+general, "name|general")
	greeting := host.Publish(9, "welcome", "h|"+general)
	s.Advance(time.Second)
	post := func(kind int, content string, tags ...string) Response {
		resp := s.Post(key, "/events", s.Sign(key, Draft(kind, content, tags...)))
		require.Equal(t, 200, resp.Status, resp.Body)
		return resp
	}

	// It learns that the relay is private, and finds itself on the relay's signed roster.
	info := s.Get(nil, "/info")
	require.True(t, info.Get("supported_nips.#(==43)").Exists())
	socket := s.Connect(key)
	roster := socket.Query(F{"kinds": L{13534}, "limit": 1})[0]
	require.Equal(t, info.Get("self").Str, roster.PubKey)
	require.Contains(t, roster.Values("member"), key.Public())

	// Its profile and the channels, over HTTP.
	profile, joined := F{"kinds": L{0}, "authors": me, "limit": 1}, F{"kinds": L{39002}, "#p": me, "limit": 500}
	require.Empty(t, s.Query(key, profile))
	post(0, `{"display_name":"Newcomer"}`)
	require.Len(t, s.Query(key, profile), 1)
	require.Empty(t, s.Query(key, joined))
	require.Equal(t, "general", s.Query(key, F{"kinds": L{39000}, "limit": 500})[0].Tag("name"))
	require.Empty(t, s.Query(key, F{"kinds": L{30622}, "#p": me, "limit": 1}))

	// Onboarding makes two channels, of which one is there already, and joins it.
	socket.Subscribe("membership", F{"kinds": L{44100, 44101}, "#p": me})
	require.Equal(t, "duplicate: channel already exists",
		post(9007, "", "h|"+general, "name|general").Get("message").Str)
	require.True(t,
		post(9007, "", "h|"+welcome, "name|welcome-everyone", "visibility|open",
			"channel_type|stream").Get("accepted").Bool())
	require.True(t, post(9021, "", "h|"+general).Get("accepted").Bool())
	require.Len(t, socket.Live("membership"), 2)
	require.Len(t, s.Query(key, joined), 2)
	require.Len(t, s.Query(key, F{"kinds": L{39000}, "#d": L{general, welcome}},
		F{"kinds": L{39002}, "#d": L{general, welcome}}), 4)
	last := func(id string) F { return F{"kinds": L{9, 40002}, "#h": L{id}, "limit": 1} }
	require.Equal(t, []*protocol.Event{greeting}, s.Query(key, last(general), last(welcome)))

	// Its standing subscriptions, and its presence.
	socket.Subscribe("messages", F{
		"kinds": L{5, 7, 9, 9005, 39005, 40002, 40003, 40099}, "#h": L{general}, "since": s.Clock.Now().Unix(),
	})
	socket.Subscribe("mentions", F{"kinds": L{9, 40002}, "#h": L{general}, "#p": me})
	socket.Subscribe("observer", F{"kinds": L{24200}, "#p": me})
	socket.Subscribe("read state", F{"kinds": L{30078}, "authors": me})
	host.Subscribe("presence", F{"kinds": L{20001}})
	socket.Publish(20001, "online")
	require.Equal(t, []string{"online"}, Contents(host.Live("presence")))

	// It opens the channel, says something on the socket, and replies over HTTP.
	window := s.Query(key, F{
		"kinds": L{9, 40002}, "#h": L{general}, "limit": 50, "top_level": true, "include_aux": true,
		"include_summaries": true,
	})
	require.Equal(t, []int{9, 39006}, Kinds(window))
	require.Equal(t, general+":head", window[1].Tag("d"))
	require.False(t, gjson.Get(window[1].Content, "has_more").Bool())
	host.Subscribe("general", F{"kinds": L{9}, "#h": L{general}})
	socket.Publish(9, "hello", "h|"+general)
	post(9, "thanks", "h|"+general, "e|"+greeting.ID+"||reply")
	require.Equal(t, []string{"hello", "thanks"}, Contents(host.Live("general")))
	require.Equal(t, []int{9, 9, 39005}, Kinds(socket.Live("messages")))
	require.Equal(t, []string{"thanks"},
		Contents(s.Query(key, F{"kinds": L{9}, "#e": L{greeting.ID}, "depth_limit": 64})))
}
