package faults

import (
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/coder/websocket"
	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/relay/protocol"
	. "github.com/skep-relay/skep/relay/relaytest"
)

var socketLimits = []limit{
	{name: "Socket: a frame", try: func(s *skep) {
		c := s.member()
		c.SendRaw([]byte(padded(`["CLOSE","a"]`, 512<<10)))
		c.Take("CLOSED", "a")
		c.SendRaw([]byte(padded(`["CLOSE","a"]`, 512<<10+1)))
		require.Equal(s.T, websocket.StatusMessageTooBig, c.Ended().Code)
	}},

	{name: "Socket: frames that have begun to arrive, together", try: func(s *skep) {
		s.requireOldestDropped(66<<20/protocol.MaxFrameBytes+1, func(i int) peer { return s.stallInMessage(2 + i%2) })
	}},

	{name: "Socket: open sockets", slow: func(s *skep) {
		keys := each(200, func(int) *protocol.Signer { return s.addMember() })
		inParallel(10_000-101, func(i int) { s.connectRaw(keys[i%len(keys)], nil).CloseRead(s.T.Context()) })
		inParallel(100, func(int) { // The last places, but the bystander's, are for those who have none.
			s.connectRaw(s.addMember(), nil).CloseRead(s.T.Context()) // which answers pings
		})
		_, status := s.upgrade(0)
		require.Equal(s.T, http.StatusServiceUnavailable, status)
	}},

	{name: "Socket: sockets of a member", slow: func(s *skep) {
		inParallel(1000, func(int) { s.connectRaw(s.Owner, nil) })
		require.Contains(s.T, s.Dial().Auth(s.Owner).Text, "too many connections")
	}},

	{name: "Socket: subscriptions of a socket", try: func(s *skep) {
		c := s.member()
		s.atMostTimes(1024, "too many subscriptions", func(i int) string {
			return subscribe(c, fmt.Sprint(i), nothing)
		})
		require.InDelta(s.T, 4<<20/filterBytes, fillWithFilters(s.member()), 2)
	}},

	{name: "Socket: filters of all sockets", slow: func(s *skep) {
		taken := 0
		for range 12 {
			taken += fillWithFilters(s.Connect(s.Owner))
		}
		require.InDelta(s.T, 32<<20/filterBytes, taken, 16)
	}},

	{name: "Socket: a subscription id", try: func(s *skep) {
		c := s.member()
		c.Subscribe(filler(256), nothing)
		c.Send("REQ", filler(257), nothing)
		require.Contains(s.T, c.Take("NOTICE", "")[1].Str, "1 to 256 bytes")
	}},

	{name: "Socket: filters of a REQ or COUNT", try: func(s *skep) {
		c := s.member()
		s.atMost(10, "maximum is 10", func(n int) string {
			return subscribe(c, "a", slices.Repeat([]F{nothing}, n)...)
		})
	}},

	{name: "Socket: messages waiting for a reader", slow: func(s *skep) {
		behind, writer := s.connectRaw(s.Owner, notes), s.Connect(s.Owner)
		behind.next()
		sent := 0
		for ; s.metric(`skep_refusals_total{cause="slow_reader"}`) == 0 && sent <= 16; sent++ {
			publishMiB(writer, 1)
		}
		require.InDelta(s.T, 12, sent, 4, "8 MiB, and what the kernel holds")
		require.Equal(s.T, websocket.StatusTryAgainLater, behind.end())
	}},

	{name: "Socket: a peer that takes no data; that answers no ping", slow: func(s *skep) {
		writer := s.Connect(s.Owner)
		publishMiB(writer, 16)
		writer.Close()
		s.connectRaw(s.Owner, notes)
		s.connectRaw(s.Owner, nil)
		left := func(n int) func() {
			return func() {
				s.await("a socket is dropped", func() bool { return s.metric("buzz_ws_connections_active") <= n })
			}
		}
		s.endsAfter(90*time.Second, func() { // The first ping is sent after 30 s.
			s.endsAfter(30*time.Second, left(2))
			left(1)()
		})
	}},

	{name: "HTTP: a JSON body", try: func(s *skep) {
		s.atMost(1<<20, "413", func(n int) string {
			return answer(s.Post(s.Owner, "/query", padded(protocol.JSON(L{nothing}), n)))
		})
	}, slow: func(s *skep) {
		s.endsAfter(30*time.Second, func() { require.Equal(s.T, http.StatusBadRequest, s.stallInBody().status()) })
	}},

	{name: "HTTP: JSON bodies that have begun to arrive, together", try: func(s *skep) {
		s.requireOldestDropped(64, func(int) peer { return s.stallInBody() })
	}},

	{name: "HTTP: connections that wait for a request's headers", try: func(s *skep) {
		s.requireOldestDropped(2048+1, func(int) peer { return s.open(0, "") })
	}},

	{name: "HTTP: a request's headers", try: func(s *skep) {
		ask := func(size int) int {
			return s.open(0, "GET /_liveness HTTP/1.1\r\nHost: a\r\nX-Filler: "+filler(size)+"\r\n\r\n").status()
		}
		require.Equal(s.T, http.StatusOK, ask(64<<10))
		require.Equal(s.T, http.StatusRequestHeaderFieldsTooLarge, ask(68<<10)) // net/http allows one buffer more
	}, slow: func(s *skep) {
		s.endsAfter(10*time.Second, func() { s.open(0, "GET / HTTP/1.1\r\n").requireDropped() })
	}},

	{name: "HTTP: filters of a /query or /count", try: func(s *skep) {
		for _, path := range []string{"/query", "/count"} {
			s.atMost(512, "400", func(n int) string {
				return answer(s.Post(s.Owner, path, slices.Repeat(L{nothing}, n)))
			})
		}
	}},

	{name: "HTTP: page", try: func(s *skep) {
		s.atMost(1000, "400", func(n int) string {
			return answer(s.Post(s.Owner, "/query", L{F{"kinds": L{protocol.KindNote}, "page": n}}))
		})
	}},
}

