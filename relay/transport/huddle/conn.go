package huddle

import (
	"context"
	"encoding/json"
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
	side   *socket.Side
	id     roomID
	// ctx ends, with the reason, the moment that the peer may no longer hear or speak.
	ctx     context.Context
	stop    context.CancelCauseFunc
	changed chan struct{} // holds a token when the venue needs a review

	key     string
	session *hub.Session
	venue   venue

	pumps sync.WaitGroup
}

func (c *conn) serve() {
	c.side.SetReadLimit(maxMessageBytes)
	c.stop(c.attend())
	c.sayWhy(context.Cause(c.ctx))
	c.side.CloseNow()
	c.pumps.Wait()
}

// attend returns when the peer has been refused, or has been seated and has left.
func (c *conn) attend() error {
	hello, err := c.authenticate()
	if err != nil {
		return err
	}
	defer c.session.Leave()
	c.side.Authenticated()
	if err := c.admit(hello); err != nil {
		return err
	}
	room, seat, err := c.server.join(c.id, c.key, c.session.Pass().Member(), hello.Version, c.stop)
	if err != nil {
		return err
	}
	defer c.depart(seat)
	c.pump(func() { c.receive(room, seat) })
	c.pump(func() { c.send(seat) })
	c.pump(func() { c.side.Heartbeat(c.ctx) })
	c.stop(c.stay())
	return nil
}

func (c *conn) pump(work func()) {
	c.pumps.Go(func() {
		defer c.stop(errGone)
		work()
	})
}

// stay announces the peer, and looks after the venue for as long as it is there.
func (c *conn) stay() error {
	var halfLife <-chan time.Time
	if c.venue.ttl > 0 {
		ticker := c.server.env.Clock.NewTicker(time.Duration(c.venue.ttl) * time.Second / 2)
		defer ticker.Stop()
		halfLife = ticker.Chan()
	}
	err := c.write(func(tx *ingest.Tx) error {
		c.venue.tell(tx, KindJoined)
		return c.venue.touch(tx)
	})
	for err == nil {
		select {
		case <-c.changed:
			err = c.review()
		case <-halfLife:
			err = c.write(c.venue.touch)
		case <-c.ctx.Done():
			err = c.ctx.Err()
		}
	}
	return err
}

// depart frees the seat. The last to leave ends the huddle, unless it is the relay
// that is leaving: then everyone will be back.
func (c *conn) depart(seat *seat) {
	ends := c.server.leave(c.id, seat) && !c.side.Restarting()
	err := c.write(func(tx *ingest.Tx) error {
		if c.venue.tell(tx, KindLeft); ends && !c.server.occupied(c.id) {
			return c.venue.end(tx)
		}
		return nil
	})
	if err != nil {
		_ = c.side.Visit.Report(err)
	}
}

func (c *conn) write(f func(*ingest.Tx) error) error {
	return c.server.pipeline.Do(context.Background(), c.id.community, c.key, f)
}

// receive and send do not pass ctx to the socket, which would drop it before sayWhy.
func (c *conn) receive(room *room, seat *seat) {
	pace := pace{clock: c.server.env.Clock}
	for {
		kind, data, err := c.side.Read(context.Background())
		var asked request
		switch {
		case err != nil || c.ctx.Err() != nil:
			return
		case kind == websocket.MessageBinary && pace.allows() && c.maySpeak():
			room.speak(seat, data)
		case kind == websocket.MessageText && json.Unmarshal(data, &asked) == nil && asked.Type == "leave":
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

func (c *conn) send(seat *seat) {
	for {
		select {
		case <-c.ctx.Done():
			return
		case m := <-seat.outbox:
			kind := websocket.MessageText
			if m.audio {
				kind = websocket.MessageBinary
			}
			if c.ctx.Err() != nil || c.side.Write(context.Background(), kind, m.data) != nil {
				return
			}
		}
	}
}

// sayWhy tells the peer, and the door log, why its socket is about to close.
func (c *conn) sayWhy(reason error) {
	if !errors.Is(reason, errGone) {
		told := noticeError{Message: "auth failed"}
		if known, ok := errors.AsType[*noticeError](reason); ok {
			if told = *known; known == errNotMember {
				c.side.Visit.Report(new(protocol.Refusal).Because(protocol.CauseNotInChannel, "It is not a member of the channel whose huddle it asked for."))
			}
		} else if refusal := c.side.Visit.Report(reason); !errors.Is(refusal, auth.ErrVerification) {
			told.Message = refusal.Text
		}
		told.Type = "error"
		_ = c.writeJSON(told)
	}
	_ = c.side.Close(websocket.StatusNormalClosure, "")
}

func (c *conn) writeJSON(value any) error {
	ctx, cancel := context.WithTimeout(context.Background(), noticeTimeout)
	defer cancel()
	return c.side.Write(ctx, websocket.MessageText, []byte(protocol.JSON(value)))
}
