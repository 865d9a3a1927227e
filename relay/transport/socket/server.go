// Package socket is the relay's WebSocket transport: it decodes frames, calls the
// gates, the pipeline and the read path, and encodes what they answer.
package socket

import (
	"context"
	"net/http"
	"sync"
	"time"

	"github.com/coder/websocket"

	"github.com/skep-relay/skep/relay/base/admission"
	"github.com/skep-relay/skep/relay/base/settings"
	"github.com/skep-relay/skep/relay/core/env"
	"github.com/skep-relay/skep/relay/core/hub"
	"github.com/skep-relay/skep/relay/core/ingest"
	"github.com/skep-relay/skep/relay/core/query"
	"github.com/skep-relay/skep/relay/protocol"
	"github.com/skep-relay/skep/relay/transport/gate"
)

// ErrRestarting refuses a socket once shutdown has begun.
var ErrRestarting = protocol.Refuse(http.StatusServiceUnavailable, "relay restarting")

// The gate has checked Origin by the relay's rule, which is not this library's.
var originChecked = &websocket.AcceptOptions{InsecureSkipVerify: true}

// peer is a socket of any kind. Neither way of ending it may block.
type peer interface {
	restart()
	drop()
}

// Server holds a relay's sockets. Set its exported fields before the first Accept.
type Server struct {
	Env      *env.Env
	Hub      *hub.Hub
	Pipeline *ingest.Pipeline
	Query    *query.Service
	// PingEvery is the pace of the heartbeat, in real time: it is about the network.
	PingEvery time.Duration

	running sync.WaitGroup // one for each socket that has a place

	strangers, arriving *admission.Lobby // made before the first socket runs

	mu      sync.Mutex // guards what follows
	open    int
	conns   map[peer]struct{}
	waiting map[string]int           // unauthenticated sockets, by network
	places  map[*gate.Visit]stranger // those sockets
	closed  bool
}

// Accept upgrades a request and serves its socket in the background. An error means
// that nothing has been written yet.
func (s *Server) Accept(w http.ResponseWriter, r *http.Request, visit *gate.Visit) error {
	if err := s.letIn(r.Context(), visit); err != nil {
		return err
	}

	ctx, cancel := context.WithCancel(context.Background())
	c := &conn{server: s, visit: visit, cancel: cancel, writes: s.Pipeline.NewQueue()}
	ws, err := websocket.Accept(hijacker{w, &c.out.wire}, r, originChecked)
	if err != nil {
		s.release(c)
		return nil //nolint:nilerr // Accept has answered the request
	}

	ws.SetReadLimit(int64(settings.MaxFrameBytes.Get(s.Env.Settings.Load())))
	c.out.init(ws, c.tooSlow)
	s.track(c, visit)
	go func() {
		defer s.release(c)
		c.serve(ctx)
	}()

	return nil
}

func (s *Server) letIn(ctx context.Context, visit *gate.Visit) error {
	visit.Transport = "websocket"
	if err := visit.SpendAddressQuota(ctx); err != nil {
		return err
	}
	return s.reserve(visit.Network())
}

func (s *Server) reserve(network string) error {
	s.mu.Lock()
	defer s.mu.Unlock()

	if s.closed {
		return ErrRestarting
	}

	if err := s.makeRoom(network); err != nil {
		return err
	}

	if s.conns == nil {
		s.conns = map[peer]struct{}{}
		s.waiting = map[string]int{}
		s.places = map[*gate.Visit]stranger{}
		s.openLobbies()
	}

	s.open++
	s.waiting[network]++
	s.running.Add(1)
	s.Env.Metrics.Connections.Inc()
	return nil
}

func (s *Server) track(c peer, visit *gate.Visit) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.conns[c] = struct{}{}
	s.places[visit] = stranger{peer: c, place: s.strangers.Enter(1, c.drop), since: s.Env.Clock.Now()}
	if s.closed {
		c.restart()
	}
}

// stopWaiting stops counting a socket as unauthenticated.
func (s *Server) stopWaiting(visit *gate.Visit) {
	s.mu.Lock()
	defer s.mu.Unlock()

	if own, found := s.places[visit]; found { // A failed upgrade has none.
		own.place.Leave()
		delete(s.places, visit)
	}

	network := visit.Network()
	s.waiting[network]--
	if s.waiting[network] == 0 {
		delete(s.waiting, network)
	}
}

func (s *Server) release(c *conn) {
	c.cancel()
	if c.session == nil {
		s.stopWaiting(c.visit)
	}
	s.forget(c)
}

func (s *Server) forget(c peer) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.conns, c)
	s.open--
	s.Env.Metrics.Connections.Dec()
	s.running.Done()
}

// Closed reports whether Close has been called.
func (s *Server) Closed() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.closed
}

// HangUp ends the sockets that are open with code 1012, at which clients come back.
func (s *Server) HangUp() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for c := range s.conns {
		c.restart()
	}
}

// Close is HangUp for good, and returns when the sockets' goroutines have ended.
func (s *Server) Close() {
	s.mu.Lock()
	s.closed = true
	s.mu.Unlock()
	s.HangUp()
	s.running.Wait()
}
