package socket

import (
	"context"

	"github.com/coder/websocket"

	"github.com/skep-relay/skep/relay/base/admission"
	"github.com/skep-relay/skep/relay/base/settings"
)

// Limits on one address or one socket do not bound what many hold together. Past either
// of these, the socket that has waited longest is dropped.
const (
	// MaxStrangers is how many sockets may be unauthenticated, so that they leave room for members.
	MaxStrangers = 2048
	// MaxArrivingBytes bounds the messages that have begun to arrive.
	MaxArrivingBytes = 64 << 20
)

// openLobbies is for the first socket. The caller holds s.mu.
func (s *Server) openLobbies() {
	s.strangers = admission.NewLobby(MaxStrangers)
	s.arriving = admission.NewLobby(max(MaxArrivingBytes, settings.MaxFrameBytes.Get(s.Env.Settings.Load())))
}

// read returns the next message, once there is room for its answer: a peer that takes
// no answers gets no more of them.
func (c *conn) read() ([]byte, error) {
	_, message, err := c.out.ws.Reader(context.Background())
	if err != nil {
		return nil, err
	}

	place := c.server.arriving.Enter(0, c.drop)
	defer place.Leave()

	data, err := place.ReadAll(message)
	if err == nil {
		c.out.awaitRoom()
	}
	return data, err
}

func (c *conn) drop() { c.out.close(closeFrame{code: websocket.StatusTryAgainLater}, 0) }
