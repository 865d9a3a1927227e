package lan_test

import (
	"context"
	"fmt"
	"net"
	"os/exec"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/app/apptest"
	"github.com/skep-relay/skep/app/reach/lan"
)

// /proc/net shows the main thread's namespace, so no peer may ever be given that thread.
func init() { runtime.LockOSThread() }

// ip runs commands of ip(8) in the namespace of the calling thread.
func ip(t *testing.T, commands ...string) {
	t.Helper()
	require.NoError(t, runIP(apptest.Program(t, "ip"), commands))
}

func runIP(program string, commands []string) error {
	cmd := exec.Command(program, "-batch", "-")
	cmd.Stdin = strings.NewReader(strings.Join(commands, "\n"))
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("ip: %s: %w", output, err)
	}
	return nil
}

// peer is another computer: a thread in a network namespace of its own, at the far end
// of a cable.
type peer struct {
	t    *testing.T
	work chan func()
}

// plug gives the test's namespace an interface that leads to a new peer, and both an address.
func plug(t *testing.T, link, ours, theirs string) *peer {
	p := &peer{t, make(chan func())}
	go func() {
		runtime.LockOSThread() // for good, so that the thread ends with the goroutine
		for work := range p.work {
			work()
		}
	}()
	t.Cleanup(func() { close(p.work) })
	var thread int
	require.NoError(t, p.do(func() error {
		thread = syscall.Gettid()
		return syscall.Unshare(syscall.CLONE_NEWNET)
	}))
	ip(t, fmt.Sprintf("link add %s type veth peer name eth0 netns %d", link, thread), "address add "+ours+" dev "+link,
		"link set "+link+" up")
	p.ip("address add "+theirs+" dev eth0", "link set eth0 up")
	awaitCarrier(t, link)
	return p
}

func awaitCarrier(t *testing.T, name string) {
	eventually(t, func() bool {
		link, err := net.InterfaceByName(name)
		if err != nil {
			return false
		}
		return link.Flags&net.FlagRunning != 0
	})
}

// do runs work on the peer. The sockets that it opens stay the peer's.
func (p *peer) do(work func() error) error {
	done := make(chan error)
	p.work <- func() { done <- work() }
	return <-done
}

func (p *peer) ip(commands ...string) {
	p.t.Helper()
	program := apptest.Program(p.t, "ip")
	require.NoError(p.t, p.do(func() error { return runIP(program, commands) }))
}

func (p *peer) dial(ctx context.Context, network, address string) (conn net.Conn, err error) {
	err = p.do(func() (err error) {
		conn, err = lan.DialContext(ctx, network, address)
		return err
	})
	return conn, err
}

// reaches reports whether the peer can connect to an address.
func (p *peer) reaches(host string, port uint16) bool {
	conn, err := p.dial(p.t.Context(), "tcp", fmt.Sprintf("%s:%d", host, port))
	if err != nil {
		return false
	}
	return conn.Close() == nil
}
