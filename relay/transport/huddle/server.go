package huddle

import (
	"context"
	"sync"

	"github.com/skep-relay/skep/relay/base/community"
	"github.com/skep-relay/skep/relay/core/env"
	"github.com/skep-relay/skep/relay/core/hub"
	"github.com/skep-relay/skep/relay/core/ingest"
	"github.com/skep-relay/skep/relay/transport/socket"
)

// Server holds the rooms that have someone in them.
type Server struct {
	env      *env.Env
	hub      *hub.Hub
	pipeline *ingest.Pipeline

	mu    sync.Mutex // guards rooms, and is taken before a room's own
	rooms map[roomID]*room
}

type roomID struct {
	community community.ID
	channel   string
}

// NewServer returns a server with no rooms.
func NewServer(e *env.Env, h *hub.Hub, pipeline *ingest.Pipeline) *Server {
	return &Server{env: e, hub: h, pipeline: pipeline, rooms: map[roomID]*room{}}
}

// Serve runs a socket that asks for a channel's huddle, until it should be closed.
func (s *Server) Serve(ws *socket.RawConn, channel string) {
	c := &conn{server: s, ws: ws, id: roomID{ws.Visit.Site.ID, channel}, changed: make(chan struct{}, 1)}
	c.ctx, c.stop = context.WithCancelCause(context.Background())
	c.serve()
}

func (s *Server) join(id roomID, key, member string, version int, evict func(error)) (*room, *participant, error) {
	s.mu.Lock()
	defer s.mu.Unlock()

	r := s.rooms[id]
	if r == nil {
		r = &room{version: version}
		s.rooms[id] = r
	}

	p, err := r.join(key, member, version, evict)
	return r, p, err
}

// leave removes a participant, and reports whether it was the last.
func (s *Server) leave(id roomID, p *participant) (last bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	last = s.rooms[id].leave(p)
	if last {
		delete(s.rooms, id)
	}
	return last
}

func (s *Server) occupied(id roomID) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.rooms[id] != nil
}
