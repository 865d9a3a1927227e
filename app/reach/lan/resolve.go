package lan

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"strings"
	"time"

	"github.com/pion/mdns/v2"
	"golang.org/x/net/ipv4"
)

const (
	// askEvery is how often a question is repeated, since Wi-Fi loses multicast.
	askEvery = 250 * time.Millisecond
	// resolveTimeout is how long a name gets to answer.
	resolveTimeout = 3 * time.Second
)

// DialContext is net.Dialer's, but finds a .local name by mDNS also on a system
// that cannot. It keeps no answer, so it follows a host whose address changes.
func DialContext(ctx context.Context, network, address string) (net.Conn, error) {
	var dialer net.Dialer
	host, port, _ := net.SplitHostPort(address)
	name := strings.TrimSuffix(strings.ToLower(host), ".")
	if !strings.HasSuffix(name, ".local") {
		return dialer.DialContext(ctx, network, address)
	}

	if ip, err := resolve(ctx, name, resolveTimeout, nil); err == nil {
		return dialer.DialContext(ctx, network, net.JoinHostPort(ip.String(), port))
	}

	// Some offices and clusters keep .local in their own DNS.
	conn, err := dialer.DialContext(ctx, network, address)
	if _, unknown := errors.AsType[*net.DNSError](err); unknown && ctx.Err() == nil {
		return nil, fmt.Errorf("nobody on this network answers to %s: "+
			"check that its computer is awake, shares the relay and is on the same network", name)
	}
	return conn, err
}

// resolve asks who has a .local name, on the given interfaces or with nil on all.
func resolve(ctx context.Context, name string, timeout time.Duration, on []net.Interface) (netip.Addr, error) {
	conn, err := openMDNS(on, mdns.WithQueryInterval(askEvery))
	if err != nil {
		return netip.Addr{}, err
	}
	defer conn.Close()

	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	_, ip, err := conn.QueryAddr(ctx, name)
	return ip, err
}

// openMDNS joins mDNS over IPv4, beside any responder that the system runs.
func openMDNS(on []net.Interface, options ...mdns.ServerOption) (*mdns.Conn, error) {
	socket, err := net.ListenPacket("udp4", mdns.DefaultAddressIPv4)
	if err != nil {
		return nil, err
	}

	conn, err := mdns.NewServer(ipv4.NewPacketConn(socket), nil, append(options, mdns.WithInterfaces(on...))...)
	if err != nil {
		_ = socket.Close()
	}
	return conn, err
}
