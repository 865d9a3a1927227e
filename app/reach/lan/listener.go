package lan

import (
	"net"
	"net/netip"
	"sync"
	"sync/atomic"
)

// listener accepts at one address, and keeps its connections so that sharing can end
// them: an http.Server loses sight of those that become WebSockets.
type listener struct {
	*net.TCPListener
	conns   sync.Map    // of *conn
	closed  atomic.Bool // by its server, or by hangUp
	reached atomic.Bool // by another computer
}

func listen(address netip.AddrPort) (*listener, error) {
	l, err := net.ListenTCP("tcp4", net.TCPAddrFromAddrPort(address))
	return &listener{TCPListener: l}, err
}

func (l *listener) Accept() (net.Conn, error) {
	tcp, err := l.AcceptTCP()
	if err != nil {
		return nil, err
	}

	c := &conn{tcp, l}
	l.conns.Store(c, nil)
	if l.closed.Load() { // hangUp may have missed it.
		_ = c.Close()
		return nil, net.ErrClosed
	}
	if !tcp.RemoteAddr().(*net.TCPAddr).IP.Equal(tcp.LocalAddr().(*net.TCPAddr).IP) {
		l.reached.Store(true)
	}
	return c, nil
}

func (l *listener) Close() error {
	l.closed.Store(true)
	return l.TCPListener.Close()
}

// hangUp closes the listener and all that came through it.
func (l *listener) hangUp() {
	_ = l.Close()
	for c := range l.conns.Range {
		_ = c.(*conn).Close()
	}
}

type conn struct {
	*net.TCPConn
	from *listener
}

func (c *conn) Close() error {
	c.from.conns.Delete(c)
	return c.TCPConn.Close()
}
