package client

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strings"

	"github.com/skep-relay/skep/relay/feature/channel"
	"github.com/skep-relay/skep/relay/feature/profile"
	"github.com/skep-relay/skep/relay/protocol"
)

// ErrTooLong refuses a text that the relay would not take.
var ErrTooLong = fmt.Errorf("the message is longer than %d KiB", protocol.MaxContentBytes>>10)

// Sent is a message that the relay has stored.
type Sent struct {
	ID        string `json:"id"`
	ChannelID string `json:"channel_id"`
	// Mentioned holds the keys that it calls for.
	Mentioned []string `json:"mentioned"`
}

// nonce keeps an event from being taken for a repeat of its twin in the same second.
func nonce() protocol.Tag { return protocol.Tag{"nonce", rand.Text()} }

// Send says something in a channel. An @Name in it mentions that member.
func (c *Client) Send(ctx context.Context, nameOrID, text string) (Sent, error) {
	ch, err := c.FindChannel(ctx, nameOrID)
	if err != nil {
		return Sent{}, err
	}

	draft := protocol.Draft{Kind: protocol.KindMessage, Content: text}
	if ch.Type == channel.Forum {
		draft.Kind = protocol.KindForumPost
	}
	return c.say(ctx, ch.ID, ch.Type, draft)
}

// Reply answers a message in its thread. It mentions only whom the text names, or two
// agents that answer mentions would never stop.
func (c *Client) Reply(ctx context.Context, id, text string) (Sent, error) {
	parent, err := c.event(ctx, id)
	if err != nil {
		return Sent{}, err
	}

	home := parent.NamedChannel()
	labels, err := c.lookUp(ctx, []string{home})
	if err != nil {
		return Sent{}, err
	}

	draft := protocol.Draft{Kind: protocol.KindMessage, Content: text}
	if labels[home].kind == channel.Forum {
		draft.Kind = protocol.KindForumComment
	}

	if root, _ := ancestry(parent); root != "" {
		draft.Tags = protocol.Tags{{"e", root, "", "root"}}
	}
	draft.Tags = append(draft.Tags, protocol.Tag{"e", parent.ID, "", "reply"})
	return c.say(ctx, home, labels[home].kind, draft)
}

func (c *Client) say(ctx context.Context, home string, kind channel.Type, draft protocol.Draft) (Sent, error) {
	switch {
	case strings.TrimSpace(draft.Content) == "":
		return Sent{}, errors.New("the message is empty")
	case len(draft.Content) > protocol.MaxContentBytes:
		return Sent{}, ErrTooLong
	}

	mentioned, err := c.mentioned(ctx, home, kind, draft.Content)
	if err != nil {
		return Sent{}, err
	}

	draft.Tags = append(draft.Tags, protocol.Tag{"h", home}, nonce())
	for _, key := range mentioned {
		draft.Tags = append(draft.Tags, protocol.Tag{"p", key})
	}
	e, err := c.publish(ctx, draft)
	return Sent{ID: e.ID, ChannelID: home, Mentioned: append([]string{}, mentioned...)}, err
}

// mentioned returns whom a text calls for. In a direct conversation that is everybody,
// since Buzz's harness hears only mentions.
func (c *Client) mentioned(ctx context.Context, home string, kind channel.Type, text string) ([]string, error) {
	if kind != channel.DM && !strings.Contains(text, "@") {
		return nil, nil
	}

	keys, err := c.members(ctx, home)
	if err != nil {
		return nil, err
	}
	if kind == channel.DM {
		return keys, nil
	}

	for _, key := range keys { // a name may be newer than the cache
		c.labels.Remove(key)
	}

	labels, err := c.lookUp(ctx, keys)
	names := profile.Directory{}
	for key, label := range labels {
		names.Add(label.name, key)
	}
	return names.Mentions(text), err
}

// React puts an emoji on a message.
func (c *Client) React(ctx context.Context, id, emoji string) error {
	target, err := c.event(ctx, id)
	if err != nil {
		return err
	}

	_, err = c.publish(ctx, protocol.Draft{
		Kind: protocol.KindReaction, Content: strings.TrimSpace(emoji), Tags: protocol.Tags{{"e", target.ID}, nonce()},
	})
	return err
}
