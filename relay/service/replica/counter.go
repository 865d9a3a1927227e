package replica

import (
	"context"
	"sync/atomic"
	"time"
)

// readTimeout is how long the database may be silent before requests are refused and
// the sockets are closed.
const readTimeout = 5 * time.Second

// counter reads the number of the latest commit. Every request needs it, even a
// stranger's, so requests share their readings: however many there are, they keep one
// connection busy, and the reading that decides whether the sockets stay open has the other.
type counter struct {
	read  func(context.Context) (int64, error)
	begun atomic.Int64 // counts the shared readings
	last  chan reading // holds the latest of them, except while the next is being made
}

type reading struct {
	place  int64 // among the shared ones
	latest int64
	err    error
}

func newCounter(read func(context.Context) (int64, error)) *counter {
	c := &counter{read: read, last: make(chan reading, 1)}
	c.last <- reading{}
	return c
}

// readNow waits for no other reading.
func (c *counter) readNow(ctx context.Context) (int64, error) {
	ctx, cancel := context.WithTimeout(ctx, readTimeout)
	defer cancel()
	return c.read(ctx)
}

// shared returns the outcome of a reading that began after the call.
func (c *counter) shared(ctx context.Context) (int64, error) {
	asked := c.begun.Load()
	select {
	case <-ctx.Done():
		return 0, ctx.Err()
	case l := <-c.last:
		defer func() { c.last <- l }()
		if l.place <= asked {
			l.place = c.begun.Add(1)
			l.latest, l.err = c.readNow(context.WithoutCancel(ctx)) // others rely on it
		}
		return l.latest, l.err
	}
}
