package hosting_test

import (
	"net/http"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/relay/base/auth"
	"github.com/skep-relay/skep/relay/protocol"
	. "github.com/skep-relay/skep/relay/relaytest"
	"github.com/skep-relay/skep/relay/relaytest/gittest"
)

const (
	fetch = "/info/refs?service=git-upload-pack"
	push  = "/info/refs?service=git-receive-pack"
)

// team is a relay with the repository "site", bound to a private channel. Its
// author and the developer are plain members there.
type team struct {
	*Server
	lead              *Client // owns the channel
	author, developer *protocol.Signer
	channel           string
	path              string
}

func newTeam(t *testing.T, options ...Option) *team {
	t.Parallel()
	gittest.Require(t)
	s := Start(t, options...)
	m := &team{Server: s, lead: s.Connect(s.Owner), author: s.Member(), developer: s.Member()}
	m.channel = m.lead.CreateChannel("private", m.author, m.developer)
	m.path = "/git/" + m.author.Public() + "/site.git"
	m.announce("buzz-channel|" + m.channel)
	return m
}

// announce replaces the announcement of "site".
func (m *team) announce(tags ...string) *protocol.Event {
	m.Clock.Advance(time.Second)
	return m.Connect(m.author).Publish(protocol.KindRepository, "", append(tags, "d|site")...)
}

// memberAs returns a new member of the relay who has a role in the channel.
func (m *team) memberAs(role string) *protocol.Signer {
	key := m.Member()
	m.lead.Publish(protocol.KindPutUser, "", "h|"+m.channel, "p|"+key.Public(), "role|"+role)
	return key
}

func (m *team) token(key *protocol.Signer, tags ...protocol.Tag) string {
	draft := auth.Token(http.MethodGet, m.URL(m.path), nil)
	draft.Tags = append(draft.Tags, tags...)
	return auth.Header(m.Sign(key, draft))
}

// as returns git's options for acting as key.
func (m *team) as(key *protocol.Signer, args ...string) []string {
	return append([]string{"-c", "http.extraHeader=Authorization: " + m.token(key)}, args...)
}

// seed pushes a first commit as the developer.
func (m *team) seed() (c *gittest.Client, commit string) {
	c = gittest.NewClient(m.T).Init(m.URL(m.path))
	commit = c.Commit(10)
	c.Run(m.as(m.developer, "push", "origin", "main")...)
	return c, commit
}

// ask sends a GET below the repository's root with an Authorization header.
func (m *team) ask(authorization, path string) Response {
	req := m.Request(nil, http.MethodGet, m.path+path, nil)
	req.Header.Set("Authorization", authorization)
	return m.Send(req)
}

func (m *team) answers(key *protocol.Signer, path string, status int, text string) {
	m.T.Helper()
	reply := m.ask(m.token(key), path)
	require.Equal(m.T, status, reply.Status, reply.Body)
	require.Contains(m.T, reply.Body, text)
}

// glob lists what matches a pattern in the folder of repositories.
func (m *team) glob(pattern string) []string {
	found, _ := filepath.Glob(filepath.Join(m.Dir, "git", pattern))
	return found
}
