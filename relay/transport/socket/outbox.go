package socket

import (
	"bytes"
	"cmp"
	"context"
	"sync"
	"time"

	"github.com/coder/websocket"
)

const (
	// MaxBacklog is how many bytes may wait for a reader. One that falls further
	// behind is closed, so that it reconnects and catches up; nothing is skipped.
	MaxBacklog = 8 << 20
	// historyBacklog is where history and answers pause, to leave the rest to live events.
	historyBacklog = 256 << 10
	burstBytes     = 64 << 10
	// frameWeight is about what a queued frame costs besides its bytes.
	frameWeight = 48
)

// frame is a whole message in body, or an EVENT message in head and body.
type frame struct{ head, body []byte }

func (f frame) weight() int { return len(f.head) + len(f.body) + frameWeight }

// closeFrame is how a socket is to be closed.
type closeFrame struct {
	code   websocket.StatusCode
	reason string
}

// outbox sends a socket's messages in order. Any goroutine may add to it without
// waiting; it has a goroutine of its own only while there is something to send.
type outbox struct {
	ws       *websocket.Conn
	wire     wire
	overflow func() // called once, with no lock held
	sender   sync.WaitGroup

	mu         sync.Mutex // guards what follows
	drained    sync.Cond  // signalled when the backlog shrinks or the socket ends
	queue      []frame
	backlog    int // of the queue and of what is being sent
	sending    bool
	closeFrame *closeFrame // once set, nothing more is queued
	cutOff     *time.Timer
}

func (o *outbox) init(ws *websocket.Conn, overflow func()) {
	o.ws, o.overflow, o.drained.L = ws, overflow, &o.mu
}

func (o *outbox) push(f frame) {
	o.mu.Lock()
	full := o.closeFrame == nil && o.backlog+f.weight() > MaxBacklog
	if full {
		o.queue = nil
		o.closeLocked(closeFrame{websocket.StatusTryAgainLater, "slow reader: reconnect to catch up"}, writeTimeout)
	} else if o.closeFrame == nil {
		o.queue, o.backlog = append(o.queue, f), o.backlog+f.weight()
		o.wake()
	}
	o.mu.Unlock()
	if full {
		o.overflow()
	}
}

// pushWhenRoom is push for history, which can wait for its reader.
func (o *outbox) pushWhenRoom(f frame) error {
	o.awaitRoom()
	if o.closing() {
		return context.Canceled
	}
	o.push(f)
	return nil
}

func (o *outbox) awaitRoom() {
	o.mu.Lock()
	defer o.mu.Unlock()
	for o.backlog > historyBacklog && o.closeFrame == nil {
		o.drained.Wait()
	}
}

func (o *outbox) closing() bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.closeFrame != nil
}

// close sends what is queued and then a Close frame, and drops the connection if
// that takes longer than grace. The first closeFrame stands.
func (o *outbox) close(f closeFrame, grace time.Duration) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.closeLocked(f, grace)
}

func (o *outbox) closeLocked(f closeFrame, grace time.Duration) {
	if o.closeFrame != nil {
		o.cutOff.Reset(grace)
		return
	}

	o.closeFrame = &f
	o.cutOff = time.AfterFunc(grace, func() { _ = o.wire.Close() })
	o.drained.Broadcast()
	o.wake()
}

// wait returns once the socket is closed, and the outbox at rest.
func (o *outbox) wait() {
	o.sender.Wait()
	o.cutOff.Stop()
}

func (o *outbox) wake() {
	if !o.sending {
		o.sending = true
		o.sender.Go(o.send)
	}
}

func (o *outbox) send() {
	for {
		o.mu.Lock()
		frames, closeFrame := o.queue, o.closeFrame
		o.queue, o.sending = nil, len(frames) > 0 || closeFrame != nil
		o.mu.Unlock()
		switch {
		case len(frames) > 0:
			if o.sendAll(frames) != nil {
				o.close(gone, 0)
			}
		case closeFrame != nil:
			_ = o.ws.Close(closeFrame.code, closeFrame.reason) // a peer that is gone needs no closeFrame
			return
		default:
			return
		}
	}
}

// gone is the closeFrame to a peer that is no longer there.
var gone = closeFrame{code: websocket.StatusGoingAway}

// sendAll sends frames in bursts of one system call each.
func (o *outbox) sendAll(frames []frame) error {
	message := buffers.Get().(*bytes.Buffer)
	defer buffers.Put(message)

	for len(frames) > 0 {
		var err error
		sent := 0
		o.wire.gather()
		for len(frames) > 0 && sent < burstBytes {
			if err = o.write(frames[0], message); err != nil {
				break
			}
			sent += frames[0].weight()
			frames = frames[1:]
		}

		if err = cmp.Or(o.wire.flush(), err); err != nil {
			return err
		}

		o.mu.Lock()
		o.backlog -= sent
		o.drained.Broadcast()
		o.mu.Unlock()
	}

	return nil
}

func (o *outbox) write(f frame, scratch *bytes.Buffer) error {
	defer scratch.Reset()

	if f.head != nil {
		scratch.Write(f.head)
		scratch.Write(f.body)
		scratch.WriteByte(']')
		f.body = scratch.Bytes()
	}

	return o.ws.Write(context.Background(), websocket.MessageText, f.body) // the wire has the deadline
}
