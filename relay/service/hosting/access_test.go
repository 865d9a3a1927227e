package hosting_test

import (
	"encoding/base64"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/relay/base/auth"
	"github.com/skep-relay/skep/relay/feature/member"
	"github.com/skep-relay/skep/relay/protocol"
	. "github.com/skep-relay/skep/relay/relaytest"
	"github.com/skep-relay/skep/relay/relaytest/gittest"
)

func TestOnlyMethodBodyAndReplayAreWaived(t *testing.T) {
	m := newTeam(t)
	root := m.URL(m.path)
	signed := func(kind int, age time.Duration, tags ...string) *protocol.Event {
		return m.developer.Sign(Draft(kind, "???>>>", tags...), m.Clock.Now().Add(-age))
	}
	good := signed(protocol.KindHTTPAuth, time.Minute, "u|"+root+"/", "method|DELETE", "payload|00")
	for _, header := range []string{
		auth.Header(good), auth.Header(good), "Nostr " + base64.RawURLEncoding.EncodeToString(good.Raw),
	} {
		require.Equal(t, http.StatusOK, m.ask(header, fetch).Status)
	}

	forged := strings.Replace(string(good.Raw), m.developer.Public(), m.author.Public(), 1)
	token := func(tags ...string) string { return auth.Header(signed(protocol.KindHTTPAuth, 0, tags...)) }
	for text, headers := range map[string][]string{
		"missing Authorization header": {"", "Basic dTpw"},
		"invalid base64":               {"Nostr !"},
		"NIP-98 auth failed": {
			"Nostr " + base64.StdEncoding.EncodeToString([]byte(forged)),
			auth.Header(signed(protocol.KindNote, 0, "u|"+root, "method|GET")),
			auth.Header(signed(protocol.KindHTTPAuth, 61*time.Second, "u|"+root, "method|GET")),
			auth.Header(signed(protocol.KindHTTPAuth, -61*time.Second, "u|"+root, "method|GET")),
			token("u|" + root),
			token("u|"+root+fetch, "method|GET"),
			token("u|"+strings.TrimSuffix(root, ".git"), "method|GET"),
			token("u|"+strings.Replace(root, "127.0.0.1", "localhost", 1), "method|GET"),
		},
	} {
		for _, header := range headers {
			reply := m.ask(header, fetch)
			require.Equal(t, Refused{Status: http.StatusUnauthorized, Text: text},
				Refused{Status: reply.Status, Text: reply.Body})
			require.Equal(t, `Nostr realm="buzz", method="GET"`, reply.Header.Get("WWW-Authenticate"))
		}
	}
}

func TestOnlyABlindProbeNeedsNoToken(t *testing.T) {
	m := newTeam(t)
	post := func(agent, body string) Response {
		req := m.Request(nil, http.MethodPost, m.path+"/git-receive-pack", body)
		req.Header.Set("User-Agent", agent)
		return m.Send(req)
	}
	require.Equal(t, http.StatusUnauthorized, post("git/2.54.0", "0000").Status)
	require.Equal(t, http.StatusUnauthorized, post("git/2.47.1", "00000000").Status)
	probe := post("git/2.47.1", "0000")
	require.Equal(t, http.StatusOK, probe.Status)
	require.Empty(t, probe.Body)
}

func TestBadAddresses(t *testing.T) {
	m := newTeam(t)
	owner := "/git/" + m.author.Public()
	m.answers(m.developer, "/info/refs?service=git-upload-archive", http.StatusBadRequest, "invalid service")
	for path, want := range map[string]Refused{
		owner + "/site":                          {Status: http.StatusOK},
		owner + "/Site":                          {Status: http.StatusNotFound, Text: "repository not found"},
		owner + "/a..b":                          {Status: http.StatusBadRequest, Text: "invalid repo name"},
		owner + "/.git":                          {Status: http.StatusBadRequest, Text: "invalid repo name"},
		"/git/nobody/site":                       {Status: http.StatusBadRequest, Text: "invalid owner"},
		"/git/" + m.developer.Public() + "/site": {Status: http.StatusNotFound, Text: "repository not found"},
	} {
		m.path = path
		m.answers(m.developer, fetch, want.Status, want.Text)
	}

	m.path = owner + "/site"
	other := m.AddCommunity("other.example")
	m.Server = m.At("unknown.example")
	m.answers(m.developer, fetch, http.StatusNotFound, "repository not found")
	m.Server = other
	m.answers(other.Owner, fetch, http.StatusNotFound, "repository not found")
}

