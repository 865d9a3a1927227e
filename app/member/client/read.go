package client

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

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
		return nil, cmp.Or(err, fmt.Errorf("there is no message %s that this key can read", id))
	}
	return found[0], err
}

// FindThread returns the first message of the thread that a message is in or begins, and their channel.
func (c *Client) FindThread(ctx context.Context, id string) (root, channelID string, err error) {
	e, err := c.event(ctx, id)
	if err != nil {
		return "", "", err
	}

	root, _ = ancestry(e)
	return cmp.Or(root, e.ID), e.NamedChannel(), nil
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
	f := filter{"kinds": messageKinds, "limit": page.Limit}
	var root string
	if page.Thread != "" {
		var err error
		if root, _, err = c.FindThread(ctx, page.Thread); err != nil {
			return nil, err
		}
		f["#e"] = []string{root}
	} else if err := c.narrowToChannel(ctx, f, page.Channel); err != nil {
		return nil, err
	}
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
	f := filter{"kinds": messageKinds, "search": words, "limit": limit}
	if nameOrID != "" {
		if err := c.narrowToChannel(ctx, f, nameOrID); err != nil {
			return nil, err
		}
	}

	events, err := c.query(ctx, f)
	if err != nil {
		return nil, err
	}
	return c.describeLatest(ctx, events)
}

func (c *Client) narrowToChannel(ctx context.Context, f filter, nameOrID string) error {
	ch, err := c.FindChannel(ctx, nameOrID)
	f["#h"] = []string{ch.ID}
	return err
}
