package mediatest

import (
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"net/http"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/relay/feature/media"
	"github.com/skep-relay/skep/relay/protocol"
	"github.com/skep-relay/skep/relay/relaytest"
)

// Hash returns a file's SHA-256 in hex.
func Hash(file []byte) string { return fmt.Sprintf("%x", sha256.Sum256(file)) }

// Token returns a Blossom token for ten minutes, with further tags as for relaytest.Draft.
func Token(s *relaytest.Server, verb media.Verb, tags ...string) protocol.Draft {
	expiration := fmt.Sprint("expiration|", s.Now().Unix()+600)
	tags = append([]string{expiration, "t|" + string(verb)}, tags...)
	return relaytest.Draft(protocol.KindBlossomAuth, "a test", tags...)
}

// Authorize puts a signed token on a request.
func Authorize(req *http.Request, token *protocol.Event) *http.Request {
	req.Header.Set("Authorization", "Nostr "+base64.RawURLEncoding.EncodeToString(token.Raw))
	return req
}

// UploadRequest returns a key's PUT /upload of a file.
func UploadRequest(s *relaytest.Server, key *protocol.Signer, file []byte) *http.Request {
	req := s.Request(nil, http.MethodPut, "/upload", file)
	req.Header.Set("X-SHA-256", Hash(file))
	return Authorize(req, s.Sign(key, Token(s, media.Upload, "x|"+Hash(file))))
}

// Upload uploads a file that must be accepted, and returns the reply.
func Upload(s *relaytest.Server, key *protocol.Signer, file []byte) relaytest.Response {
	s.T.Helper()
	reply := s.Send(UploadRequest(s, key, file))
	require.Equal(s.T, http.StatusOK, reply.Status, reply.Body)
	return reply
}

// ReadRequest returns a key's GET of what follows /media/ in a link.
func ReadRequest(s *relaytest.Server, key *protocol.Signer, name string) *http.Request {
	req := s.Request(nil, http.MethodGet, "/media/"+name, nil)
	return Authorize(req, s.Sign(key, Token(s, media.Get, "server|"+s.Host)))
}

// Read sends a ReadRequest.
func Read(s *relaytest.Server, key *protocol.Signer, name string) relaytest.Response {
	s.T.Helper()
	return s.Send(ReadRequest(s, key, name))
}
