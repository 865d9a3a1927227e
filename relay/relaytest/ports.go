package relaytest

import (
	"net"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// FreeAddress returns a loopback address for a program that cannot pick its own port.
func FreeAddress(t testing.TB) string {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	require.NoError(t, listener.Close())
	return listener.Addr().String()
}

// AwaitListener returns once something accepts connections at an address.
func AwaitListener(t testing.TB, address string) {
	t.Helper()
	require.Eventually(t, func() bool {
		conn, err := net.Dial("tcp", address)
		return err == nil && conn.Close() == nil
	}, Patience, 10*time.Millisecond, "nothing listens at %s", address)
}
