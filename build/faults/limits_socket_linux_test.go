package faults

import (
	"fmt"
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
	{row: "Socket | A frame | 512 KiB", try: func(s *skep) {
		c := s.member()
		c.SendRaw([]byte(padded(`["CLOSE","a"]`, 512<<10)))
		c.Take("CLOSED", "a")
		c.SendRaw([]byte(padded(`["CLOSE","a"]`, 512<<10+1)))
		require.Equal(s.T, websocket.StatusMessageTooBig, c.Ended().Code)
	}},
	{row: "Socket | Frames that have begun to arrive, together | 64 MiB", try: func(s *skep) {
		s.lobby(66<<20/protocol.MaxFrameBytes+1, func(i int) peer {
			p, _ := s.knock(2 + i%2)
			_, _ = p.Write([]byte(unfinishedFrame))
			return p
		})
	}},
	{row: "Socket | Open sockets | 10,000", slow: func(s *skep) {
		keys := each(200, func(int) *protocol.Signer { return s.enrol() })
		crowd(10_000-101, func(i int) { s.connectMute(keys[i%len(keys)], nil).CloseRead(s.T.Context()) })
		crowd(100, func(int) { // The last places, but the bystander's, are for those who have none.
			s.connectMute(s.enrol(), nil).CloseRead(s.T.Context()) // which answers pings
		})
		_, status := s.knock(0)
		require.Equal(s.T, http.StatusServiceUnavailable, status)
	}},
	{row: "Socket | Sockets of a member | A tenth of those, or 64 if that is more", slow: func(s *skep) {
		crowd(1000, func(int) { s.connectMute(s.Owner, nil) })
		require.Contains(s.T, s.Dial().Auth(s.Owner).Text, "too many connections")
	}, elsewhere: []string{"relay/transport/socket/shares_test.go: TestAMemberAndItsAgentsShareTheirSockets"}},
	{row: "Socket | Subscriptions of a socket | 1024, with 4 MiB of filters", try: func(s *skep) {
		c := s.member()
		s.count(1024, "too many subscriptions", func(i int) string { return subscribe(c, fmt.Sprint(i), nothing) })
		require.InDelta(s.T, 4<<20/heavyBytes, weighDown(s.member()), 2)
	}},
	{row: "Socket | Filters of all sockets | 32 MiB for one member, 512 MiB in all", slow: func(s *skep) {
		taken := 0
		for range 12 {
			taken += weighDown(s.Connect(s.Owner))
		}
		require.InDelta(s.T, 32<<20/heavyBytes, taken, 16)
	}},
	{row: "Socket | A subscription id | 256 bytes", try: func(s *skep) {
		c := s.member()
		c.Subscribe(filler(256), nothing)
		c.Send("REQ", filler(257), nothing)
		require.Contains(s.T, c.Take("NOTICE", "")[1].Str, "1 to 256 bytes")
	}},
	{row: "Socket | Filters of a `REQ` or `COUNT` | 10", try: func(s *skep) {
		c := s.member()
		s.edge(10, "maximum is 10", func(n int) string { return subscribe(c, "a", slices.Repeat([]F{nothing}, n)...) })
	}},
	{row: "Socket | Messages waiting for a reader | 8 MiB", slow: func(s *skep) {
		behind, writer := s.connectMute(s.Owner, notes), s.Connect(s.Owner)
		behind.next()
		sent := 0
		for ; s.metric(`skep_refusals_total{cause="slow_reader"}`) == 0 && sent <= 16; sent++ {
			publishMiB(writer, 1)
		}
		require.InDelta(s.T, 12, sent, 4, "8 MiB, and what the kernel holds")
		require.Equal(s.T, websocket.StatusTryAgainLater, behind.end())
	}},
	{row: "Socket | A peer that takes no data; that answers no ping | 30 s; 60 s", slow: func(s *skep) {
		writer := s.Connect(s.Owner)
		publishMiB(writer, 16)
		writer.Close()
		s.connectMute(s.Owner, notes)
		s.connectMute(s.Owner, nil)
		left := func(n int) func() {
			return func() {
				s.await("a socket is dropped", func() bool { return s.metric("buzz_ws_connections_active") <= n })
			}
		}
		s.lasts(90*time.Second, func() { // The first ping is sent after 30 s.
			s.lasts(30*time.Second, left(2))
			left(1)()
		})
	}},
	{row: "HTTP | A JSON body | 1 MiB, within 30 s", try: func(s *skep) {
		s.edge(1<<20, "413", func(n int) string { return answer(s.Post(s.Owner, "/query", padded(protocol.JSON(L{nothing}), n))) })
	}, slow: func(s *skep) {
		s.lasts(30*time.Second, func() { require.Equal(s.T, http.StatusBadRequest, s.beginQuery(2, "[").status()) })
	}},
	{row: "HTTP | JSON bodies that have begun to arrive, together | 64 MiB", try: func(s *skep) {
		s.lobby(64, func(int) peer { return s.beginQuery(1<<20, filler(1<<20-1)) })
	}},
	{row: "HTTP | Connections that wait for a request's headers | 2048", try: func(s *skep) {
		s.lobby(2048+1, func(int) peer { return s.open(0, "") })
	}},
	{row: "HTTP | A request's headers | 64 KiB, within 10 s", try: func(s *skep) {
		ask := func(size int) int {
			return s.open(0, "GET /_liveness HTTP/1.1\r\nHost: a\r\nX-Filler: "+filler(size)+"\r\n\r\n").status()
		}
		require.Equal(s.T, http.StatusOK, ask(64<<10))
		require.Equal(s.T, http.StatusRequestHeaderFieldsTooLarge, ask(68<<10)) // net/http allows one buffer more
	}, slow: func(s *skep) {
		s.lasts(10*time.Second, func() { s.open(0, "GET / HTTP/1.1\r\n").requireDropped() })
	}},
	{row: "HTTP | Filters of a `/query` or `/count` | 512", try: func(s *skep) {
		for _, path := range []string{"/query", "/count"} {
			s.edge(512, "400", func(n int) string { return answer(s.Post(s.Owner, path, slices.Repeat(L{nothing}, n))) })
		}
	}},
	{row: "HTTP | `page` | 1000", try: func(s *skep) {
		s.edge(1000, "400", func(n int) string { return answer(s.Post(s.Owner, "/query", L{F{"kinds": L{1}, "page": n}})) })
	}},
}

func (s *skep) beginQuery(size int, first string) peer {
	return s.begin(s.Request(s.Owner, http.MethodPost, "/query", nil), size, first)
}

// lobby requires that n stalled peers are too many, and that the first of them goes before any timeout.
func (s *skep) lobby(n int, stall func(i int) peer) {
	first := stall(0)
	crowd(n-1, func(i int) { stall(i + 1) })
	require.NoError(s.T, first.SetDeadline(time.Now().Add(8*time.Second)))
	first.requireDropped()
}

const heavyBytes = 400 << 10

// weighDown subscribes to large filters until one is refused, and returns how many were not.
func weighDown(c *Client) (taken int) {
	heavy := F{"kinds": L{protocol.KindNote}, "limit": 0, "#t": L{filler(heavyBytes)}}
	for !strings.Contains(subscribe(c, fmt.Sprint(taken), heavy), "too many subscriptions") && taken < 100 {
		taken++
	}
	return taken
}
