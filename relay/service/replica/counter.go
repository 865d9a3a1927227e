package replica

import (
	"context"
	"sync/atomic"
	"time"
)

// lookTimeout is how long the database may be silent before requests are refused and
// the sockets are closed.
const lookTimeout = 5 * time.Second

// counter reads the number of the latest commit. Every request needs it, even a
// stranger's, so requests share their looks: however many there are, they keep one
// connection busy, and the look that decides whether the sockets stay open has the other.
type counter struct {
	read  func(context.Context) (int64, error)
	begun atomic.Int64 // counts the shared looks
	last  chan look    // holds the latest of them, except while the next is being made
}

type look struct {
	place  int64 // among the shared ones
	latest int64
	err    error
}

func newCounter(read func(context.Context) (int64, error)) *counter {
	c := &counter{read: read, last: make(chan look, 1)}
	c.last <- look{}
	return c
}

// alone looks at once.
func (c *counter) alone(ctx context.Context) (int64, error) {
	ctx, cancel := context.WithTimeout(ctx, lookTimeout)
	defer cancel()
	return c.read(ctx)
}

// shared returns the outcome of a look that began after the call.
func (c *counter) shared(ctx context.Context) (int64, error) {
	asked := c.begun.Load()
	select {
	case <-ctx.Done():
		return 0, ctx.Err()
	case l := <-c.last:
		defer func() { c.last <- l }()
		if l.place <= asked {
			l.place = c.begun.Add(1)
			l.latest, l.err = c.alone(context.WithoutCancel(ctx)) // others rely on it
		}
		return l.latest, l.err
	}
}
