package faults

import (
	"encoding/base64"
	"fmt"
	"time"

	"github.com/coder/websocket"
	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/relay/base/auth"
	"github.com/skep-relay/skep/relay/protocol"
	. "github.com/skep-relay/skep/relay/relaytest"
)

var huddleAndPairingLimits = []limit{
	{name: "Huddle: peers in all, and of one key", try: func(s *skep) {
		channel := s.Connect(s.Owner).CreateChannel("open")
		join := func(key *protocol.Signer) string { return s.joinHuddle(channel, key).next().Get("code").Str }
		s.atMostTimes(5, "room_full", func(int) string { return join(s.Owner) })
		s.atMostTimes(25-5, "room_full", func(int) string { return join(s.addMember()) })
	}},

	{name: "Huddle: an audio frame; any message", try: func(s *skep) {
		speaker, listener := s.huddleOfTwo()
		for _, size := range []int{8192, 4097, 4096, 8193} {
			speaker.write(websocket.MessageBinary, filler(size))
		}
		heard, err := listener.read()
		require.NoError(s.T, err)
		require.Len(s.T, heard, 1+4096, "the speaker's index, and the one frame that fits")
		require.Equal(s.T, websocket.StatusMessageTooBig, speaker.end())
	}},

	{name: "Huddle: frames waiting for a peer", slow: func(s *skep) {
		speaker, listener := s.huddleOfTwo()
		const frames = 2400 // more than the kernel holds besides
		for i := range frames {
			speaker.write(websocket.MessageBinary, filler(4096))
			if i%240 == 0 { // within the speaker's rate
				time.Sleep(time.Second)
			}
		}
		speaker.send(F{"type": "leave"})
		heard := 0
		for listener.next().Get("type").Str != "left" {
			heard++
		}
		require.Greater(s.T, heard, 128)
		require.Less(s.T, heard, frames)
	}},

	{name: "Pairing: a socket", try: func(s *skep) {
		m := s.dialRaw("/pair")
		for range 32 {
			m.write(websocket.MessageText, filler(4096))
			require.Equal(s.T, "NOTICE", m.next().Get("0").Str)
		}
		require.EqualValues(s.T, -1, m.end())
		m = s.dialRaw("/pair")
		m.write(websocket.MessageText, filler(4097))
		require.Equal(s.T, websocket.StatusMessageTooBig, m.end())
	}, slow: func(s *skep) {
		s.endsAfter(120*time.Second, func() {
			require.Equal(s.T, websocket.StatusNormalClosure, s.dialRaw("/pair").end())
		})
	}},

	{name: "Pairing: events from a socket; to one", try: func(s *skep) {
		to, key := s.dialRaw("/pair"), protocol.NewSigner().Public()
		to.send(L{"REQ", "a", F{"#p": L{key}}})
		to.next()
		sender := func() func(int) string {
			from, signer := s.dialRaw("/pair"), protocol.NewSigner()
			return func(i int) string {
				content := base64.StdEncoding.EncodeToString(fmt.Appendf(nil, "\x02%98d", i))
				from.send(L{"EVENT", s.Sign(signer, Draft(protocol.KindPairing, content, "p|"+key))})
				return from.next().Get("3").Str
			}
		}
		s.atMostTimes(6, "limit reached", sender())
		s.atMostTimes(6, "limit reached", sender())
		require.Contains(s.T, sender()(0), "budget exhausted")
	}},
}

// joinHuddle asks to join, and leaves the answer unread.
func (s *skep) joinHuddle(channel string, key *protocol.Signer) rawSocket {
	m := s.dialRaw("/huddle/" + channel + "/audio")
	m.send(F{"type": "auth", "event": s.Sign(key, auth.Answer(m.next().Get("challenge").Str, "ws://"+s.Host))})
	return m
}

func (s *skep) huddleOfTwo() (first, second rawSocket) {
	channel := s.Connect(s.Owner).CreateChannel("open")
	peers := each(2, func(int) rawSocket {
		m := s.joinHuddle(channel, s.Owner)
		require.Equal(s.T, "joined", m.next().Get("type").Str)
		return m
	})
	return peers[0], peers[1]
}
