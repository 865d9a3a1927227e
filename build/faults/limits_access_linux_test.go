package faults

import (
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/coder/websocket"
	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/app/control/api"
	"github.com/skep-relay/skep/relay/base/auth"
	"github.com/skep-relay/skep/relay/protocol"
	. "github.com/skep-relay/skep/relay/relaytest"
	"github.com/skep-relay/skep/relay/transport/socket"
)

var nothing = F{"kinds": L{protocol.KindNote}, "limit": 0}

var accessLimits = []limit{
	{name: "Access: stored events, subscriptions, HTTP calls, connections and claims", slow: func(s *skep) {
		s = start(s.T) // with the default rates
		c, guesser := s.member(), protocol.NewSigner()
		s.atMostPer(60, time.Minute, "rate-limited:", func() string { return verdict(c.Try(protocol.KindNote, "")) })
		s.atMostPer(50, 5*time.Second, "rate-limited:", func() string { return subscribe(c, "a", nothing) })
		s.atMostPer(300, time.Minute, "429", func() string { return answer(s.Post(c.Key, "/count", L{nothing})) })
		s.atMostPer(10, time.Minute, "429", func() string {
			return strings.TrimPrefix(answer(s.Claim(guesser, "guess")), `403 {"error":"invite_invalid"}`)
		})
		s.atMostPer(300, time.Minute, "429", func() string {
			ws, reply := s.Upgrade("/pair", http.Header{"X-Real-Ip": {"127.0.0.1"}}) // as if by a tunnel
			if ws == nil {
				return reply.Status
			}
			return failure(ws.Close(websocket.StatusNormalClosure, ""))
		})
	}},

	{name: "Access: unauthenticated sockets of an address", try: func(s *skep) {
		began := time.Now()
		inParallel(128, func(int) {
			_, status := s.upgrade(1)
			require.Equal(s.T, http.StatusSwitchingProtocols, status)
		})

		_, status := s.upgrade(1)
		if status != http.StatusTooManyRequests {
			require.GreaterOrEqual(s.T, time.Since(began), socket.GivesWayAfter, "only then may the oldest make room")
		}
	}},

	{name: "Access: unauthenticated sockets in all", fresh: func(s *skep) {
		first := s.dialRaw("/")
		first.next() // It has its place once it has its challenge.

		second := s.Dial()
		inParallel(2048-1, func(i int) { s.upgrade(i / 128) })
		require.NotEqual(s.T, websocket.StatusPolicyViolation, first.end(), "not by the timeout")
		require.Equal(s.T, Accepted, second.Auth(s.Owner))
	}},

	{name: "Access: AUTH", try: func(s *skep) {
		s.atMost(5, "auth-required:", func(n int) string {
			c := s.Dial()
			for range n - 1 {
				c.Auth(protocol.NewSigner())
			}
			return verdict(c.Auth(s.Owner))
		})
	}, slow: func(s *skep) {
		s.endsAfter(30*time.Second, func() {
			require.Equal(s.T, websocket.StatusPolicyViolation, s.Dial().Ended().Code)
		})
	}},

	{name: "Access: the time of a proof; of a roster command, from the relay's", try: func(s *skep) {
		s.atMostAge(60, "auth-required:", func(at time.Time) string {
			c := s.Dial()
			proof := s.Owner.Sign(auth.Answer(c.Challenge, "ws://"+s.Host), at)
			c.Send("AUTH", proof)
			return verdict(c.OK(proof.ID))
		})
		s.atMostAge(60, "401", func(at time.Time) string {
			req := s.Request(nil, http.MethodGet, "/api/invites", nil)
			token := s.Owner.Sign(auth.Token(req.Method, req.URL.String(), nil), at)
			req.Header.Set("Authorization", auth.Header(token))
			return answer(s.Send(req))
		})
		newcomer := "p|" + protocol.NewSigner().Public()
		s.atMostAge(120, "invalid:", dated(s.Connect(s.Owner), protocol.KindAddMember, "", newcomer))
	}},

	{name: "Access: waiting for Redis", slow: func(s *skep) {
		hung := start(s.T, "--redis=redis://"+silentServer(s).Listener.Addr().String())

		// The start has waited for Redis too, so for a second calls are refused at once.
		require.Eventually(s.T, func() bool {
			began := time.Now()
			refused := hung.Post(hung.Owner, "/count", L{nothing}).Status == http.StatusServiceUnavailable
			return refused && time.Since(began) >= 1500*time.Millisecond
		}, Patience/2, 100*time.Millisecond)
	}},

	{name: "Access: a chain of agents that own agents", try: func(s *skep) {
		owner := s.addMember()
		s.atMostTimes(8, "restricted:", func(int) string {
			agent := s.addMember()
			tag := auth.Attest(owner, agent.Public(), "")
			owner = agent
			return verdict(s.Dial().Auth(agent, tag))
		})
	}},

	{name: "Invite: lifetime; uses; label", try: func(s *skep) {
		mint := func(terms F) string { return answer(s.Post(s.Owner, "/api/invites", terms)) }
		s.atMost(-60, "400", func(n int) string { return mint(F{"ttl_secs": -n}) })
		s.atMost(30*24*3600, "400", func(n int) string { return mint(F{"ttl_secs": n}) })
		s.atMost(10_000, "400", func(n int) string { return mint(F{"max_uses": n}) })
		s.atMost(200, "400", func(n int) string { return mint(F{"label": emoji(n)}) })
	}},

	{name: "Invite: a v1 code; a policy receipt", try: func(s *skep) {
		require.Contains(s.T, answer(s.Claim(protocol.NewSigner(), filler(1025))), "403")
		_, err := api.SetPolicy.Call(s.T.Context(), s.operator, api.Policy{Terms: "Be kind."})
		require.NoError(s.T, err)
		claim := F{"code": s.Invite(F{}), "policy_receipt": filler(2049)}
		require.Contains(s.T, answer(s.Post(protocol.NewSigner(), "/api/invites/claim", claim)), "403")
	}},

	{name: "Invite: the terms, and the privacy notice", try: func(s *skep) {
		set := func(policy api.Policy) string {
			_, err := api.SetPolicy.Call(s.T.Context(), s.operator, policy)
			return failure(err)
		}
		s.atMost(256<<10, "over the limit", func(n int) string { return set(api.Policy{Terms: filler(n)}) })
		s.atMost(256<<10, "over the limit", func(n int) string { return set(api.Policy{Privacy: filler(n)}) })
		require.NoError(s.T, api.ClearPolicy.Do(s.T.Context(), s.operator, nil))
	}},

	{name: "Community: its name; its icon's URL, or data URL", try: func(s *skep) {
		s.atMost(100, "100 characters", func(n int) string {
			return failure(api.Rename.Do(s.T.Context(), s.operator, api.NewName{Name: emoji(n)}))
		})
		c := s.Connect(s.Owner)
		for start, most := range map[string]int{"https://example.org/": 2048, "data:image/png;base64,": 96 << 10} {
			s.atMost(most, "invalid:", func(n int) string {
				return verdict(c.Try(protocol.KindSetIcon, "", fmt.Sprint("icon|", start, filler(n-len(start)))))
			})
		}
	}},
}

// emoji is a text of n characters, and four times as many bytes.
func emoji(n int) string { return strings.Repeat("🐝", n) }

// dated returns an attempt for atMostAge.
func dated(c *Client, kind int, content string, tags ...string) func(time.Time) string {
	return func(at time.Time) string { return verdict(c.Submit(c.Key.Sign(Draft(kind, content, tags...), at))) }
}

func subscribe(c *Client, id string, filters ...F) string {
	_, closed := c.Req(id, filters...)
	return closed
}
