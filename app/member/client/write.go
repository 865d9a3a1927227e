package client

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/skep-relay/skep/relay/feature/channel"
	"github.com/skep-relay/skep/relay/feature/message"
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
	// Warnings tell of each @Name that called nobody.
	Warnings []string `json:"warnings,omitempty"`
	Files    []File   `json:"files,omitempty"`
}

// nonce keeps an event from being taken for a repeat of its twin in the same second.
func nonce() protocol.Tag { return protocol.Tag{"nonce", rand.Text()} }

func keyTags(keys []string) (tags protocol.Tags) {
	for _, key := range keys {
		tags = append(tags, protocol.Tag{"p", key})
	}
	return tags
}

// Send says something in a channel, or to members as FindChannel names them. An @Name in it mentions that member.
func (c *Client) Send(ctx context.Context, nameOrID, text string, files ...Upload) (Sent, error) {
	if err := checkText(text, len(files)); err != nil {
		return Sent{}, err
	}

	ch, err := c.destination(ctx, nameOrID)
	if err != nil {
		return Sent{}, err
	}

	draft, sent, err := c.compose(ctx, ch.ID, ch.Type, text, files)
	if err != nil {
		return Sent{}, err
	}
	if ch.Type == channel.Forum {
		draft.Kind = protocol.KindForumPost
	}

	e := c.sign(draft)
	sent.ID = e.ID
	return sent, c.post(ctx, e)
}

// Reply answers a message in its thread. It mentions only whom the text names, or two
// agents that answer mentions would never stop.
func (c *Client) Reply(ctx context.Context, id, text string, files ...Upload) (Sent, error) {
	sign := func(draft protocol.Draft) (*protocol.Event, error) { return c.sign(draft), nil }
	return c.reply(ctx, id, text, files, sign)
}

// signer signs a reply. If it fails, the reply is not sent.
type signer func(protocol.Draft) (*protocol.Event, error)

func (c *Client) reply(ctx context.Context, id, text string, files []Upload, sign signer) (Sent, error) {
	if err := checkText(text, len(files)); err != nil {
		return Sent{}, err
	}

	parent, err := c.event(ctx, id)
	if err != nil {
		return Sent{}, err
	}

	home := parent.NamedChannel()
	labels, err := c.lookUp(ctx, []string{home})
	if err != nil {
		return Sent{}, err
	}

	draft, sent, err := c.compose(ctx, home, labels[home].kind, text, files)
	if err != nil {
		return Sent{}, err
	}
	if labels[home].kind == channel.Forum {
		draft.Kind = protocol.KindForumComment
	}

	sent.ID, err = c.publishReply(ctx, draft, parent, sign)
	return sent, err
}

// publishReply hangs a draft under a message. Replies nest only so deep, and there it goes under
// the thread's first message instead or, if that is deleted, beside the one that it answers.
func (c *Client) publishReply(
	ctx context.Context, draft protocol.Draft, answered *protocol.Event, sign signer,
) (id string, refusal error) {
	root, above := message.Ancestors(answered)
	if above == "" {
		root = answered.ID
	}

	for _, parent := range []string{answered.ID, root, above} {
		var tags protocol.Tags
		if parent != root {
			tags = append(tags, protocol.Tag{"e", root, "", "root"})
		}
		tags = append(tags, protocol.Tag{"e", parent, "", "reply"})
		if parent != answered.ID {
			tags = append(tags, protocol.Tag{message.AnsweredTag, answered.ID})
		}

		reply := draft
		reply.Tags = slices.Concat(tags, draft.Tags)
		e, err := sign(reply)
		if err != nil {
			return "", err
		}

		id, refusal = e.ID, c.post(ctx, e)
		lostParent := parent != answered.ID && refusedFor(refusal, "parent not found")
		if !lostParent && !refusedFor(refusal, "thread depth limit") {
			break
		}
	}
	return id, refusal
}

func checkText(text string, files int) error {
	switch {
	case strings.TrimSpace(text) == "" && files == 0:
		return errors.New("the message is empty")
	case len(text) > protocol.MaxContentBytes:
		return ErrTooLong
	}
	return nil
}

// compose uploads a message's files, and returns its draft and all that is known of it but its id.
func (c *Client) compose(
	ctx context.Context, home string, kind channel.Type, text string, files []Upload,
) (draft protocol.Draft, sent Sent, err error) {
	mentioned, warnings, err := c.mentions(ctx, home, kind, text)
	if err != nil {
		return draft, sent, err
	}

	sent = Sent{ChannelID: home, Mentioned: append([]string{}, mentioned...), Warnings: warnings}
	tags := slices.Concat(protocol.Tags{{"h", home}, nonce()}, keyTags(mentioned))
	draft = protocol.Draft{Kind: protocol.KindMessage, Content: text, Tags: tags}

	for _, file := range files {
		imeta, err := c.upload(ctx, file)
		if err != nil {
			return draft, sent, fmt.Errorf("%s: %w", file.Name, err)
		}

		attach(&draft, protocol.Tags{imeta})
		sent.Files = append(sent.Files, fileIn(imeta))
	}
	return draft, sent, nil
}

// mentions returns whom a text calls for, and warnings about the names that call nobody. In a direct
// conversation it calls everybody, since Buzz's harness hears only mentions.
func (c *Client) mentions(
	ctx context.Context, home string, kind channel.Type, text string,
) (keys, warnings []string, err error) {
	if kind != channel.DM && !strings.Contains(text, "@") {
		return nil, nil, nil
	}

	members, err := c.channelMembers(ctx, home)
	if err != nil {
		return nil, nil, err
	}

	keys, warnings = c.directory(members).Mentions(text)
	if kind == channel.DM {
		keys = keysOf(members)
	}
	return c.others(keys), warnings, nil
}
