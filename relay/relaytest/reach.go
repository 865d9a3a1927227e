package relaytest

import (
	"context"
	"net"
	"net/http"
	"testing"

	"github.com/jonboulle/clockwork"

	"github.com/skep-relay/skep/relay"
	"github.com/skep-relay/skep/relay/community"
)

// Reach returns a view of a relay that someone else runs at addr, and so stops.
// Its Owner is the host key.
func Reach(t testing.TB, r *relay.Relay, clock *clockwork.FakeClock, addr string) *Server {
	client := &http.Client{Timeout: Patience, Transport: &http.Transport{
		DisableKeepAlives: true,
		DialContext: func(ctx context.Context, network, _ string) (net.Conn, error) {
			return new(net.Dialer).DialContext(ctx, network, addr)
		},
	}}
	in := &instance{Relay: r, Clock: clock, HTTP: client, addr: addr}
	return &Server{instance: in, T: t, Host: addr, Community: community.First, Owner: r.HostKey}
}
