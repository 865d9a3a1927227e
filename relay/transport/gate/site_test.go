package gate_test

import (
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/relay/base/auth"
	"github.com/skep-relay/skep/relay/base/community"
	"github.com/skep-relay/skep/relay/base/settings"
	"github.com/skep-relay/skep/relay/feature/member"
	"github.com/skep-relay/skep/relay/protocol"
	. "github.com/skep-relay/skep/relay/relaytest"
)

func TestTheHostPicksTheCommunity(t *testing.T) {
	t.Parallel()
	s := Start(t)
	s.Directory.SetLAN([]community.Address{{Host: "192.0.2.7:3000"}})
	s.Directory.SetPublic(community.Address{Host: "first.example"})
	other := s.AddCommunity("other.example")
	s.Connect(s.Owner).Publish(9033, "", "icon|https://first")
	other.Connect(other.Owner).Publish(9033, "", "icon|https://other")
	const unknown = "relay: no community is configured for this host"
	public := s.At("unknown.example").Get(nil, "/info").Body
	for host, want := range map[string]string{
		"localhost:3000": "https://first", "LOCALHOST": "https://first", "[::1]:3000": "https://first",
		"192.0.2.7:3000": "https://first",
		"other.example":  "https://other", "Other.Example.:443": "https://other", "other.example:80": "https://other",
		"other.example:3000": "", "192.0.2.7:3001": "", "localhost.other.example": "", "127.0.0.1.example": "",
	} {
		at := s.At(host)
		req := at.Request(nil, http.MethodGet, "/", nil)
		req.Header = http.Header{"Accept": {"application/nostr+json"}, "X-Forwarded-Host": {"other.example"}}
		info := s.Send(req)
		require.Equal(t, want, info.Get("icon").Str, host)
		require.JSONEq(t, public, strings.Replace(info.Body, `"icon":"`+want+`",`, "", 1),
			"nothing else tells hosts apart")
		if want == "" {
			require.Equal(t, Refused{Status: http.StatusNotFound, Text: unknown},
				at.Post(s.Owner, "/query", L{}).Refusal())
			require.Equal(t, unknown, at.Get(nil, "/").Body)
			_, resp := at.Upgrade("/", nil)
			require.Equal(t, http.StatusNotFound, resp.StatusCode)
		}
	}
}

func TestLocalhostIsOnlyForThisComputer(t *testing.T) {
	t.Parallel()
	s := Start(t, With(settings.TrustedProxies.To([]string{"192.0.2.9/32"})))
	s.Directory.SetLAN([]community.Address{{Host: "192.0.2.7:3000"}})
	// The handler is called directly, so that a request can seem to come from anywhere.
	status := func(from, host, forwardedFor string) int {
		req, reply := s.At(host).Request(s.Owner, http.MethodGet, "/api/invites", nil), httptest.NewRecorder()
		if req.RemoteAddr = from + ":50000"; forwardedFor != "" {
			req.Header.Set("X-Forwarded-For", forwardedFor)
		}
		s.ServeHTTP(reply, req)
		return reply.Code
	}
	for _, host := range []string{"localhost:3000", "127.0.0.1:3000", "[::1]:3000"} {
		require.Equal(t, http.StatusOK, status("127.0.0.1", host, ""))
		require.Equal(t, http.StatusOK, status("192.0.2.9", host, ""), "through what forwards the port")
		require.Equal(t, http.StatusNotFound, status("192.0.2.8", host, ""))
		require.Equal(t, http.StatusNotFound, status("192.0.2.8", host, "127.0.0.1"))
	}
	require.Contains(t, s.DoorLog.Entries()[0].Detail, "trusted-proxies")
	require.Equal(t, http.StatusOK, status("192.0.2.8", "192.0.2.7:3000", ""))

	s.AddCommunity("other.example")
	for _, proxy := range []string{"127.0.0.1", "192.0.2.9"} {
		require.Equal(t, http.StatusNotFound, status(proxy, "localhost:3000", "192.0.2.8"),
			"the proxy is for the other community")
		require.Equal(t, http.StatusOK, status(proxy, "localhost:3000", ""))
	}
}

func TestOnlyAPrivateRelayListsNIP43(t *testing.T) {
	t.Parallel()
	require.True(t, Start(t).Get(nil, "/info").Get("supported_nips.#(==43)").Exists())
	require.False(t, Start(t, Open).Get(nil, "/info").Get("supported_nips.#(==43)").Exists())
}

func TestCommunitiesShareNothing(t *testing.T) {
	t.Parallel()
	here := Start(t)
	there, key, everything := here.AddCommunity("other.example"), here.Member(), F{"kinds": L{1, 9, 20002, 39000}}
	there.Claim(key, there.Invite(F{}))
	mine, theirs := here.Connect(key), there.Connect(key)
	theirs.Subscribe("live", everything)
	channel := mine.CreateChannel("open")
	note := mine.Publish(1, "a secret")
	mine.Publish(20002, "")
	require.Empty(t, theirs.Live("live"))
	require.Empty(t, there.Query(key, everything, F{"ids": L{note.ID}}))
	require.Empty(t, there.Query(key, F{"kinds": L{1}, "search": "secret"}))
	require.Zero(t, theirs.Count(everything))
	require.False(t, theirs.Try(9, "", "h|"+channel).Accepted)
	require.Equal(t, Accepted, theirs.Submit(note), "it is no duplicate there")

	moved := here.Request(key, http.MethodPost, "/query", L{everything})
	moved.Host = there.Host
	require.Contains(t, there.Send(moved).Refusal().Text, "URL mismatch")
	client := there.Dial()
	answer := here.Sign(key, auth.Answer(client.Challenge, "ws://"+here.Host))
	client.Send("AUTH", answer)
	require.False(t, client.OK(answer.ID).Accepted)

	here.Amend(key, func(s *member.Standing) { s.Ban.Until = auth.Forever })
	mine.Ended()
	theirs.Publish(1, "not banned here")
}

