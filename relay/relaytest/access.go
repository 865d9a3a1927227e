package relaytest

import (
	"net/http"
	"sync"

	"github.com/skep-relay/skep/relay/base/auth"
	"github.com/skep-relay/skep/relay/base/settings"
	"github.com/skep-relay/skep/relay/core/store"
	"github.com/skep-relay/skep/relay/feature/member"
	"github.com/skep-relay/skep/relay/protocol"
)

// AdmitAgents lets agents in through owners who are members.
var AdmitAgents = With(settings.AgentsViaOwner.To(true))

// BehindProxy trusts loopback as a proxy, so that X-Forwarded-For says where a request is from.
var BehindProxy = With(settings.TrustedProxies.To([]string{"127.0.0.1/32"}))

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

// Standing returns what the community holds about a key.
func (s *Server) Standing(key *protocol.Signer) (standing member.Standing) {
	s.T.Helper()
	s.Read(func(tx store.Tx) (err error) {
		standing, err = tx.Members.Get(key.Public())
		return err
	})
	return standing
}

// Race runs f many times at once, and counts each result.
func Race[T comparable](racers int, f func() T) map[T]int {
	results, counts := make([]T, racers), map[T]int{}
	var group sync.WaitGroup
	for i := range results {
		group.Go(func() { results[i] = f() })
	}

	group.Wait()
	for _, result := range results {
		counts[result]++
	}
	return counts
}
