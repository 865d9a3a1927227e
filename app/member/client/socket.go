package client

import (
	"context"
	"errors"
	"net/http"

	"github.com/coder/websocket"
	"github.com/tidwall/gjson"

	"github.com/skep-relay/skep/relay/base/auth"
	"github.com/skep-relay/skep/relay/protocol"
)

// frame is a message from the relay, as a JSON array.
type frame struct{ gjson.Result }

// is reports whether the frame is of a type, and about a subscription or an event.
func (f frame) is(kind, id string) bool { return f.Get("0").Str == kind && f.Get("1").Str == id }

// socket is an authenticated WebSocket. If nobody takes its frames it stops reading, and
// the relay hangs up in time; so it never holds more than its buffer.
type socket struct {
	ws     *websocket.Conn
	frames chan frame // closed by the reader
	stop   func()     // ends the reader, and waits for it
}

var errHungUp = errors.New("the connection to the relay was lost")

const (
	bufferedFrames = 64
	// maxFrameBytes leaves room for an event that came in a body, and was encoded anew.
	maxFrameBytes = 8 * protocol.MaxBodyBytes
)

// dial opens a socket. It outlives ctx.
func (c *Client) dial(ctx context.Context) (*socket, error) {
	options := &websocket.DialOptions{HTTPClient: c.http}
	ws, resp, err := websocket.Dial(ctx, c.Relay.WS(), options) //nolint:bodyclose // the library owns it
	if resp != nil && resp.StatusCode >= http.StatusBadRequest {
		return nil, refusalIn(resp)
	}
	if err != nil {
		return nil, c.unreachable(err)
	}

	ws.SetReadLimit(maxFrameBytes)
	reading, cancel := context.WithCancel(context.WithoutCancel(ctx))
	s := &socket{ws: ws, frames: make(chan frame, bufferedFrames)}
	s.stop = func() {
		cancel()
		_ = ws.CloseNow()
		for range s.frames { //nolint:revive // it ends when the reader has
		}
	}

	go s.read(reading)
	if err := c.authenticate(ctx, s); err != nil {
		s.stop()
		return nil, err
	}
	return s, nil
}

func (s *socket) read(ctx context.Context) {
	defer close(s.frames)
	for {
		_, data, err := s.ws.Read(ctx)
		if err != nil {
			return
		}
		s.frames <- frame{gjson.ParseBytes(data)}
	}
}

func (c *Client) authenticate(ctx context.Context, s *socket) error {
	challenge, err := s.await(ctx, func(f frame) bool { return f.Get("0").Str == "AUTH" })
	if err != nil {
		return err
	}

	answer := auth.Answer(challenge.Get("1").Str, c.Relay.WS())
	if c.Tag != nil {
		answer.Tags = append(answer.Tags, c.Tag)
	}

	e := c.sign(answer)
	if err := s.send(ctx, "AUTH", e); err != nil {
		return err
	}

	ok, err := s.await(ctx, func(f frame) bool { return f.is("OK", e.ID) })
	if err != nil {
		return err
	}
	if !ok.Get("2").Bool() {
		return refusedOnSocket(ok.Get("3").Str)
	}
	return nil
}

func (s *socket) send(ctx context.Context, items ...any) error {
	ctx, cancel := context.WithTimeout(ctx, answerTimeout)
	defer cancel()
	if s.ws.Write(ctx, websocket.MessageText, []byte(protocol.JSON(items))) != nil {
		return errHungUp
	}
	return nil
}

// await returns the first frame that fits, and drops those before it.
func (s *socket) await(ctx context.Context, fits func(frame) bool) (frame, error) {
	ctx, cancel := context.WithTimeout(ctx, answerTimeout)
	defer cancel()
	for {
		select {
		case f, open := <-s.frames:
			if !open {
				return frame{}, errHungUp
			}
			if fits(f) {
				return f, nil
			}
		case <-ctx.Done():
			return frame{}, errHungUp
		}
	}
}
