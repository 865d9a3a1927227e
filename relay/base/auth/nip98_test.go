package auth_test

import (
	"encoding/base64"
	"net/http"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/relay"
	"github.com/skep-relay/skep/relay/base/auth"
	"github.com/skep-relay/skep/relay/base/settings"
	"github.com/skep-relay/skep/relay/protocol"
	. "github.com/skep-relay/skep/relay/relaytest"
	"github.com/skep-relay/skep/storage/memory"
)

const notes = `[{"kinds":[1]}]`

var (
	served   = Refused{Status: http.StatusOK}
	replayed = Refused{Status: http.StatusUnauthorized, Text: "NIP-98: replay detected"}
)

func send(s *Server, path, body, header string) Refused {
	req := s.Request(nil, http.MethodPost, path, body)
	req.Header.Set("Authorization", header)
	return s.Send(req).Refusal()
}

func TestEachCheckOfAToken(t *testing.T) {
	t.Parallel()
	s := Start(t).At("localhost")
	const (
		failed       = "NIP-98: NIP-98 HTTP Auth verification failed: "
		query, mint  = "u|http://localhost/query", "u|http://localhost/api/invites"
		post         = "method|POST"
		hashOfBraces = "44136fa355b3678a1146ad16f7e8649e94fb4fc21fe77e8310c060f61caaff8a"
	)
	at := func(skew, kind int, tags ...string) *protocol.Event {
		return s.Owner.Sign(Draft(kind, "", tags...), s.Clock.Now().Add(time.Duration(skew)*time.Second))
	}
	token := func(tags ...string) string { return auth.Header(at(0, 27235, tags...)) }
	encoded := func(data string) string { return "Nostr " + base64.StdEncoding.EncodeToString([]byte(data)) }
	mismatch := func(url string) string {
		return failed + "URL mismatch: event has `" + url + "`, expected `http://localhost/query`"
	}
	good, other := at(0, 27235, query, post, "nonce|good"), at(0, 27235)

	// A header that fails a check fails the later ones too, which shows their order.
	for _, tc := range []struct{ path, header, want string }{
		{"/query", "", "missing Nostr auth"},
		{"/query", strings.Replace(auth.Header(good), "Nostr", "nostr", 1), "missing Nostr auth"},
		{"/query", "Nostr e30", "invalid base64 in Nostr auth"},
		{"/query", encoded("\xff"), "invalid UTF-8 in Nostr auth"},
		{"/query", encoded("{}"), "invalid NIP-98 event JSON"},
		{"/api/invites", auth.Header(at(99, 1)), "NIP-98: missing payload tag"},
		{"/api/invites", token(mint, post, "payload"), "NIP-98: missing payload tag"},
		{
			"/query", auth.Header(edited(t, at(99, 1), other.PubKey, s.RelayKey.Public())),
			failed + "expected kind 27235, got 1",
		},
		{
			"/query", auth.Header(edited(t, at(99, 27235), other.PubKey, s.RelayKey.Public())),
			failed + "invalid Schnorr signature",
		},
		{"/query", auth.Header(edited(t, good, good.ID, other.ID)), failed + "invalid Schnorr signature"},
		{"/query", auth.Header(at(61, 27235)), failed + "event timestamp outside ±60s window (delta: 61s)"},
		{"/query", auth.Header(at(-61, 27235)), failed + "event timestamp outside ±60s window (delta: 61s)"},
		{"/query", token(), failed + "missing `u` tag"},
		{"/query", token("u|http://127.0.0.1/query", query), mismatch("http://127.0.0.1/query")},
		{"/query", token("u|https://localhost/query"), mismatch("https://localhost/query")},
		{"/query", token("u|http://localhost/count"), mismatch("http://localhost/count")},
		{"/query", token(query + "?x"), mismatch("http://localhost/query?x")},
		{"/query", token(query, "payload|0"), failed + "missing `method` tag"},
		{
			"/query", token(query, "method|GET", post, "payload|0"),
			failed + "method mismatch: event has `GET`, expected `POST`",
		},
		{
			"/query", token(query, post, "payload|"+hashOfBraces),
			failed + "payload tag SHA-256 mismatch: request body does not match signed hash",
		},

		{"/query", auth.Header(good), ""},
		{"/query", token("u|HTTP://LocalHost:80/query/", "method|post"), ""},
		{"/query", auth.Header(at(60, 27235, query, post)), ""},
		{"/query", auth.Header(at(-60, 27235, query, post)), ""},
		{"/api/invites", token(mint, post, "payload|"+hashOfBraces), ""},
		{"/query", auth.Header(good), replayed.Text},
	} {
		want := Refused{Status: http.StatusUnauthorized, Text: tc.want}
		if tc.want == "" {
			want = served
		}
		require.Equal(t, want,
			send(s, tc.path, map[string]string{"/query": notes, "/api/invites": "{}"}[tc.path], tc.header))
	}
}