func TestWhoMayRead(t *testing.T) {
	m := newTeam(t)
	_, commit := m.seed()
	guest, outsider := m.memberAs("guest"), m.Member()
	c := gittest.NewClient(t)
	c.Refused("repository not found", m.as(outsider, "clone", m.URL(m.path), ".")...)
	require.Contains(t, m.Causes(), protocol.CauseNotInChannel)
	c.Refused("restricted: not a relay member", m.as(protocol.NewSigner(), "clone", m.URL(m.path), ".")...)
	c.Run(m.as(guest, "clone", m.URL(m.path), ".")...)
	require.Equal(t, commit, c.Run("rev-parse", "HEAD"))

	m.lead.Publish(9002, "", "h|"+m.channel, "visibility|open")
	m.answers(outsider, fetch, http.StatusNotFound, "repository not found")
	m.lead.Publish(9001, "", "h|"+m.channel, "p|"+m.author.Public())
	m.answers(m.author, fetch, http.StatusNotFound, "repository not found")

	m.announce()
	m.answers(guest, fetch, http.StatusNotFound, "repository not found")
	m.answers(m.author, push, http.StatusNotFound, "run: buzz repos bind --id site")

	m.announce("buzz-channel|" + strings.ToUpper(m.channel))
	m.answers(guest, fetch, http.StatusOK, commit)
	m.lead.Publish(9008, "", "h|"+m.channel)
	m.answers(guest, fetch, http.StatusNotFound, "repository not found")
}

func TestStandingsAndScopes(t *testing.T) {
	m := newTeam(t)
	const yes, no = http.StatusOK, http.StatusForbidden
	for _, c := range []struct {
		change        func(*member.Standing)
		reads, pushes int
	}{
		{func(s *member.Standing) { s.Scopes = auth.Scopes{auth.ReposRead} }, yes, no},
		{func(s *member.Standing) { s.Scopes = auth.Scopes{auth.ReposWrite} }, no, yes},
		{func(s *member.Standing) { s.Paused = true }, yes, no},
		{func(s *member.Standing) { s.Timeout.Until = auth.Forever }, yes, no},
		{func(s *member.Standing) { s.Ban.Until = auth.Forever }, no, no},
	} {
		key := m.memberAs("member")
		m.Amend(key, c.change)
		m.answers(key, fetch, c.reads, "")
		m.answers(key, push, c.pushes, "")
	}
}

func TestAnAgentsOwnerOwnsItsRepository(t *testing.T) {
	m := newTeam(t, AdmitAgents)
	agent := protocol.NewSigner()
	tag := auth.Attest(m.developer, agent.Public(), "")
	session := m.Connect(agent, tag)
	m.Connect(m.developer).Publish(protocol.KindPutUser, "", "h|"+m.channel, "p|"+agent.Public(), "role|bot")
	session.Publish(protocol.KindRepository, "", "d|notes", "buzz-channel|"+m.channel,
		"buzz-protect|refs/heads/main|push:owner")
	m.path = "/git/" + agent.Public() + "/notes"

	require.Equal(t, http.StatusOK, m.ask(m.token(agent, tag), fetch).Status)
	m.answers(agent, fetch, http.StatusForbidden, "not a relay member")
	c, _ := m.seed()
	c.Commit(10)
	c.Refused("requires owner role (you have member)", m.as(m.author, "push", "origin", "main")...)
}

func TestAccessIsCheckedBeforeAPackIsRead(t *testing.T) {
	m := newTeam(t)
	endless, sender := io.Pipe()
	defer sender.Close()
	req := m.Request(nil, http.MethodPost, m.path+"/git-receive-pack", nil)
	req.Body, req.GetBody, req.ContentLength = endless, nil, 1<<20
	req.Header.Set("Authorization", m.token(m.Member()))
	require.Equal(t, http.StatusNotFound, m.Send(req).Status)
	require.Empty(t, m.glob("*"))
}

func TestAGuestsAgentFetchesOnlyWhereTheGuestDoes(t *testing.T) {
	m := newTeam(t)
	guest, agent := m.Member(), m.memberAs("bot")
	m.Amend(guest, func(s *member.Standing) { s.Guest = true })
	m.Amend(agent, func(s *member.Standing) { s.Owner = guest.Public() })
	m.answers(guest, fetch, http.StatusNotFound, "repository not found")
	m.answers(agent, fetch, http.StatusNotFound, "repository not found")

	m.lead.Publish(protocol.KindPutUser, "", "h|"+m.channel, "p|"+guest.Public())
	m.answers(guest, fetch, http.StatusOK, "")
	m.answers(agent, fetch, http.StatusOK, "")
}
