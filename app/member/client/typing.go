package client

import (
	"cmp"
	"context"
	"time"

	"github.com/skep-relay/skep/relay/protocol"
)

// typingEvery is how often the client says that it is still typing. Apps show that for 8 seconds.
const typingEvery = 4 * time.Second

// WhileTyping does some work, and meanwhile shows the client as online, and as typing a reply to a message.
func (in *Inbox) WhileTyping(ctx context.Context, m Message, work func()) {
	f := in.feed
	typing := protocol.Draft{
		Kind: protocol.KindTyping,
		Tags: protocol.Tags{{"h", m.ChannelID}, {"e", cmp.Or(m.Thread, m.ID), "", "reply"}},
	}

	done := make(chan struct{})
	go func() {
		defer close(done)
		work()
	}()

	again := f.client.clock.NewTicker(typingEvery)
	defer again.Stop()
	for {
		if f.showTyping(ctx, typing, again.Chan(), done) != nil {
			f.Close() // it keeps its place, so the next connection misses nothing
			select {
			case <-again.Chan():
			case <-done:
			}
		}

		select {
		case <-done:
			return
		default:
		}
	}
}

// showTyping sends one sign of typing, and then keeps the connection alive until the next is due or none is.
func (f *Feed) showTyping(
	ctx context.Context, typing protocol.Draft, due <-chan time.Time, done <-chan struct{},
) error {
	if err := f.connect(ctx); err != nil {
		return err
	}

	err := f.conn.send(ctx, "EVENT", f.client.sign(typing))
	for err == nil {
		select {
		case m, open := <-f.conn.frames:
			err = f.take(m, open)
		case <-f.conn.timer.Chan():
			err = f.heartbeat(ctx)
		case <-due:
			return nil
		case <-done:
			return nil
		}
	}
	return err
}
