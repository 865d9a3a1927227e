package client

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/skep-relay/skep/relay/feature/channel"
	"github.com/skep-relay/skep/relay/protocol"
)

// messageKinds are what people say in streams, forums and direct conversations.
var messageKinds = []int{
	protocol.KindMessage, protocol.KindMessageV2, protocol.KindForumPost, protocol.KindForumComment,
}

// Message is something said in a channel.
type Message struct {
	ID        string `json:"id"`
	CreatedAt int64  `json:"created_at"`
	ChannelID string `json:"channel_id"`
	Channel   string `json:"channel"`
	Pubkey    string `json:"pubkey"`
	// Author is the name in the author's profile, or "".
	Author  string `json:"author"`
	Content string `json:"content"`
	// ReplyTo is the message that it answers, and Thread the first of their thread.
	ReplyTo string `json:"reply_to,omitempty"`
	Thread  string `json:"thread,omitempty"`
	// Mention is whether someone else called for the client, or wrote to it directly.
	Mention bool `json:"mention"`
}

// ancestry returns the root and the parent of a reply, by Buzz's reading of NIP-10.
func ancestry(e *protocol.Event) (root, parent string) {
	marked := map[string]string{}
	for tag := range e.Tags.FindAll("e") {
		if len(tag) > 3 {
			marked[tag[3]] = tag[1]
		}
	}
	if marked["reply"] == "" {
		return "", ""
	}
	return cmp.Or(marked["root"], marked["reply"]), marked["reply"]
}

// describe turns events into messages, with the names of their authors and channels.
func (c *Client) describe(ctx context.Context, events []*protocol.Event) ([]Message, error) {
	var subjects []string
	for _, e := range events {
		subjects = append(subjects, e.PubKey, e.NamedChannel())
	}

	labels, err := c.lookUp(ctx, subjects)
	messages, me := make([]Message, len(events)), c.Key.Public()
	for i, e := range events {
		home := labels[e.NamedChannel()]
		messages[i] = Message{
			ID: e.ID, CreatedAt: e.Time(), ChannelID: e.NamedChannel(), Channel: home.name,
			Pubkey: e.PubKey, Author: labels[e.PubKey].name, Content: e.Content,
			Mention: e.PubKey != me && (home.kind == channel.DM || e.Tags.FindWithValue("p", me) != nil),
		}
		messages[i].Thread, messages[i].ReplyTo = ancestry(e)
	}
	return messages, err
}

// describeEdited is describe with each message's latest text.
func (c *Client) describeEdited(ctx context.Context, events []*protocol.Event) ([]Message, error) {
	messages, err := c.describe(ctx, events)
	if err != nil {
		return nil, err
	}
	if len(messages) == 0 {
		return messages, nil
	}

	ids := make([]string, len(messages))
	for i, m := range messages {
		ids[i] = m.ID
	}

	edits, err := c.all(ctx, filter{"kinds": []int{protocol.KindEdit}, "#e": ids})
	for _, edit := range slices.Backward(edits) {
		if i := slices.Index(ids, edit.Tag("e")); i >= 0 {
			messages[i].Content = edit.Content
		}
	}
	return messages, err
}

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

// Page picks messages to read: of a channel, or of a thread.
type Page struct {
	Channel string // a name or an id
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
		e, err := c.event(ctx, page.Thread)
		if err != nil {
			return nil, err
		}

		root, _ = ancestry(e)
		root = cmp.Or(root, e.ID)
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
	return c.describeEdited(ctx, events)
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
	return c.describeEdited(ctx, events)
}

func (c *Client) narrowToChannel(ctx context.Context, f filter, nameOrID string) error {
	ch, err := c.FindChannel(ctx, nameOrID)
	f["#h"] = []string{ch.ID}
	return err
}
