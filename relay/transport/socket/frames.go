package socket

import (
	"context"
	"errors"
	"slices"

	"github.com/skep-relay/skep/relay/base/admission"
	"github.com/skep-relay/skep/relay/core/hub"
	"github.com/skep-relay/skep/relay/core/ingest"
	"github.com/skep-relay/skep/relay/protocol"
	"github.com/skep-relay/skep/relay/transport/gate"
)

func (c *conn) handle(ctx context.Context, data []byte) {
	frame, err := protocol.ParseFrame(data)
	switch {
	case err != nil:
		c.send(protocol.Notice("invalid message: Invalid message format: " + err.Error()))
		err = protocol.Invalid("%v", err)
	case frame.Type == protocol.FrameAuth:
		c.handleAuth(ctx, frame.Event)
	case frame.Type == protocol.FrameClose:
		c.closeSubscription(frame.ID, "")
	case frame.Type == protocol.FrameEvent && frame.Event.Kind == protocol.KindJoinRelay:
		c.handleJoin(ctx, frame.Event)
	case c.session == nil && frame.Type == protocol.FrameEvent && frame.Event.Kind == protocol.KindVanish:
		err = c.handleVanish(ctx, frame.Event)
	case c.session == nil:
		err = errNotAuthenticated
		if c.refused.Load() { // the door log has the better reason already
			err = protocol.Refuse(0, "%s", errNotAuthenticated.Text)
		}
		if frame.Type == protocol.FrameReq {
			c.send(protocol.Notice("auth-required: authenticate before subscribing"))
		}
	default:
		err = c.handleAuthenticated(ctx, frame, len(data))
	}

	if frame.ID == "" || errors.Is(err, context.Canceled) {
		return
	}
	if err != nil {
		c.refuse(frame, err)
	}
}

// refuse answers whatever the client is waiting for.
func (c *conn) refuse(frame protocol.Frame, err error) {
	text := c.visit.Report(err).Text
	switch frame.Type {
	case protocol.FrameEvent, protocol.FrameAuth:
		c.send(protocol.OK(frame.ID, false, text))
	case protocol.FrameReq:
		c.closeSubscription(frame.ID, text)
	default:
		c.send(protocol.Closed(frame.ID, text))
	}
}

func (c *conn) closeSubscription(id, text string) {
	if c.session != nil {
		c.session.Unsubscribe(id)
	}
	c.send(protocol.Closed(id, text))
}

func (c *conn) handleAuthenticated(ctx context.Context, frame protocol.Frame, size int) error {
	if err := c.session.Check(); err != nil {
		c.Expel(err, "")
		return nil
	}

	if frame.Type == protocol.FrameEvent {
		return c.handleEvent(ctx, frame)
	}

	if err := c.visit.Spend(ctx, c.session.Pass(), admission.WS); err != nil {
		return err
	}

	c.writes.Wait() // a client reads what it has just written
	if err := c.server.Env.CatchUp(ctx); err != nil {
		return err
	}
	if c.expelled.Load() {
		return nil
	}

	if frame.Type == protocol.FrameCount {
		n, err := c.server.Query.Reader(c.visit.Site.ID, c.session.Pass()).Count(ctx, frame.Filters)
		if err == nil {
			c.send(protocol.Count(frame.ID, n))
		}
		return err
	}

	err := c.subscribe(ctx, frame, size)
	if err == nil {
		c.send(protocol.EOSE(frame.ID))
	} else if errors.Is(err, hub.ErrNoScope) {
		c.send(protocol.Notice(hub.ErrNoScope.Text))
	}

	return err
}

func (c *conn) handleEvent(ctx context.Context, frame protocol.Frame) error {
	pass := c.session.Pass()
	if err := c.visit.Spend(ctx, pass, gate.EventQuota(frame.Event)); err != nil {
		c.send(protocol.Notice(err.Error())) // Buzz's clients back off on this, not on the OK
		return err
	}

	submission := ingest.Submission{Community: c.visit.Site.ID, Caller: pass.Identity, Event: frame.Event}
	c.writes.Submit(submission, func(reply string, err error) {
		if err != nil {
			reply = c.visit.ReportEvent(frame.Event, err).Text
		}
		c.send(protocol.OK(frame.ID, err == nil, reply))
	})

	return nil
}

// subscribe goes live first and reads history second. So an event can come twice,
// which clients expect, but none can fall between the two.
func (c *conn) subscribe(ctx context.Context, req protocol.Frame, size int) error {
	pass, head := c.session.Pass(), protocol.EventHead(req.ID)
	emit := func(raw []byte) error {
		if c.expelled.Load() {
			return context.Canceled
		}
		return c.out.pushWhenRoom(frame{head, raw})
	}
	if len(req.Filters) == 1 && slices.Equal(req.Filters[0].Kinds, []int{protocol.KindInviteOffer}) {
		c.session.Unsubscribe(req.ID)
		return c.offerInvite(ctx, pass, emit)
	}

	reader := c.server.Query.Reader(c.visit.Site.ID, pass)
	live, err := reader.CheckSubscription(ctx, req.Filters)
	if err != nil {
		c.session.Unsubscribe(req.ID)
		return err
	}

	if !live {
		c.session.Unsubscribe(req.ID)
	} else if err := c.session.Subscribe(req.ID, req.Filters, size); err != nil {
		return err
	}

	return reader.History(ctx, req.Filters, emit)
}
