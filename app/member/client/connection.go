package client

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/jonboulle/clockwork"

	"github.com/skep-relay/skep/relay/protocol"
)

// The ids of a feed's subscriptions.
const (
	noticesSub  = "notices"
	messagesSub = "messages"
)

const (
	// heartbeatEvery is how often a feed checks that the relay is still there. A connection to
	// a laptop that has slept, or changed its address, dies with no sign.
	heartbeatEvery = 5 * time.Second
	// presenceEvery is how often it says that the client is online.
	presenceEvery = 30 * time.Second
)

var errChanged = errors.New("the client's channels have changed")

// connection is one connection of a feed.
type connection struct {
	*socket
	timer clockwork.Timer
	asked time.Time // when the heartbeat that is not answered yet was sent, or zero
	shown time.Time // when it last sent its presence
	muted bool      // the relay refuses its presence
}

// notices is the filter for notices that the client joined or left a channel.
func (f *Feed) notices() filter {
	return filter{
		"kinds": []int{protocol.KindJoinedNotice, protocol.KindLeftNotice},
		"#p":    []string{f.client.Key.Public()}, "limit": 0,
	}
}

func (f *Feed) kinds() []int {
	if f.Edits {
		return append([]int{protocol.KindEdit}, messageKinds...)
	}
	return messageKinds
}

// connect does nothing if the feed is connected. It goes live first and reads the past second, at
// each step, so that neither a channel nor a message can fall between the two.
func (f *Feed) connect(ctx context.Context) (err error) {
	if f.conn != nil {
		return nil
	}

	s, err := f.client.dial(ctx)
	if err != nil {
		return err
	}

	f.conn = &connection{socket: s, timer: f.client.clock.NewTimer(heartbeatEvery)}
	defer func() {
		if err != nil {
			f.Close()
		}
	}()

	if err := f.subscribe(ctx, noticesSub, f.notices()); err != nil {
		return err
	}

	channels := []string{f.Channel}
	if f.Channel == "" {
		if channels, err = f.client.joined(ctx); err != nil {
			return err
		}
	}

	if err := f.subscribe(ctx, messagesSub, filter{"kinds": f.kinds(), "#h": channels, "limit": 0}); err != nil {
		return err
	}

	past, err := f.client.all(ctx, filter{"kinds": f.kinds(), "#h": channels, "since": f.horizon})
	if err != nil {
		return err
	}

	past = slices.DeleteFunc(past, f.skips)
	if f.start != nil {
		for _, e := range f.start.behind(past) {
			f.seen[e.ID] = e.Time()
		}
		f.start = nil
	}

	for _, e := range slices.Backward(past) {
		f.enqueue(e)
	}
	return f.heartbeat(ctx)
}

// subscribe waits until a filter is live. It drops messages, which are read afterwards.
func (f *Feed) subscribe(ctx context.Context, id string, wanted filter) error {
	if err := f.conn.send(ctx, "REQ", id, wanted); err != nil {
		return err
	}

	end, err := f.conn.await(ctx, func(m frame) bool {
		return m.is("EOSE", id) || m.is("CLOSED", id) || m.is("EVENT", noticesSub)
	})

	switch {
	case err != nil:
		return err
	case end.is("EOSE", id):
		return nil
	case end.is("CLOSED", id):
		return refusedOnSocket(end.Get("2").Str)
	}
	return errChanged
}

// heartbeat asks for an answer, which comes behind every message that the relay has by now. It
// also shows the client as online.
func (f *Feed) heartbeat(ctx context.Context) error {
	l, c := f.conn, f.client
	if !l.asked.IsZero() {
		return errHungUp
	}

	l.asked = c.clock.Now()
	l.timer.Reset(heartbeatEvery)
	if !l.muted && l.asked.Sub(l.shown) >= presenceEvery {
		l.shown = l.asked
		presence := c.sign(protocol.Draft{Kind: protocol.KindPresence, Content: "online"})
		if err := l.send(ctx, "EVENT", presence); err != nil {
			return err
		}
	}
	return l.send(ctx, "REQ", noticesSub, f.notices())
}

// listen takes frames until most messages are pending, or some are and no frame is ready.
func (f *Feed) listen(ctx context.Context, most int, giveUp <-chan struct{}) error {
	for len(f.pending) < most {
		select {
		case m, open := <-f.conn.frames:
			if err := f.take(m, open); err != nil {
				return err
			}
			continue
		default:
		}
		if len(f.pending) > 0 {
			return nil
		}

		var err error
		select {
		case m, open := <-f.conn.frames:
			err = f.take(m, open)
		case <-f.conn.timer.Chan():
			err = f.heartbeat(ctx)
		case <-giveUp:
			return nil
		case <-ctx.Done():
			return ctx.Err()
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (f *Feed) take(m frame, open bool) error {
	switch kind := m.Get("0").Str; {
	case !open:
		return errHungUp
	case m.is("EVENT", messagesSub):
		e, err := protocol.ParseEvent([]byte(m.Get("2").Raw))
		if err != nil {
			return err
		}
		f.enqueue(e)
	case m.is("EOSE", noticesSub):
		f.advance(f.conn.asked.Add(-lateness).Unix())
		f.conn.asked = time.Time{}
	case kind == "OK":
		f.conn.muted = !m.Get("2").Bool()
	case kind == "CLOSED", m.is("EVENT", noticesSub):
		return errChanged // if that is a refusal, the next connection gets it too
	}
	return nil
}

// advance moves the horizon, but not past a pending message, which a cursor must still cover.
func (f *Feed) advance(horizon int64) {
	for _, e := range f.pending {
		horizon = min(horizon, e.Time())
	}
	f.horizon = max(f.horizon, horizon)
	maps.DeleteFunc(f.seen, func(_ string, at int64) bool { return at < f.horizon })
}
