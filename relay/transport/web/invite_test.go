package web_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/relay/base/community"
	"github.com/skep-relay/skep/relay/base/settings"
	"github.com/skep-relay/skep/relay/core/ingest"
	"github.com/skep-relay/skep/relay/feature/invite"
	"github.com/skep-relay/skep/relay/protocol"
	. "github.com/skep-relay/skep/relay/relaytest"
)

func setPolicy(s *Server, policy invite.Policy) {
	s.Operate(func(tx *ingest.Tx) error {
		_, err := tx.InviteRules().SetPolicy(policy)
		return err
	})
}

func rename(s *Server, name string) {
	s.Operate(func(tx *ingest.Tx) error {
		return tx.EditCommunity(func(c *community.Community) error { return c.Rename(name) })
	})
}

func followNoRedirects(s *Server) {
	s.HTTP.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
}

// submit posts the page's form as a browser does under its referrer policy.
func submit(s *Server, code, form string) Response {
	followNoRedirects(s)
	req := s.Request(nil, http.MethodPost, "/invite/"+code, form)
	req.Header.Set("Origin", "null")
	return s.Send(req)
}

func TestViewingAnInviteSpendsNothingAndLeaksNothing(t *testing.T) {
	s := Start(t, withChat)
	rename(s, "Hive")
	code := s.Invite(F{"max_uses": 1})

	page := s.Get(nil, "/invite/"+code)
	require.Equal(t, http.StatusOK, page.Status)
	for _, text := range []string{
		"Join Hive", "Chat in this browser", "Open in Buzz", "skep join " + s.URL("/invite/"+code),
	} {
		require.Contains(t, page.Body, text)
	}
	require.NotContains(t, page.Body, "checkbox")
	require.Equal(t, "no-store", page.Header.Get("Cache-Control"))
	require.Equal(t, "no-referrer", page.Header.Get("Referrer-Policy"))
	require.Contains(t, page.Header.Get("Content-Security-Policy"), "default-src 'none'")
	require.NotContains(t, page.Header.Get("Content-Security-Policy"), "unsafe")

	require.Equal(t, "/chat/#invite="+code, submit(s, code, "way=chat").Header.Get("Location"))
	require.Equal(t, "joined", s.Claim(protocol.NewSigner(), code).Get("status").Str)
	s.Get(nil, "/invite/"+code)
	require.NotContains(t, s.Logs.String()+protocol.JSON(s.DoorLog.Entries()), code)
}

func TestABuildWithoutTheChatOffersTheOtherWays(t *testing.T) {
	s := Start(t)
	page := s.Get(nil, "/invite/"+s.Invite(F{})).Body
	require.Contains(t, page, "Open in Buzz")
	require.NotContains(t, page, "Chat in this browser")
	require.Equal(t, http.StatusNotFound, s.Get(nil, "/chat/").Status)
}

func TestOnlyAnAcceptedPolicyGivesAReceipt(t *testing.T) {
	s := Start(t, Open)
	policy := invite.Policy{Terms: "Be kind.", RequireAge: true}
	setPolicy(s, policy)
	code, version := s.Invite(F{}), "&version="+policy.Version()

	for _, form := range []string{"agree=on" + version, "age=on" + version, "agree=on&age=on&version=older"} {
		reply := submit(s, code, form)
		require.Equal(t, http.StatusBadRequest, reply.Status, form)
		require.Contains(t, reply.Body, "tick each box")
	}

	link, err := url.Parse(submit(s, code, "way=buzz&agree=on&age=on"+version).Header.Get("Location"))
	require.NoError(t, err)
	fields := link.Query()
	require.Equal(t, []string{"buzz", "join", "ws://" + s.Host}, []string{link.Scheme, link.Host, fields.Get("relay")})
	claim := F{"code": fields.Get("code"), "policy_receipt": fields.Get("policy_receipt")}
	require.Equal(t, "joined", s.Post(protocol.NewSigner(), "/api/invites/claim", claim).Get("status").Str)
}

func TestTheOperatorsInviteNamesTheOwner(t *testing.T) {
	s := Start(t)
	s.Connect(s.Owner).Publish(0, `{"name":"Beekeeper"}`)
	var minted invite.Minted
	s.Operate(func(tx *ingest.Tx) (err error) {
		minted, err = tx.InviteRules().Mint(invite.Terms{}, s.URL(""))
		return err
	})
	require.Contains(t, s.Get(nil, "/invite/"+minted.Code).Body, "<bdi>Beekeeper</bdi> has invited you")

	s.Clock.Advance(time.Unix(minted.ExpiresAt, 0).Sub(s.Clock.Now()))
	require.Contains(t, s.Get(nil, "/invite/"+minted.Code).Body, "Ask <bdi>Beekeeper</bdi>")
}

func TestADeadInviteSaysWhomToAsk(t *testing.T) {
	s := Start(t)
	s.Connect(s.Owner).Publish(0, `{"name":"Beekeeper"}`)
	expired, used, revoked := s.Invite(F{"ttl_secs": 60}), s.Invite(F{"max_uses": 1}), s.Invite(F{})
	s.Claim(protocol.NewSigner(), used)
	s.Post(s.Owner, "/api/invites/revoke", F{"code": revoked})
	s.Clock.Advance(time.Minute)

	for code, words := range map[string][2]string{
		expired:   {"has expired", "Beekeeper"},
		used:      {"has been used up", "Beekeeper"},
		revoked:   {"doesn’t work", "Beekeeper"},
		used[:20]: {"doesn’t work", "whoever sent it"},
	} {
		for _, page := range []Response{s.Get(nil, "/invite/"+code), submit(s, code, "way=buzz")} {
			require.Equal(t, http.StatusForbidden, page.Status)
			require.Contains(t, page.Body, words[0])
			require.Contains(t, page.Body, words[1])
			require.NotContains(t, page.Body, "<form")
		}
	}
}

func TestGuessingIsLimitedLikeClaiming(t *testing.T) {
	s := Start(t, With(settings.ConnectionsPerMin.To(3)))
	good := s.Invite(F{})
	visit := func(code string) int {
		req := s.Request(nil, http.MethodGet, "/invite/"+code, nil)
		req.Header.Set("X-Forwarded-For", "192.0.2.1") // programs on this computer are not limited
		return s.Send(req).Status
	}

	for range 5 {
		require.Equal(t, http.StatusOK, visit(good))
	}
	for range 3 {
		require.Equal(t, http.StatusForbidden, visit("v2."+strings.Repeat("A", 43)))
	}
	require.Equal(t, http.StatusTooManyRequests, visit(good), "a hit looks like a miss")
	s.Clock.Advance(time.Minute)
	require.Equal(t, http.StatusOK, visit(good))
}

func TestMarkupInNamesAndPoliciesStaysText(t *testing.T) {
	const markup = `</title><script>alert(1)</script>`
	s := Start(t, withChat)
	rename(s, markup)
	s.Connect(s.Owner).Publish(0, protocol.JSON(F{"name": markup}))
	setPolicy(s, invite.Policy{Terms: markup, Privacy: "[more](javascript:alert(1))"})

	for _, path := range []string{"/invite/" + s.Invite(F{}), "/invite/" + url.PathEscape(markup), "/chat/"} {
		page := s.Get(nil, path).Body
		require.Contains(t, page, "&lt;script&gt;alert(1)")
		require.NotContains(t, page, "<script>")
		require.NotContains(t, page, `href="javascript`)
	}
}
