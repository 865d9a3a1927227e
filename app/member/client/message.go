package client

import (
	"cmp"
	"context"
	"slices"

	"github.com/skep-relay/skep/relay/feature/channel"
	"github.com/skep-relay/skep/relay/feature/message"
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
	// Author is the name in the author's profile, or that of the workflow that posted it, or "".
	Author  string `json:"author"`
	Content string `json:"content"`
	// ReplyTo is the message that it answers, and Thread the first of their thread.
	ReplyTo string `json:"reply_to,omitempty"`
	Thread  string `json:"thread,omitempty"`
	// Mention is whether someone else called for the client, or wrote to it directly.
	Mention bool `json:"mention"`
	// AnswersMe is whether someone else replied to a message of the client's. People's apps reply only
	// to a thread as a whole, so it also holds for what a person says in one where the client has written.
	AnswersMe bool   `json:"answers_me,omitempty"`
	Edited    bool   `json:"edited,omitempty"`
	Files     []File `json:"files,omitempty"`
	// Reactions has, for each emoji, the names of those who put it. A feed leaves it out.
	Reactions map[string][]string `json:"reactions,omitempty"`

	// Caller is on whose word it calls the client: its signer's, or a workflow's owner's.
	Caller string `json:"-"`

	event *protocol.Event // that it was made of: the message, or an edit of it
	// addsMention means that event is an edit which mentions the client, as the message itself did not.
	addsMention bool
}

// describe turns each event into a message. An edit becomes the message that it changes, with the new text.
func (c *Client) describe(ctx context.Context, events []*protocol.Event) ([]Message, error) {
	var edited []string
	for _, e := range events {
		if e.Kind == protocol.KindEdit {
			edited = append(edited, e.Tag("e"))
		}
	}

	targets, err := c.allWith(ctx, filter{"kinds": messageKinds}, "ids", edited)
	if err != nil {
		return nil, err
	}

	originals := slices.Clone(events)
	for i, e := range events {
		at := slices.IndexFunc(targets, func(target *protocol.Event) bool { return target.ID == e.Tag("e") })
		if e.Kind == protocol.KindEdit && at >= 0 {
			originals[i] = targets[at]
		}
	}

	messages, err := c.describeOriginals(ctx, originals)
	if err != nil {
		return nil, err
	}

	for i, e := range events {
		messages[i].event = e
		if e.Kind == protocol.KindEdit {
			messages[i].ID = e.Tag("e") // even if that has been deleted since
			messages[i].addsMention = !messages[i].Mention && c.isMentioned(e)
			if messages[i].addsMention {
				messages[i].Caller = e.PubKey // who need not be the author
			}
			c.revise(&messages[i], e)
		}
	}
	return messages, nil
}

// describeOriginals turns events into messages, with the names of their authors and channels.
func (c *Client) describeOriginals(ctx context.Context, events []*protocol.Event) ([]Message, error) {
	var subjects []string
	for _, e := range events {
		subjects = append(subjects, e.PubKey, e.NamedChannel())
	}

	labels, err := c.lookUp(ctx, subjects)
	if err != nil {
		return nil, err
	}

	messages := make([]Message, len(events))
	for i, e := range events {
		home := labels[e.NamedChannel()]
		author := cmp.Or(message.WorkflowName(e), labels[e.PubKey].name)
		messages[i] = Message{
			ID: e.ID, CreatedAt: e.Time(), ChannelID: e.NamedChannel(), Channel: home.name,
			Pubkey: e.PubKey, Author: author, Content: e.Content, Files: filesIn(e),
			Mention: c.isMentioned(e) || home.kind == channel.DM && !c.isOwn(e),
		}
		messages[i].Thread, messages[i].ReplyTo = message.Answered(e)
		messages[i].Caller = message.Caller(e, home.relay, c.Key.Public())
	}
	return messages, c.markAnswers(ctx, messages, labels)
}

// isOwn reports whether the client said something, itself or by one of its workflows.
func (c *Client) isOwn(e *protocol.Event) bool {
	me := c.Key.Public()
	return e.PubKey == me || e.Tag(message.WorkflowMarker) != "" && e.Tag("p") == me
}

func (c *Client) isMentioned(e *protocol.Event) bool {
	me := c.Key.Public()
	return e.PubKey != me && slices.Contains(message.Mentioned(e), me)
}

// markAnswers sets AnswersMe.
func (c *Client) markAnswers(ctx context.Context, messages []Message, labels map[string]label) error {
	me := c.Key.Public()
	var parents, threads []string
	for _, m := range messages {
		if m.ReplyTo == "" || m.Pubkey == me {
			continue
		}

		parents = append(parents, m.ReplyTo)
		if !labels[m.Pubkey].agent {
			threads = append(threads, m.Thread)
		}
	}

	answered, err := c.allWith(ctx, filter{"kinds": messageKinds, "authors": []string{me}}, "ids", parents)
	if err != nil {
		return err
	}

	written, err := c.allWith(ctx, filter{"kinds": messageKinds, "authors": []string{me}}, "#e", threads)
	if err != nil {
		return err
	}

	for i, m := range messages {
		isParent := func(e *protocol.Event) bool { return e.ID == m.ReplyTo }
		isEarlier := func(e *protocol.Event) bool {
			root, _ := message.Answered(e)
			return root != "" && root == m.Thread && e.Time() <= m.CreatedAt
		}

		followsUp := !labels[m.Pubkey].agent && slices.ContainsFunc(written, isEarlier)
		messages[i].AnswersMe = m.Pubkey != me && (followsUp || slices.ContainsFunc(answered, isParent))
	}
	return nil
}

// allWith is all, for the events that have one of some values in a field of the filter.
func (c *Client) allWith(ctx context.Context, f filter, field string, values []string) ([]*protocol.Event, error) {
	if len(values) == 0 {
		return nil, nil
	}

	f[field] = distinct(values)
	return c.all(ctx, f)
}

// revise gives a message the text and the files of an edit.
func (c *Client) revise(m *Message, edit *protocol.Event) {
	m.Content, m.Files, m.Edited = edit.Content, filesIn(edit), true
	m.Mention = m.Mention || c.isMentioned(edit)
}

// describeLatest is describeOriginals with each message's latest text, and its reactions.
func (c *Client) describeLatest(ctx context.Context, events []*protocol.Event) ([]Message, error) {
	messages, err := c.describeOriginals(ctx, events)
	if err != nil {
		return nil, err
	}

	var ids []string
	byID := map[string]*Message{}
	for i, m := range messages {
		ids, byID[m.ID] = append(ids, m.ID), &messages[i]
	}

	notes, err := c.allWith(ctx, filter{"kinds": []int{protocol.KindEdit, protocol.KindReaction}}, "#e", ids)
	if err != nil {
		return nil, err
	}

	labels, err := c.lookUp(ctx, authorsOf(notes))

	for _, note := range slices.Backward(notes) {
		if m := byID[note.Tag("e")]; m != nil && note.Kind == protocol.KindEdit {
			c.revise(m, note)
		}
		if m := byID[message.ReactionTarget(note)]; m != nil && note.Kind == protocol.KindReaction {
			m.addReaction(cmp.Or(note.Content, "+"), called(labels, note.PubKey))
		}
	}
	return messages, err
}

func (m *Message) addReaction(emoji, by string) {
	if m.Reactions == nil {
		m.Reactions = map[string][]string{}
	}
	m.Reactions[emoji] = append(m.Reactions[emoji], by)
}
