package relaytest

import (
	"context"
	"net"
	"net/http"
	"testing"

	"github.com/jonboulle/clockwork"

	"github.com/skep-relay/skep/relay"
	"github.com/skep-relay/skep/relay/base/community"
	"github.com/skep-relay/skep/relay/protocol"
)

// Reach returns a view of a relay that someone else runs at addr, and so stops.
// Its Owner is the host key.
func Reach(t testing.TB, r *relay.Relay, clock *clockwork.FakeClock, addr string) *Server {
	s := Remote(t, addr, r.HostKey)
	s.Relay, s.Clock = r, clock
	return s
}

// Remote returns a view of a relay in another process. It has the wire and nothing
// else, and goes by the real time.
func Remote(t testing.TB, addr string, owner *protocol.Signer) *Server {
	client := &http.Client{Timeout: Patience, Transport: &http.Transport{
		DisableKeepAlives: true,
		DialContext: func(ctx context.Context, network, _ string) (net.Conn, error) {
			return new(net.Dialer).DialContext(ctx, network, addr)
		},
	}}
	in := &instance{HTTP: client, addr: addr}
	return &Server{instance: in, T: t, Host: addr, Community: community.First, Owner: owner}
}
