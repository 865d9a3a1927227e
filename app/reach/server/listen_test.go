package server_test

import (
	"net"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/app/problem"
	"github.com/skep-relay/skep/app/reach/server"
)

// Each system has its own rules for this, so the GitHub workflow runs it on macOS and Windows too.
func TestAPortThatIsHeldOnAWildcardAddressIsTaken(t *testing.T) {
	for _, network := range []string{"tcp4", "tcp"} {
		other, err := net.Listen(network, ":0") //nolint:gosec // It accepts nothing.
		require.NoError(t, err)
		_, port, err := net.SplitHostPort(other.Addr().String())
		require.NoError(t, err)

		_, err = server.Listen("listen", "localhost:"+port)
		require.Error(t, err, network)
		require.Equal(t, problem.PortTaken, problem.From(err).Kind)

		require.NoError(t, other.Close())
		listeners, err := server.Listen("listen", "localhost:"+port)
		require.NoError(t, err)
		for _, l := range listeners {
			require.NoError(t, l.Close())
		}
	}
}
