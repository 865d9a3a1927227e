package tailscale

import (
	"context"
	"crypto/tls"
	"net"

	"tailscale.com/ipn"
)

// listen returns the node's port 443, below TLS.
func (n *node) listen(ctx context.Context) (net.Listener, error) {
	// Up also takes back the Funnel that an earlier run may have asked for.
	if _, err := n.server.Up(ctx); err != nil {
		return nil, err
	}
	if n.TailnetOnly {
		return n.server.Listen("tcp", ":443")
	}

	// ListenFunnel waits for as long as the node is signed out, and takes no context.
	defer context.AfterFunc(ctx, func() { _ = n.server.Close() })()

	l, err := n.server.ListenFunnel("tcp", ":443")
	if err != nil {
		return nil, err
	}

	return funnelListener{l}, nil
}

// funnelListener takes tsnet's TLS off each connection before it has begun, and gives one that
// came through Funnel the address of its real client.
type funnelListener struct{ net.Listener }

func (l funnelListener) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	if err != nil {
		return nil, err
	}

	conn = conn.(*tls.Conn).NetConn()
	if funnel, ok := conn.(*ipn.FunnelConn); ok {
		return funnelConn{funnel}, nil
	}

	return conn, nil
}

type funnelConn struct{ *ipn.FunnelConn }

// RemoteAddr is never loopback, whatever Funnel says: the relay trusts this computer more.
func (c funnelConn) RemoteAddr() net.Addr {
	if c.Src.Addr().Unmap().IsLoopback() {
		return c.Conn.RemoteAddr()
	}

	return net.TCPAddrFromAddrPort(c.Src)
}
