package socket

import (
	"context"
	"net/http"
	"time"

	"github.com/coder/websocket"

	"github.com/skep-relay/skep/relay/transport/gate"
)

// Side is a socket with a protocol of its own, such as a huddle's. It counts against
// the same limits as the relay's sockets, and is closed with them.
type Side struct {
	*websocket.Conn
	Visit *gate.Visit

	server  *Server
	settled bool
}

// AcceptSide is Accept for a socket that serve runs. The socket is closed when serve
// returns, which it must do once reading fails.
func (s *Server) AcceptSide(w http.ResponseWriter, r *http.Request, visit *gate.Visit, serve func(*Side)) (err error) {
	if err := s.letIn(r.Context(), visit); err != nil {
		return err
	}

	side := &Side{Visit: visit, server: s}
	if side.Conn, err = websocket.Accept(w, r, originChecked); err != nil {
		side.release()
		return nil //nolint:nilerr // Accept has answered the request
	}

	s.track(side, visit)
	go func() {
		defer side.release()
		defer side.CloseNow()
		serve(side)
	}()

	return nil
}

// Authenticated stops counting the socket as unauthenticated. Only serve's goroutine may call it.
func (s *Side) Authenticated() {
	if !s.settled {
		s.settled = true
		s.server.settled(s.Visit)
	}
}

// Restarting reports whether the relay is closing its sockets.
func (s *Side) Restarting() bool { return s.server.Closed() }

// Heartbeat pings the peer until ctx ends or two beats pass with no answer.
func (s *Side) Heartbeat(ctx context.Context) {
	every := s.server.PingEvery
	for answered := true; answered; {
		select {
		case <-ctx.Done():
			return
		case <-time.After(every):
		}

		patience, cancel := context.WithTimeout(ctx, 2*every)
		answered = s.Ping(patience) == nil
		cancel()
	}
}

func (s *Side) restart() {
	go func() { _ = s.Close(websocket.StatusServiceRestart, ErrRestarting.Text) }()
}

func (s *Side) drop() { go s.CloseNow() }

func (s *Side) release() {
	s.Authenticated()
	s.server.forget(s)
}
