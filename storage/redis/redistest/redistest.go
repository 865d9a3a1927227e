// Package redistest runs a real redis-server for a test, on loopback and without a disk.
package redistest

import (
	"net"
	"os"
	"os/exec"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/relay/relaytest/porttest"
)

// Password is what the server asks for.
const Password = "password-of-the-test-redis"

// Server is a redis-server that ends with the test.
type Server struct {
	URL     string // with the password
	Process *os.Process
	// Stop kills the server, and with it all that it holds.
	Stop func()

	t    testing.TB
	addr string
}

// Start runs a server on a free port. The test fails if redis-server is not installed.
func Start(t testing.TB) *Server {
	t.Helper()
	s := &Server{t: t, addr: porttest.FreeAddress(t)}
	s.URL = "redis://:" + Password + "@" + s.addr
	s.Resume()
	return s
}

// Resume starts an empty server at the address of one that was stopped.
func (s *Server) Resume() {
	s.t.Helper()
	host, port, _ := net.SplitHostPort(s.addr)
	cmd := exec.Command("redis-server", "--bind", host, "--port", port, "--requirepass", Password, "--save", "",
		"--dir", s.t.TempDir())
	require.NoError(s.t, cmd.Start(), "make test installs redis-server")
	s.Process = cmd.Process
	s.Stop = sync.OnceFunc(func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait() // it only says that it was killed
	})

	s.t.Cleanup(s.Stop)
	porttest.AwaitListener(s.t, s.addr)
}
