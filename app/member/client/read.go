package client

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/skep-relay/skep/relay/feature/message"
	"github.com/skep-relay/skep/relay/protocol"
)

// event returns the message with an id.
func (c *Client) event(ctx context.Context, id string) (*protocol.Event, error) {
	id = strings.ToLower(strings.TrimSpace(id))
	if !protocol.IsID(id) {
		return nil, errors.New("a message's id is 64 hex digits")
	}

	found, err := c.query(ctx, filter{"kinds": messageKinds, "ids": []string{id}})
	if len(found) == 0 {
		return nil, cmp.Or[error](err, noMessage(id))
	}
	return found[0], err
}

// Place is a channel or a thread in one, by their ids. The zero Place is everywhere.
type Place struct{ Channel, Thread string }

// Has reports whether a message is in the place.
func (p Place) Has(m Message) bool {
	return (p.Channel == "" || p.Channel == m.ChannelID) && (p.Thread == "" || p.Thread == cmp.Or(m.Thread, m.ID))
}

// FindPlace returns the thread that a message is in or begins, or else a channel as FindChannel
// takes it, or else everywhere.
func (c *Client) FindPlace(ctx context.Context, nameOrID, messageID string) (Place, error) {
	switch {
	case messageID != "":
		e, err := c.event(ctx, messageID)
		if err != nil {
			return Place{}, err
		}

		root, _ := message.Answered(e)
		return Place{e.NamedChannel(), cmp.Or(root, e.ID)}, nil
	case nameOrID != "":
		ch, err := c.FindChannel(ctx, nameOrID)
		return Place{Channel: ch.ID}, err
	}
	return Place{}, nil
}

// Page picks messages to read: of a channel, or of a thread.
type Page struct {
	Channel string // as FindChannel takes it
	Thread  string // the id of any message in it
	Before  string // a message's id, or "" for the latest
	Limit   int
}

// Read returns the latest messages that the page picks, the oldest first. The start of a
// thread comes with its earliest replies, and does not count against the limit.
func (c *Client) Read(ctx context.Context, page Page) ([]Message, error) {
	place, err := c.FindPlace(ctx, page.Channel, page.Thread)
	if err != nil {
		return nil, err
	}

	f, root := place.narrow(filter{"kinds": messageKinds, "limit": page.Limit}), place.Thread
	if page.Before != "" {
		e, err := c.event(ctx, page.Before)
		if err != nil {
			return nil, err
		}
		f.before(e)
	}

	events, err := c.query(ctx, f)
	if err != nil {
		return nil, err
	}
	if root != "" && len(events) < page.Limit {
		start, err := c.query(ctx, filter{"kinds": messageKinds, "ids": []string{root}})
		if err != nil {
			return nil, err
		}
		events = append(events, start...)
	}

	slices.Reverse(events)
	return c.describeLatest(ctx, events)
}

// Search returns the messages that have some words, the best match first. With no
// channel it looks in all that the client can read.
func (c *Client) Search(ctx context.Context, words, nameOrID string, limit int) ([]Message, error) {
	place, err := c.FindPlace(ctx, nameOrID, "")
	if err != nil {
		return nil, err
	}

	events, err := c.query(ctx, place.narrow(filter{"kinds": messageKinds, "search": words, "limit": limit}))
	if err != nil {
		return nil, err
	}
	return c.describeLatest(ctx, events)
}

// narrow keeps a filter to a channel's messages, or to a thread's replies.
func (p Place) narrow(f filter) filter {
	switch {
	case p.Thread != "":
		f["#e"] = []string{p.Thread}
	case p.Channel != "":
		f["#h"] = []string{p.Channel}
	}
	return f
}
