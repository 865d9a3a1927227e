package faults

import (
	"crypto/rand"
	"net/http"

	"github.com/skep-relay/skep/relay/base/auth"
	"github.com/skep-relay/skep/relay/protocol"
	"github.com/skep-relay/skep/relay/relaytest/gittest"
)

// repository is one of the owner's, and a working copy of it.
type repository struct {
	*gittest.Client
	s             *skep
	key           *protocol.Signer // that requests are signed with
	path, channel string
}

func (s *skep) newRepository() *repository {
	c, name := s.Connect(s.Owner), rand.Text()
	defer c.Close()
	channel := c.CreateChannel("open")
	c.Publish(protocol.KindRepository, "", "d|"+name, "buzz-channel|"+channel)
	path := "/git/" + s.Owner.Public() + "/" + name + ".git"
	return &repository{gittest.NewClient(s.T).Init(s.URL(path)), s, s.Owner, path, channel}
}

// at follows the program to the port that it got at a restart.
func (r *repository) at(s *skep) *repository {
	r.s = s
	r.Run("remote", "set-url", "origin", s.URL(r.path))
	return r
}

func (r *repository) token() string {
	return auth.Header(r.s.Sign(r.key, auth.Token(http.MethodGet, r.s.URL(r.path), nil)))
}

// signed returns the arguments for a git command with a token.
func (r *repository) signed(args ...string) []string {
	return append([]string{"-c", "http.extraHeader=Authorization: " + r.token()}, args...)
}

// request returns a call of one of git's services.
func (r *repository) request(service string, body any) *http.Request {
	req := r.s.Request(nil, http.MethodPost, r.path+"/git-"+service, body)
	req.Header.Set("Authorization", r.token())
	return req
}
