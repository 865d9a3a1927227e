package server

import (
	"errors"
	"fmt"
	"net"
	"net/netip"
	"runtime"
	"strconv"
	"syscall"
	"time"

	"github.com/skep-relay/skep/app/problem"
)

// What Windows returns in place of EADDRINUSE: the second, if the port's holder shares it with nobody.
const windowsInUse, windowsReserved = syscall.Errno(10048), syscall.Errno(10013)

// answerWait is how long a program on this computer has to accept a connection. Windows takes
// longer than that to say that there is none.
const answerWait = 250 * time.Millisecond

// Listen binds address, which came from the named setting. For localhost it
// binds both loopback addresses, since clients resolve the name to either.
func Listen(setting, address string) ([]net.Listener, error) {
	host, port, err := net.SplitHostPort(address)
	if err != nil {
		return nil, err
	}

	both := host == "localhost"
	if both {
		host = "127.0.0.1"
	}

	first, err := ListenExclusive(net.JoinHostPort(host, port))
	if err != nil {
		return nil, listenProblem(setting, address, err)
	}
	if !both {
		return []net.Listener{first}, nil
	}

	second, err := ListenExclusive(net.JoinHostPort("::1", strconv.Itoa(int(AddrOf(first).Port()))))
	switch {
	case err == nil:
		return []net.Listener{first, second}, nil
	case inUse(err):
		// Some of the relay's clients would reach the other program.
		_ = first.Close()
		return nil, listenProblem(setting, address, err)
	}
	return []net.Listener{first}, nil // This computer has no IPv6.
}

// ListenExclusive binds a TCP address at which no other program answers. Linux sees to that itself.
// macOS and Windows let one program have a port on a wildcard address and another on a
// specific one, which then takes the first one's callers.
func ListenExclusive(address string) (net.Listener, error) {
	l, err := net.Listen("tcp", address)
	if err != nil {
		return nil, err
	}
	if runtime.GOOS == "linux" {
		return l, nil
	}

	// The address has proved to be this computer's, so asking there calls no other.
	own := l.Addr()
	if err := l.Close(); err != nil {
		return nil, err
	}

	if other, err := net.DialTimeout("tcp", own.String(), answerWait); err == nil {
		_ = other.Close()
		return nil, &net.OpError{Op: "listen", Net: "tcp", Addr: own, Err: syscall.EADDRINUSE}
	}
	return net.Listen("tcp", own.String())
}

// AddrOf returns the address that a TCP listener is bound to.
func AddrOf(l net.Listener) netip.AddrPort {
	addr := l.Addr().(*net.TCPAddr).AddrPort()
	return netip.AddrPortFrom(addr.Addr().Unmap(), addr.Port())
}

func inUse(err error) bool {
	return errors.Is(err, syscall.EADDRINUSE) || errors.Is(err, windowsInUse) || errors.Is(err, windowsReserved)
}

func listenProblem(setting, address string, err error) error {
	fix := fmt.Sprintf("pick another address with the setting %q (--%s PORT).", setting, setting)
	if inUse(err) {
		return &problem.Error{
			Kind:    problem.PortTaken,
			Message: fmt.Sprintf("Another program is listening on %s.", address),
			Fix:     "Stop that program, or " + fix,
		}
	}

	return &problem.Error{
		Kind:    problem.Other,
		Message: fmt.Sprintf("Skep cannot listen on %s: %v.", address, errors.Unwrap(err)),
		Fix:     "Check the address, or " + fix,
	}
}
