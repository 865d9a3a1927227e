package auth_test

import (
	"cmp"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/prometheus/client_golang/prometheus/testutil"
	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/relay/base/auth"
	"github.com/skep-relay/skep/relay/protocol"
	. "github.com/skep-relay/skep/relay/relaytest"
	"github.com/skep-relay/skep/relay/transport/socket"
)

// edited returns an event with a part of its JSON replaced, and not signed again.
func edited(t *testing.T, e *protocol.Event, from, to string) *protocol.Event {
	forged, err := protocol.ParseEvent([]byte(strings.Replace(string(e.Raw), from, to, 1)))
	require.NoError(t, err)
	return forged
}

func answer(c *Client, e *protocol.Event) OK {
	c.Send("AUTH", e)
	return c.OK(e.ID)
}

var unverified = Rejected("auth-required: verification failed")

func TestEachCheckOfAnAnswer(t *testing.T) {
	t.Parallel()
	s := Start(t).At("localhost:3000")
	const here, mine = "relay|ws://localhost:3000", "challenge|MINE"
	for name, tc := range map[string]struct {
		kind  int
		tags  []string
		skew  time.Duration
		cause protocol.Cause // "" if it is accepted
	}{
		"right":            {tags: []string{here, mine, "nonce|1"}},
		"case and slashes": {tags: []string{"relay|WS://LocalHost:3000//", mine}},
		"127.0.0.1":        {tags: []string{"relay|ws://127.0.0.1:3000", mine}},
		"::1":              {tags: []string{"relay|ws://[::1]:3000", mine}},
		"a minute ahead":   {tags: []string{here, mine}, skew: time.Minute},
		"a minute behind":  {tags: []string{here, mine}, skew: -time.Minute},
		"too far ahead":    {tags: []string{here, mine}, skew: 61 * time.Second, cause: protocol.CauseClockSkew},
		"too far behind":   {tags: []string{here, mine}, skew: -61 * time.Second, cause: protocol.CauseClockSkew},
		"another kind":     {kind: 1, tags: []string{here, mine}, cause: protocol.CauseBadAuth},
		"no challenge":     {tags: []string{here}, cause: protocol.CauseBadAuth},
		"another's challenge": {tags: []string{here, "challenge|" + s.Dial().Challenge},
			cause: protocol.CauseBadAuth},
		"right challenge second": {tags: []string{here, "challenge|x", mine}, cause: protocol.CauseBadAuth},
		"no relay":               {tags: []string{mine}, cause: protocol.CauseWrongURL},
		"right relay second": {tags: []string{"relay|ws://relay.example:3000", here, mine},
			cause: protocol.CauseWrongURL},
		"another scheme": {tags: []string{"relay|wss://localhost:3000", mine}, cause: protocol.CauseWrongURL},
		"another port":   {tags: []string{"relay|ws://localhost:3001", mine}, cause: protocol.CauseWrongURL},
		"a path":         {tags: []string{here + "/x", mine}, cause: protocol.CauseWrongURL},
		"a query":        {tags: []string{here + "?x", mine}, cause: protocol.CauseWrongURL},
	} {
		t.Run(name, func(t *testing.T) {
			s.Clock.Advance(time.Second) // so that the door log is in order
			client := s.For(t).Dial()
			draft := Draft(cmp.Or(tc.kind, protocol.KindSocketAuth), "",
				strings.Fields(strings.ReplaceAll(strings.Join(tc.tags, " "), "MINE", client.Challenge))...)
			ok := answer(client, s.Owner.Sign(draft, s.Clock.Now().Add(tc.skew)))
			if tc.cause == "" {
				require.Equal(t, Accepted, ok)
				return
			}
			require.Equal(t, unverified, ok)
			require.Equal(t, tc.cause, s.Causes()[0])
		})
	}
}

func TestAForgedAnswerIsRefusedAndARightOneMayFollow(t *testing.T) {
	t.Parallel()
	s := Start(t)
	client := s.Dial()
	require.Regexp(t, "^[0-9a-f]{64}$", client.Challenge)
	draft := auth.Answer(client.Challenge, "ws://"+s.Host)
	right, strangers := s.Sign(s.Owner, draft), s.Sign(protocol.NewSigner(), draft)

	require.Equal(t, unverified, answer(client, edited(t, right, right.Sig, strangers.Sig)))
	require.Equal(t, unverified, answer(client, edited(t, right, right.ID, strangers.ID)))
	require.Equal(t, Rejected("restricted: not a relay member"), answer(client, strangers))
	client.Send("AUTH", right)
	require.Empty(t, client.Query(F{"kinds": L{protocol.KindSocketAuth}}),
		"a REQ may follow at once, and AUTH is not stored")
	require.Equal(t, Accepted, client.OK(right.ID))

	require.Equal(t, Rejected("auth-required: already authenticated"), client.Auth(s.Member()))
	require.Equal(t, Rejected("invalid: event pubkey does not match authenticated identity"),
		client.Try(1, "as the second key"))
	require.Equal(t, Rejected("invalid: AUTH events cannot be submitted via EVENT"), client.Submit(right))
	require.Equal(t, 4.0, testutil.ToFloat64(s.Metrics.AuthAttempts.WithLabelValues("nip42")))
	require.Equal(t, 2.0, testutil.ToFloat64(s.Metrics.AuthFailures.WithLabelValues("nip42_invalid")))
	require.Equal(t, 1.0, testutil.ToFloat64(s.Metrics.AuthFailures.WithLabelValues("not_relay_member")))
}

func TestAttemptsAreBounded(t *testing.T) {
	t.Parallel()
	s := Start(t)
	client := s.Dial()
	for range socket.MaxAuthAttempts {
		require.Equal(t, Rejected("restricted: not a relay member"), client.Auth(protocol.NewSigner()))
	}
	require.Equal(t, Rejected("auth-required: authentication already failed"), client.Auth(s.Owner))
}

func TestASocketHasThirtySecondsToAuthenticate(t *testing.T) {
	t.Parallel()
	s := Start(t)
	slow, silent, refused := s.Dial(), s.Dial(), s.Dial()
	refused.Auth(protocol.NewSigner())
	s.Clock.Advance(29 * time.Second)
	require.Equal(t, Accepted, slow.Auth(s.Owner))
	s.Clock.Advance(time.Second)

	for _, client := range []*Client{silent, refused} {
		require.Equal(t, websocket.CloseError{Code: websocket.StatusPolicyViolation,
			Reason: "auth-required: authentication timed out"}, client.Ended())
	}
	slow.Publish(1, "still here")
	require.Equal(t, 2.0, testutil.ToFloat64(s.Metrics.AuthTimeouts))
}

func TestAnAddressHoldsOnlySoManyUnauthenticatedSockets(t *testing.T) {
	t.Parallel()
	s := Start(t, BehindProxy)
	var last *Client
	for range socket.MaxWaiting {
		last = s.Dial()
	}
	status := func(from string) int {
		_, resp := s.Upgrade("/", http.Header{"X-Forwarded-For": {from}})
		return resp.StatusCode
	}
	require.Equal(t, http.StatusTooManyRequests, status("127.0.0.1"))
	require.Equal(t, http.StatusSwitchingProtocols, status("192.0.2.1"))

	require.Equal(t, Accepted, last.Auth(s.Owner))
	last = s.Dial()
	require.Equal(t, http.StatusTooManyRequests, status("127.0.0.1"))
	last.Close()
	require.Eventually(t, func() bool {
		return status("127.0.0.1") == http.StatusSwitchingProtocols
	}, Patience, time.Millisecond)
}