func TestAForgeryBurnsNoID(t *testing.T) {
	t.Parallel()
	s := Start(t)
	draft := auth.Token(http.MethodPost, s.URL("/query"), nil)
	victims, forgers := s.Sign(s.Owner, draft), s.Sign(s.Member(), draft)
	for _, forged := range []*protocol.Event{edited(t, forgers, forgers.ID, victims.ID),
		edited(t, victims, victims.Sig, forgers.Sig)} {
		require.Equal(t, http.StatusUnauthorized, send(s, "/query", notes, auth.Header(forged)).Status)
	}
	require.Equal(t, http.StatusUnauthorized, send(s, "/count", notes, auth.Header(victims)).Status)
	require.Equal(t, served, send(s, "/query", notes, auth.Header(victims)))
}

func TestTwentyUsesAtOnceAdmitOne(t *testing.T) {
	t.Parallel()
	s := Start(t)
	req := s.Request(s.Owner, http.MethodPost, "/query", notes)
	require.Equal(t, map[Refused]int{served: 1, replayed: 19}, Race(20, func() Refused {
		return s.Send(req).Refusal()
	}))
}

func TestAMarkOutlivesItsToken(t *testing.T) {
	t.Parallel()
	require.Greater(t, auth.ReplayTTL, 2*auth.Tolerance+time.Second)
	s := Start(t)
	header := auth.Header(s.Owner.Sign(auth.Token(http.MethodPost, s.URL("/query"), nil),
		s.Clock.Now().Add(auth.Tolerance)))
	require.Equal(t, served, send(s, "/query", notes, header), "its first valid instant")
	s.Clock.Advance(2*auth.Tolerance + time.Second - time.Nanosecond)
	require.Equal(t, replayed, send(s, "/query", notes, header), "its last")
	s.Clock.Advance(time.Nanosecond)
	require.Contains(t, send(s, "/query", notes, header).Text, "timestamp outside")
}

func TestAReplayHasNoEffect(t *testing.T) {
	t.Parallel()
	s := Start(t, With(settings.APICallsPerMin.To(2)))
	victim, captor := s.Member(), s.Member()
	req := s.Request(victim, http.MethodPost, "/query", notes)
	require.Equal(t, served, s.Send(req).Refusal())
	// The token does not cover this header, and anyone can vouch for any key.
	Tagged(req, auth.Attest(captor, victim.Public(), ""))
	for range 3 {
		require.Equal(t, replayed, s.Send(req).Refusal())
	}
	require.Empty(t, s.Standing(victim).Owner)
	require.Equal(t, served, s.Post(victim, "/query", notes).Refusal(), "no quota was spent")
}

func TestStrangersCannotFillTheMembersShare(t *testing.T) {
	t.Parallel()
	s := Start(t, Open, func(cfg *relay.Config, _ string) {
		cfg.Settings = cfg.Settings.Choose(settings.APICallsPerMin.To(1))
		for token := range memory.OthersShare - 1 {
			_, _ = cfg.Replay.Mark(t.Context(), auth.Use{Token: strconv.Itoa(token)}, auth.ReplayTTL)
		}
	})
	full := Refused{Status: http.StatusUnauthorized, Text: "NIP-98: replay check unavailable"}
	require.Equal(t, served, s.Post(protocol.NewSigner(), "/query", notes).Refusal())
	require.Equal(t, full, s.Post(protocol.NewSigner(), "/query", notes).Refusal())
	require.Equal(t, served, s.Post(s.Owner, "/query", notes).Refusal())
	require.Equal(t, full, s.Post(s.Owner, "/query", notes).Refusal(), "over quota, a member counts as a stranger")
	require.Equal(t, served, s.Post(s.Member(), "/query", notes).Refusal())
}
