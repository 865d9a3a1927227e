package server

import (
	"errors"
	"fmt"
	"net"
	"net/netip"
	"strconv"
	"syscall"

	"github.com/skep-relay/skep/app/problem"
)

// errAddrInUseWindows is what Windows returns in place of EADDRINUSE.
const errAddrInUseWindows = syscall.Errno(10048)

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

	first, err := net.Listen("tcp", net.JoinHostPort(host, port))
	if err != nil {
		return nil, listenProblem(setting, address, err)
	}
	if !both {
		return []net.Listener{first}, nil
	}

	second, err := net.Listen("tcp", net.JoinHostPort("::1", strconv.Itoa(int(AddrOf(first).Port()))))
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

// AddrOf returns the address that a TCP listener is bound to.
func AddrOf(l net.Listener) netip.AddrPort {
	addr := l.Addr().(*net.TCPAddr).AddrPort()
	return netip.AddrPortFrom(addr.Addr().Unmap(), addr.Port())
}

func inUse(err error) bool {
	return errors.Is(err, syscall.EADDRINUSE) || errors.Is(err, errAddrInUseWindows)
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
