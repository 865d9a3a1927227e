package client

import (
	"context"
	"slices"
	"strings"

	"github.com/skep-relay/skep/relay/feature/channel"
	"github.com/skep-relay/skep/relay/feature/message"
	"github.com/skep-relay/skep/relay/protocol"
)

// Edit replaces the text of one of the client's messages. Its files stay, and it calls
// only for those whom the message did not mention before.
func (c *Client) Edit(ctx context.Context, id, text string) (Sent, error) {
	versions, err := c.versions(ctx, id)
	if err != nil {
		return Sent{}, err
	}

	latest, original := versions[0], versions[len(versions)-1]
	if err := checkText(text, len(filesIn(latest))); err != nil {
		return Sent{}, err
	}

	home := original.NamedChannel()
	mentioned, warnings, err := c.mentions(ctx, home, channel.Stream, text)
	if err != nil {
		return Sent{}, err
	}

	for _, version := range versions {
		before := message.Mentioned(version)
		mentioned = slices.DeleteFunc(mentioned, func(key string) bool { return slices.Contains(before, key) })
	}

	if latest != original { // apps order a message's edits by their dates
		if err := c.waitPast(ctx, latest); err != nil {
			return Sent{}, err
		}
	}

	tags := slices.Concat(protocol.Tags{{"h", home}, {"e", original.ID}, nonce()}, keyTags(mentioned))
	draft := protocol.Draft{Kind: protocol.KindEdit, Content: text, Tags: tags}
	attach(&draft, latest.Named("imeta"))

	err = c.post(ctx, c.sign(draft))
	return Sent{ID: original.ID, ChannelID: home, Mentioned: append([]string{}, mentioned...), Warnings: warnings}, err
}

// versions returns a message's edits, the latest first, and then the message.
func (c *Client) versions(ctx context.Context, id string) ([]*protocol.Event, error) {
	original, err := c.event(ctx, id)
	if err != nil {
		return nil, err
	}

	edits, err := c.all(ctx, filter{"kinds": []int{protocol.KindEdit}, "#e": []string{original.ID}})
	edits = slices.DeleteFunc(edits, func(edit *protocol.Event) bool { return edit.Tag("e") != original.ID })
	return append(edits, original), err
}

// Delete deletes one of the client's messages.
func (c *Client) Delete(ctx context.Context, id string) error {
	target, err := c.event(ctx, id)
	if err != nil {
		return err
	}
	return c.publish(ctx, protocol.KindDeletion, "", protocol.Tags{{"h", target.NamedChannel()}, {"e", target.ID}})
}

// React puts an emoji on a message.
func (c *Client) React(ctx context.Context, id, emoji string) error {
	target, err := c.event(ctx, id)
	if err != nil {
		return err
	}
	return c.publish(ctx, protocol.KindReaction, strings.TrimSpace(emoji), protocol.Tags{{"e", target.ID}, nonce()})
}

// RemoveReaction takes the client's emoji off a message. If it is not there, that is a success.
func (c *Client) RemoveReaction(ctx context.Context, id, emoji string) error {
	target, err := c.event(ctx, id)
	if err != nil {
		return err
	}

	reactions, err := c.all(ctx, filter{
		"kinds": []int{protocol.KindReaction}, "authors": []string{c.Key.Public()}, "#e": []string{target.ID},
	})
	for _, reaction := range reactions {
		if reaction.Content == strings.TrimSpace(emoji) && message.ReactionTarget(reaction) == target.ID {
			tags := protocol.Tags{{"h", target.NamedChannel()}, {"e", reaction.ID}}
			return c.publish(ctx, protocol.KindDeletion, "", tags)
		}
	}
	return err
}
