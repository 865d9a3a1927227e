// Package porttest finds and watches the ports of programs that tests start.
package porttest

import (
	"io"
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

	// A connection that this side closes first lingers for a minute. Until then the system
	// gives the port to nobody who asks for any port, yet a server that names it may listen.
	client, err := net.Dial("tcp", listener.Addr().String())
	require.NoError(t, err)
	defer client.Close()

	server, err := listener.Accept()
	require.NoError(t, err)
	require.NoError(t, server.Close())
	_, err = client.Read(make([]byte, 1))
	require.ErrorIs(t, err, io.EOF)

	require.NoError(t, listener.Close())
	AwaitNoListener(t, listener.Addr().String())
	return listener.Addr().String()
}

// AwaitNoListener returns once a listener that was closed is gone. A program that another
// test is just starting holds a copy of it, until that program runs.
func AwaitNoListener(t testing.TB, address string) {
	t.Helper()
	gone := func() bool { return !accepts(address) }
	require.Eventually(t, gone, time.Minute, 10*time.Millisecond, "something still listens at %s", address)
}

// AwaitListener returns once something accepts connections at an address.
func AwaitListener(t testing.TB, address string) {
	t.Helper()
	there := func() bool { return accepts(address) }
	require.Eventually(t, there, time.Minute, 10*time.Millisecond, "nothing listens at %s", address)
}

func accepts(address string) bool {
	conn, err := net.Dial("tcp", address)
	if err != nil {
		return false
	}

	_ = conn.Close()
	return true
}
