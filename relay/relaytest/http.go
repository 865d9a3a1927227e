package relaytest

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net/http"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/skep-relay/skep/relay/base/auth"
	"github.com/skep-relay/skep/relay/base/community"
	"github.com/skep-relay/skep/relay/protocol"
)

// Response is an HTTP reply, read whole.
type Response struct {
	Status int
	Header http.Header
	Body   string
}

// Get returns a field of a JSON body, by gjson's path.
func (r Response) Get(path string) gjson.Result { return gjson.Get(r.Body, path) }

// Refusal returns the status and the error text, for comparing with Refused.
func (r Response) Refusal() Refused { return Refused{r.Status, r.Get("error").Str} }

// Refused is an HTTP refusal.
type Refused struct {
	Status int
	Text   string
}

// URL returns the relay's http URL for a path.
func (s *Server) URL(path string) string { return s.address().HTTP() + path }

func (s *Server) address() community.Address {
	return community.Address{Host: s.Host, Secure: s.Secure}
}

// Request makes a request, signed by key unless that is nil. A body that is a string or
// bytes is sent as it is, and any other as JSON.
func (s *Server) Request(key *protocol.Signer, method, path string, body any) *http.Request {
	s.T.Helper()
	var data []byte
	switch body := body.(type) {
	case nil:
	case string:
		data = append([]byte{}, body...)
	case []byte:
		data = body
	default:
		data = []byte(protocol.JSON(body))
	}

	req, err := http.NewRequestWithContext(context.Background(), method, s.URL(path), bytes.NewReader(data))
	require.NoError(s.T, err)
	if key != nil {
		req.Header.Set("Authorization", auth.Header(s.Sign(key, auth.Token(method, s.URL(path), data))))
	}
	return req
}

// Send sends a request. It may be sent again.
func (s *Server) Send(req *http.Request) Response {
	s.T.Helper()
	req = req.Clone(req.Context())
	if req.GetBody != nil {
		req.Body, _ = req.GetBody()
	}

	resp, err := s.HTTP.Do(req)
	require.NoError(s.T, err)
	defer resp.Body.Close()

	body, err := io.ReadAll(resp.Body)
	require.NoError(s.T, err)
	return Response{resp.StatusCode, resp.Header, string(body)}
}

// Get sends a GET, signed by key unless that is nil.
func (s *Server) Get(key *protocol.Signer, path string) Response {
	s.T.Helper()
	return s.Send(s.Request(key, http.MethodGet, path, nil))
}

// Post sends a POST, signed by key unless that is nil.
func (s *Server) Post(key *protocol.Signer, path string, body any) Response {
	s.T.Helper()
	return s.Send(s.Request(key, http.MethodPost, path, body))
}

// Query sends filters to POST /query, and requires an answer.
func (s *Server) Query(key *protocol.Signer, filters ...F) []*protocol.Event {
	s.T.Helper()
	resp := s.Post(key, "/query", filters)
	require.Equal(s.T, http.StatusOK, resp.Status, resp.Body)
	var events []*protocol.Event
	require.NoError(s.T, json.Unmarshal([]byte(resp.Body), &events))
	return events
}

// Invite mints an invite as the owner, and returns its code.
func (s *Server) Invite(terms F) string {
	s.T.Helper()
	resp := s.Post(s.Owner, "/api/invites", terms)
	require.Equal(s.T, http.StatusOK, resp.Status, resp.Body)
	return resp.Get("code").Str
}

// Claim claims an invite for a key.
func (s *Server) Claim(key *protocol.Signer, code string) Response {
	s.T.Helper()
	return s.Post(key, "/api/invites/claim", F{"code": code})
}
