package relaytest

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"net/http"
)

// Signature signs a webhook's body as GitHub and Gitea do.
func Signature(secret, body string) string {
	mac := hmac.New(sha256.New, []byte(secret))
	mac.Write([]byte(body))
	return hex.EncodeToString(mac.Sum(nil))
}

// CallSigned calls a webhook with a signature, and without the secret itself.
func (s *Server) CallSigned(id, secret string) Response {
	s.T.Helper()
	const body = `{"text":"hi"}`
	req := s.Request(nil, http.MethodPost, "/hooks/"+id, body)
	req.Header.Set("X-Hub-Signature-256", "sha256="+Signature(secret, body))
	return s.Send(req)
}