func TestWhichWebPagesMayCall(t *testing.T) {
	t.Parallel()
	s := Start(t)
	s.Directory.SetPublic(community.Address{Host: "chat.example", Secure: true})
	s.AddCommunity("other.example")
	always := []string{
		"", "http://localhost:5173", "http://[::1]", "tauri://localhost", "http://tauri.localhost",
		"https://chat.example",
	}
	foreign := []string{"https://app.example", "https://other.example", "http://localhost.app.example", "null"}
	for _, tc := range []struct {
		open             bool
		origins, allowed []string
	}{
		{allowed: foreign},
		{origins: []string{"https://App.example/"}, allowed: foreign[:1]},
		{open: true},
		{open: true, origins: foreign[:1], allowed: foreign[:1]},
		{open: true, origins: []string{"*"}, allowed: foreign},
	} {
		s.Set(settings.Open.To(tc.open), settings.CORSOrigins.To(tc.origins))
		for _, origin := range slices.Concat(always, foreign) {
			want := slices.Contains(always, origin) || slices.Contains(tc.allowed, origin)
			req := s.Request(s.Owner, http.MethodPost, "/query", L{F{"kinds": L{1}}})
			req.Header.Set("Origin", origin)
			resp := s.Send(req)
			ws, _ := s.Upgrade("/", http.Header{"Origin": {origin}})
			readable := slices.Contains([]string{"*", origin}, resp.Header.Get("Access-Control-Allow-Origin"))
			require.Equal(t, []bool{want, want, want}, []bool{resp.Status == http.StatusOK, ws != nil, readable},
				"%+v from %s", tc, origin)
			require.Empty(t, resp.Header.Get("Access-Control-Allow-Credentials"))
		}
	}
}

func TestPreflightAllowsTheAuthorizationHeader(t *testing.T) {
	t.Parallel()
	s := Start(t)
	req := s.Request(nil, http.MethodOptions, "/api/invites/claim", nil)
	req.Header = http.Header{
		"Origin": {"tauri://localhost"}, "Access-Control-Request-Headers": {"authorization,content-type"},
	}
	resp := s.Send(req)
	require.Equal(t, http.StatusNoContent, resp.Status)
	require.Equal(t, "*", resp.Header.Get("Access-Control-Allow-Origin"))
	require.Equal(t, "authorization,content-type", resp.Header.Get("Access-Control-Allow-Headers"))
}

func TestAProxyThatRewritesHostGivesNoInnerAddressAway(t *testing.T) {
	t.Parallel()
	for _, options := range [][]Option{nil, {BehindProxy}} {
		s := Start(t, options...)
		s.Directory.SetPublic(community.Address{Host: "chat.example", Secure: true})
		req := s.At("chat.example").Request(s.Owner, http.MethodPost, "/query", L{})
		req.Host = s.Host
		req.Header.Set("X-Forwarded-For", "192.0.2.1")
		require.Contains(t, s.Send(req).Refusal().Text, "expected `https://chat.example/query`")
		require.Contains(t, s.DoorLog.Entries()[0].Detail, s.Host, "the operator learns of it")
	}
}

func TestNoSecretReachesALog(t *testing.T) {
	t.Parallel()
	s := Start(t)
	guest, code := protocol.NewSigner(), s.Invite(F{"max_uses": 1})
	client := s.Dial()
	answer := s.Sign(guest, auth.Answer(client.Challenge, "ws://"+s.Host+"/invite/"+code))
	client.Send("AUTH", answer)
	client.Auth(guest)
	client.Try(28934, "", "-", "claim|"+code+"x")
	client.Try(28934, "", "-", "claim|"+code)
	s.Claim(protocol.NewSigner(), code)
	s.Get(nil, "/invite/"+code)
	s.At("unknown.example").Get(nil, "/invite/"+code)
	token := s.Sign(s.Owner, auth.Token(http.MethodGet, s.URL("/invite/"+code), nil))
	req := s.Request(nil, http.MethodGet, "/api/invites?code="+code, nil)
	req.Header.Set("Authorization", auth.Header(token))
	s.Send(req)
	s.Post(s.Owner, "/api/invites/revoke", F{"code": code})

	require.Subset(t, s.Causes(), []protocol.Cause{
		protocol.CauseWrongURL, protocol.CauseInviteInvalid, protocol.CauseInviteExhausted, protocol.CauseUnknownHost,
	})
	logs := s.Logs.String() + protocol.JSON(s.DoorLog.Entries())
	for _, secret := range []string{
		code[3:], client.Challenge, answer.Sig, token.Sig, auth.Header(token)[6:], s.RelayKey.Secret(),
		s.HostKey.Secret(),
	} {
		require.NotContains(t, logs, secret)
	}
}