// stallInBody sends all but the end of the largest body, once the relay has asked for it.
func (s *skep) stallInBody() peer {
	req := s.Request(s.Owner, http.MethodPost, "/query", nil)
	req.Header.Set("Expect", "100-continue")
	p := s.begin(req, protocol.MaxBodyBytes, "")
	require.Equal(s.T, http.StatusContinue, p.status())

	_, _ = io.WriteString(p, filler(protocol.MaxBodyBytes-1))
	return p
}

// stallInMessage sends all but the end of the largest message, once a pong has shown that the relay is reading it.
func (s *skep) stallInMessage(from int) peer {
	const (
		emptyStart   = "\x01\x80" + zeroMask
		ping, pong   = "\x89\x80" + zeroMask, 0x8a
		continuation = "\x80"
	)
	p, _ := s.upgrade(from)
	_, _ = io.WriteString(p, emptyStart+ping)
	_, err := p.reply.ReadBytes(pong) // The challenge before it is ASCII.
	require.NoError(s.T, err)

	_, _ = io.WriteString(p, continuation+unfinishedFrame[1:])
	return p
}

// requireOldestDropped requires that n stalled peers are too many, and that the first of them goes before any timeout.
// A peer must have its place by the time that stall returns, or else a later one could be the oldest.
func (s *skep) requireOldestDropped(n int, stall func(i int) peer) {
	first := stall(0)
	inParallel(n-1, func(i int) { stall(i + 1) })
	require.NoError(s.T, first.SetDeadline(time.Now().Add(8*time.Second)))
	first.requireDropped()
}

const filterBytes = 400 << 10

// fillWithFilters subscribes to large filters until one is refused, and returns how many were not.
func fillWithFilters(c *Client) (taken int) {
	heavy := F{"kinds": L{protocol.KindNote}, "limit": 0, "#t": L{filler(filterBytes)}}
	for !strings.Contains(subscribe(c, fmt.Sprint(taken), heavy), "too many subscriptions") && taken < 100 {
		taken++
	}
	return taken
}
