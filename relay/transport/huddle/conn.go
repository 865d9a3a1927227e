package huddle

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/coder/websocket"
	"github.com/jonboulle/clockwork"

	"github.com/skep-relay/skep/relay/base/auth"
	"github.com/skep-relay/skep/relay/core/hub"
	"github.com/skep-relay/skep/relay/core/ingest"
	"github.com/skep-relay/skep/relay/protocol"
	"github.com/skep-relay/skep/relay/transport/socket"
)

const (
	maxMessageBytes = 8192
	// MaxFramesPerSec is five times what a speaker sends, so that audio held up by the network can catch up.
	MaxFramesPerSec = 250
	// noticeTimeout is how long a peer has to take the challenge, or the reason for its end.
	noticeTimeout = 5 * time.Second
)

// conn is one socket. Its own goroutine sets the fields before it starts others.
type conn struct {
	server *Server
	ws     *socket.RawConn
	id     roomID
	// ctx ends, with the reason, the moment that the peer may no longer hear or speak.
	ctx     context.Context
	stop    context.CancelCauseFunc
	changed chan struct{} // holds a token when the location needs a review

	key      string
	session  *hub.Session
	location location

	pumps sync.WaitGroup
}

func (c *conn) serve() {
	c.ws.SetReadLimit(maxMessageBytes)
	c.stop(c.run())
	c.sendReason(context.Cause(c.ctx))
	c.ws.CloseNow()
	c.pumps.Wait()
}

// run returns when the peer has been refused, or has joined and has left.
func (c *conn) run() error {
	hello, err := c.authenticate()
	if err != nil {
		return err
	}
	defer c.session.Leave()

	c.ws.Authenticated()
	if err := c.admit(hello); err != nil {
		return err
	}

	room, p, err := c.server.join(c.id, c.key, c.session.Pass().Member(), hello.Version, c.stop)
	if err != nil {
		return err
	}
	defer c.depart(p)

	c.pump(func() { c.receive(room, p) })
	c.pump(func() { c.send(p) })
	c.pump(func() { c.ws.Heartbeat(c.ctx) })
	c.stop(c.stay())
	return nil
}

func (c *conn) pump(work func()) {
	c.pumps.Go(func() {
		defer c.stop(errGone)
		work()
	})
}

// stay announces the peer, and looks after the location for as long as it is there.
func (c *conn) stay() error {
	var halfLife <-chan time.Time
	if c.location.ttl > 0 {
		ticker := c.server.env.Clock.NewTicker(time.Duration(c.location.ttl) * time.Second / 2)
		defer ticker.Stop()
		halfLife = ticker.Chan()
	}

	err := c.write(func(tx *ingest.Tx) error {
		c.location.tell(tx, protocol.KindHuddleJoined)
		return c.location.touch(tx)
	})

	for err == nil {
		select {
		case <-c.changed:
			err = c.review()
		case <-halfLife:
			err = c.write(c.location.touch)
		case <-c.ctx.Done():
			err = c.ctx.Err()
		}
	}

	return err
}

// depart takes the participant out of the room. The last to leave ends the huddle, unless it is the relay
// that is leaving: then everyone will be back.
func (c *conn) depart(p *participant) {
	ends := c.server.leave(c.id, p) && !c.ws.Restarting()
	err := c.write(func(tx *ingest.Tx) error {
		c.location.tell(tx, protocol.KindHuddleLeft)
		if ends && !c.server.occupied(c.id) {
			return c.location.end(tx)
		}
		return nil
	})
	if err != nil {
		_ = c.ws.Visit.Report(err)
	}
}

func (c *conn) write(f func(*ingest.Tx) error) error {
	return c.server.pipeline.Do(context.Background(), c.id.community, c.key, f)
}

// receive and send do not pass ctx to the socket, which would drop it before sendReason.
func (c *conn) receive(room *room, p *participant) {
	pace := pace{clock: c.server.env.Clock}
	for {
		kind, data, err := c.ws.Read(context.Background())
		if err != nil {
			return
		}

		switch {
		case c.ctx.Err() != nil:
			return
		case kind == websocket.MessageBinary && pace.allows() && c.maySpeak():
			room.speak(p, data)
		case kind == websocket.MessageText && asksToLeave(data):
			return
		}
	}
}

// pace counts a speaker's frames in each second.
type pace struct {
	clock  clockwork.Clock
	second int64
	frames int
}

func (p *pace) allows() bool {
	if now := p.clock.Now().Unix(); now != p.second {
		p.second, p.frames = now, 0
	}
	p.frames++
	return p.frames <= MaxFramesPerSec
}

// maySpeak is false for a key that is timed out or may only read. It can still listen.
func (c *conn) maySpeak() bool {
	pass := c.session.Pass()
	return pass.Scopes.Has(auth.MessagesWrite) && pass.MayWrite(c.server.env.Clock.Now()) == nil
}

func (c *conn) send(p *participant) {
	for {
		select {
		case <-c.ctx.Done():
			return
		case m := <-p.outbox:
			kind := websocket.MessageText
			if m.audio {
				kind = websocket.MessageBinary
			}
			if c.ctx.Err() != nil || c.ws.Write(context.Background(), kind, m.data) != nil {
				return
			}
		}
	}
}

// sendReason tells the peer, and the door log, why its socket is about to close.
func (c *conn) sendReason(reason error) {
	if !errors.Is(reason, errGone) {
		told := noticeError{Message: "auth failed"}
		if known, ok := errors.AsType[*noticeError](reason); ok {
			told = *known
			if known == errNotMember {
				c.ws.Visit.Report(new(protocol.Refusal).Because(protocol.CauseNotInChannel,
					"It is not a member of the channel whose huddle it asked for."))
			}
		} else if refusal := c.ws.Visit.Report(reason); !errors.Is(refusal, auth.ErrVerification) {
			told.Message = refusal.Text
		}

		told.Type = "error"
		_ = c.writeJSON(told)
	}
	_ = c.ws.Close(websocket.StatusNormalClosure, "")
}

func (c *conn) writeJSON(value any) error {
	ctx, cancel := context.WithTimeout(context.Background(), noticeTimeout)
	defer cancel()
	return c.ws.Write(ctx, websocket.MessageText, []byte(protocol.JSON(value)))
}
