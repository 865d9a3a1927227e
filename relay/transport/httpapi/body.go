package httpapi

import (
	"errors"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/skep-relay/skep/relay/protocol"
)

const (
	// MaxArrivingBytes bounds the JSON bodies that have begun to arrive, all together.
	MaxArrivingBytes = 64 << 20
	// requestWeight is about what a request holds before its body does.
	requestWeight = 32 << 10
	// lingering is how long the rest of a body may take once its request has been answered.
	lingering = 2 * time.Second
)

// body reads a body of up to protocol.MaxBodyBytes. An empty one is not nil.
func (c *call) body() ([]byte, error) {
	place := c.arriving.Enter(requestWeight, func() { readBy(c.w, 0) })
	defer place.Leave()

	body, err := place.ReadAll(http.MaxBytesReader(c.w, c.r.Body, protocol.MaxBodyBytes))
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return nil, protocol.Refuse(http.StatusRequestEntityTooLarge, "request body too large (max %d bytes)",
			protocol.MaxBodyBytes)
	} else if err != nil {
		c.w.Header().Set("Connection", "close")
		return nil, protocol.Refuse(http.StatusBadRequest, "the request body did not arrive whole")
	}

	return body, nil
}

// timeBodies gives every body a deadline, which a route may move and the body's end
// lifts. Even a body that no route reads needs one: net/http waits for it before it replies.
func timeBodies(next http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if r.ContentLength == 0 {
			next(w, r)
			return
		}

		readBy(w, patience)
		body, watched := &watchedBody{ReadCloser: r.Body}, *r
		watched.Body = body
		next(w, &watched)
		if !body.ended {
			readBy(w, lingering)
			if r.Close {
				closeGently(w)
			}
		}
	}
}

// closeGently has net/http give the client a moment to read the reply, since closing on an
// unread body resets the connection. For a client that itself asked to close, as nginx does,
// net/http does so only once a MaxBytesReader has overflowed.
func closeGently(w http.ResponseWriter) {
	_, _ = io.ReadAll(http.MaxBytesReader(w, io.NopCloser(strings.NewReader("x")), 0))
}

func readBy(w http.ResponseWriter, wait time.Duration) {
	_ = http.NewResponseController(w).SetReadDeadline(time.Now().Add(wait)) // not every ResponseWriter has deadlines
}

type watchedBody struct {
	io.ReadCloser
	ended bool
}

func (b *watchedBody) Read(p []byte) (int, error) {
	n, err := b.ReadCloser.Read(p)
	b.ended = errors.Is(err, io.EOF)
	return n, err
}
