package socket

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"runtime/debug"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/coder/websocket"
	"github.com/jonboulle/clockwork"

	"github.com/skep-relay/skep/relay/base/auth"
	"github.com/skep-relay/skep/relay/base/stack"
	"github.com/skep-relay/skep/relay/core/hub"
	"github.com/skep-relay/skep/relay/core/ingest"
	"github.com/skep-relay/skep/relay/feature/member"
	"github.com/skep-relay/skep/relay/protocol"
	"github.com/skep-relay/skep/relay/transport/gate"
)

// closeGrace is how long a peer has to take its last messages and the Close frame.
const closeGrace = 2 * time.Second

// conn is one socket. It is the hub's Client.
type conn struct {
	server    *Server
	visit     *gate.Visit
	cancel    context.CancelFunc
	out       outbox
	heartbeat *time.Timer
	writes    *ingest.Queue
	refused   atomic.Bool // an AUTH has failed
	expelled  atomic.Bool

	// The rest belongs to the goroutine that reads.
	challenge string
	deadline  clockwork.Timer // for authenticating
	attempts  int
	proven    auth.Identity // a key that was proved, but not admitted
	session   *hub.Session  // nil until authenticated
}

// serve reads frames until the socket ends. They are handled one at a time and in
// order, except that events are committed while reading goes on.
func (c *conn) serve(ctx context.Context) {
	c.heartbeat = time.AfterFunc(math.MaxInt64, func() { c.beat(ctx) })
	c.heartbeat.Reset(c.server.PingEvery) // only now that beat can find its timer
	opened := c.server.Env.Clock.Now()
	c.greet()
	defer func() {
		c.heartbeat.Stop()
		c.deadline.Stop()
		c.writes.Wait()
		if c.session != nil {
			c.visit.Left(c.session.Pass().Key, opened)
			c.session.Leave()
		}

		c.out.close(gone, closeGrace)
		c.out.wait()
	}()

	for {
		data, err := c.read()
		if errors.Is(err, websocket.ErrMessageTooBig) {
			c.visit.Report(new(protocol.Refusal).Because(protocol.CauseQuota,
				"It sent a message larger than max-frame-bytes, and was closed."))
		}
		if err != nil {
			return
		}

		switch {
		case c.expelled.Load() || c.out.closing(): // read on, for the peer's Close frame
		case bytes.HasPrefix(data, []byte(`["EVENT"`)):
			c.attempt(ctx, data)
		default: // it may reach the database, and an idle socket would keep that deep a stack
			var worker sync.WaitGroup
			worker.Go(func() {
				stack.Grow()
				c.attempt(ctx, data)
			})
			worker.Wait()
		}
	}
}

// attempt handles a frame. A panic ends this socket and no other.
func (c *conn) attempt(ctx context.Context, data []byte) {
	defer func() {
		if cause := recover(); cause != nil {
			c.hangUp(c.visit.Report(fmt.Errorf("panic in a socket: %v\n%s", cause, debug.Stack())))
		}
	}()
	c.handle(ctx, data)
}

// beat pings the peer and drops it if two beats pass with no answer. Ping has a
// goroutine only while it waits, so an idle socket costs just its reader.
func (c *conn) beat(ctx context.Context) {
	every := c.server.PingEvery
	timeout, cancel := context.WithTimeout(ctx, 2*every)
	defer cancel()

	if c.out.ws.Ping(timeout) != nil {
		_ = c.out.wire.Close()
		return
	}

	c.heartbeat.Reset(every)
}

func (c *conn) send(message []byte) { c.out.push(frame{body: message}) }

// Deliver implements hub.Client.
func (c *conn) Deliver(head, raw []byte) { c.out.push(frame{head, raw}) }

// Unsubscribed implements hub.Client.
func (c *conn) Unsubscribed(subscription, text string) { c.send(protocol.Closed(subscription, text)) }

// Expel implements hub.Client. It lets the socket's own writes be answered first,
// since one of them may be the request to leave.
func (c *conn) Expel(reason error, cause string) {
	if !c.expelled.Swap(true) {
		go func() {
			c.writes.Wait()
			c.dismiss(reason, cause)
		}()
	}
}

// dismiss says why the socket ends, and ends it. Buzz's clients learn of a ban from an OK.
func (c *conn) dismiss(reason error, cause string) {
	refusal := c.visit.Report(reason)
	if errors.Is(refusal, member.ErrBanned) {
		c.send(protocol.OK(cmp.Or(cause, strings.Repeat("0", 64)), false, refusal.Text))
	} else {
		c.send(protocol.Notice(refusal.Text))
	}
	c.hangUp(refusal)
}

func (c *conn) hangUp(refusal *protocol.Refusal) {
	code := websocket.StatusPolicyViolation
	if refusal == gate.ErrInternal {
		code = websocket.StatusInternalError
	}
	c.out.close(closeFrame{code, refusal.Text}, closeGrace)
}

func (c *conn) restart() {
	c.out.close(closeFrame{websocket.StatusServiceRestart, ErrRestarting.Text}, closeGrace)
}

func (c *conn) tooSlow() {
	c.visit.Report(new(protocol.Refusal).Because(protocol.CauseSlowReader,
		"It fell %d MiB behind, and was closed so that it catches up.", MaxBacklog>>20))
}

// Host implements hub.Client.
func (c *conn) Host() string { return c.visit.Site.Host }
