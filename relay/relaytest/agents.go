package relaytest

import (
	"net/http"

	"github.com/skep-relay/skep/relay/auth"
	"github.com/skep-relay/skep/relay/protocol"
	"github.com/skep-relay/skep/relay/settings"
)

// AdmitAgents lets agents in through owners who are members.
var AdmitAgents = With(func(s *settings.Settings) { s.Agents = true })

// NewAgent returns a new key, and the tag by which an owner vouches for it without conditions.
func NewAgent(owner *protocol.Signer) (*protocol.Signer, protocol.Tag) {
	agent := protocol.NewSigner()
	return agent, auth.Attest(owner, agent.Public(), "")
}

// Tagged adds an owner's tag to a request, unless the tag is nil, and returns the request.
func Tagged(req *http.Request, tag protocol.Tag) *http.Request {
	if tag != nil {
		req.Header.Set("X-Auth-Tag", protocol.JSON(tag))
	}
	return req
}
