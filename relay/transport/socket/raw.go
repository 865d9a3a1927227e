package socket

import (
	"context"
	"net/http"
	"time"

	"github.com/coder/websocket"

	"github.com/skep-relay/skep/relay/transport/gate"
)

// RawConn is a socket with a protocol of its own, such as a huddle's. It counts against
// the same limits as the relay's sockets, and is closed with them.
type RawConn struct {
	*websocket.Conn
	Visit *gate.Visit

	server        *Server
	authenticated bool
}

// AcceptRaw is Accept for a socket that serve runs. The socket is closed when serve
// returns, which it must do once reading fails.
func (s *Server) AcceptRaw(
	w http.ResponseWriter, r *http.Request, visit *gate.Visit, serve func(*RawConn),
) (err error) {
	if err := s.letIn(r.Context(), visit); err != nil {
		return err
	}

	ws := &RawConn{Visit: visit, server: s}
	if ws.Conn, err = websocket.Accept(w, r, originChecked); err != nil {
		ws.release()
		return nil //nolint:nilerr // Accept has answered the request
	}

	s.track(ws, visit)
	go func() {
		defer ws.release()
		defer ws.CloseNow()
		serve(ws)
	}()

	return nil
}

// Authenticated stops counting the socket as unauthenticated. Only serve's goroutine may call it.
func (s *RawConn) Authenticated() {
	if !s.authenticated {
		s.authenticated = true
		s.server.stopWaiting(s.Visit)
	}
}

// Restarting reports whether the relay is closing its sockets.
func (s *RawConn) Restarting() bool { return s.server.Closed() }

// Heartbeat pings the peer until ctx ends or two beats pass with no answer.
func (s *RawConn) Heartbeat(ctx context.Context) {
	every := s.server.PingEvery
	for answered := true; answered; {
		select {
		case <-ctx.Done():
			return
		case <-time.After(every):
		}

		timeout, cancel := context.WithTimeout(ctx, 2*every)
		answered = s.Ping(timeout) == nil
		cancel()
	}
}

func (s *RawConn) restart() {
	go func() { _ = s.Close(websocket.StatusServiceRestart, ErrRestarting.Text) }()
}

func (s *RawConn) drop() { go s.CloseNow() }

func (s *RawConn) release() {
	s.Authenticated()
	s.server.forget(s)
}
