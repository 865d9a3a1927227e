package client

import (
	"context"
	"errors"
	"maps"

	"github.com/skep-relay/skep/relay/protocol"
)

// inboxBatch is how many messages an inbox takes from its feed at once.
const inboxBatch = 100

// Inbox hands out a feed's messages one by one. With a cursor file it does so once across the end of
// its process too, however that ends: only a message that was still being handled comes again.
type Inbox struct {
	feed   *Feed
	cursor *cursorFile // nil if its place is not kept
}

// OpenInbox connects. If there is a place in the cursor file it goes on from there, and what.Back
// does not count. With no path it keeps no place. Close it after use.
func (c *Client) OpenInbox(ctx context.Context, what Following, path string) (_ *Inbox, err error) {
	in := &Inbox{feed: c.Follow(what)}
	if path != "" {
		if in.cursor, err = openCursorFile(path, c.Key.Public()); err != nil {
			return nil, err
		}
	}

	if err := in.open(ctx); err != nil {
		return nil, errors.Join(err, in.Close())
	}
	return in, nil
}

func (in *Inbox) open(ctx context.Context) error {
	f, cursor := in.feed, in.cursor
	if cursor == nil {
		return f.Open(ctx)
	}

	if cursor.place == nil {
		if err := f.Open(ctx); err != nil {
			return err
		}
		cursor.place = &place{reader: f.client.Key.Public(), horizon: f.horizon, done: maps.Clone(f.seen)}
	} else {
		f.start, f.horizon, f.seen = nil, cursor.horizon, maps.Clone(cursor.done)
		if err := f.connect(ctx); err != nil {
			return err
		}
	}
	return cursor.explain(cursor.rewrite())
}

// Each gives handle one message after another, until that fails or wants no more. It fails as Feed.Next does.
func (in *Inbox) Each(ctx context.Context, handle func(Message) (more bool, err error)) error {
	for {
		messages, err := in.feed.Next(ctx, inboxBatch, nil)
		if err != nil {
			return err
		}

		for _, m := range messages {
			more, err := handle(m)
			if err != nil {
				return err
			}
			if err := in.step(record{Done: m.event.ID, Time: m.event.Time()}); err != nil {
				return err
			}
			if !more {
				return nil
			}
		}

		// Only now is nothing left that the feed counts as behind it.
		if err := in.step(record{Horizon: in.feed.horizon}); err != nil {
			return err
		}
	}
}

func (in *Inbox) step(r record) error {
	if in.cursor == nil || r.Done == "" && r.Horizon == in.cursor.horizon {
		return nil
	}
	return in.cursor.step(r)
}

// runTag is on each answer, so that another agent knows it for a program's, whoever's key signed it.
var runTag = protocol.Tag{"client", "skep agent run"}

// Answer replies to the message that is being handled, exactly once: the signed reply is in the cursor file
// before it is sent, and the relay stores an event once however often it comes. After a temporary
// error, call it again.
func (in *Inbox) Answer(ctx context.Context, m Message, text string) error {
	if in.cursor.unsent != nil {
		return in.Resend(ctx)
	}
	return in.reply(ctx, record{Done: m.event.ID, Time: m.event.Time(), To: m.ID}, text)
}

func (in *Inbox) reply(ctx context.Context, to record, text string) error {
	c := in.feed.client
	_, err := c.reply(ctx, to.To, text, nil, func(draft protocol.Draft) (*protocol.Event, error) {
		draft.Tags = append(draft.Tags, runTag)
		to.Reply = c.sign(draft)
		return to.Reply, in.cursor.step(to)
	})
	return err
}

// Resend sends the reply that the cursor file holds as unsent, if there is one. Call it before Each.
// After a temporary error, call it again.
func (in *Inbox) Resend(ctx context.Context) error {
	unsent := in.cursor.unsent
	if unsent == nil {
		return nil
	}

	err := in.resend(ctx, *unsent)
	done := record{Done: unsent.Done, Time: unsent.Time}
	if IsAboutMessage(err) { // it will never be taken
		return errors.Join(err, in.step(done))
	}
	if err != nil {
		return err
	}
	return in.step(done)
}

func (in *Inbox) resend(ctx context.Context, unsent record) error {
	c := in.feed.client
	err := c.post(ctx, unsent.Reply)
	if !IsAboutMessage(err) {
		return err
	}

	// It may be too old by now, and that is checked before whether it is known.
	stored, err := c.query(ctx, filter{"kinds": messageKinds, "ids": []string{unsent.Reply.ID}})
	if err != nil {
		return err
	}
	if len(stored) > 0 {
		return nil
	}
	return in.reply(ctx, unsent, unsent.Reply.Content)
}

// Close hangs up, and lets another process use the cursor file.
func (in *Inbox) Close() error {
	in.feed.Close()
	if in.cursor == nil {
		return nil
	}
	return in.cursor.close()
}
