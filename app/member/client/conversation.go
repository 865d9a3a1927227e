package client

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/skep-relay/skep/relay/feature/channel"
	"github.com/skep-relay/skep/relay/protocol"
)

// mostEarlier is how many of the messages before it come with a message.
const mostEarlier = 100

// Conversation is a message with what led up to it.
type Conversation struct {
	Message
	// Earlier is its thread up to it, the oldest first, or what was said before it in a direct conversation.
	Earlier []Message `json:"earlier"`
}

// Conversation returns a message as it reads now, with what led up to it.
func (c *Client) Conversation(ctx context.Context, m Message) (Conversation, error) {
	labels, err := c.lookUp(ctx, []string{m.ChannelID})
	if err != nil {
		return Conversation{}, err
	}

	// What it answers is asked for by id, since a slow clock may have dated the answer earlier.
	ids := slices.DeleteFunc([]string{m.ID, m.ReplyTo, m.Thread}, func(id string) bool { return id == "" })
	filters := []filter{{"kinds": messageKinds, "ids": ids}}

	before := filter{"kinds": messageKinds, "#h": []string{m.ChannelID}, "limit": mostEarlier}
	before["until"], before["before_id"] = m.CreatedAt, m.ID
	if labels[m.ChannelID].kind == channel.DM {
		filters = slices.Insert(filters, 0, before)
	} else if m.Thread != "" {
		before["#e"] = []string{m.Thread}
		filters = slices.Insert(filters, 0, before)
	}

	events, err := c.query(ctx, filters...)
	if err != nil {
		return Conversation{}, err
	}
	if !slices.ContainsFunc(events, func(e *protocol.Event) bool { return e.ID == m.ID }) {
		return Conversation{}, noMessage(m.ID)
	}

	messages, err := c.describeLatest(ctx, leadingTo(m, events))
	if err != nil {
		return Conversation{}, err
	}

	last := len(messages) - 1
	return Conversation{Message: messages[last], Earlier: messages[:last]}, nil
}

// CallsAnew reports whether a message from a feed calls for the client, as no other version of it has.
func (c *Client) CallsAnew(ctx context.Context, m Message) (bool, error) {
	if !m.addsMention {
		return m.Mention && !m.Edited, nil
	}

	versions, err := c.versions(ctx, m.ID)
	if err != nil {
		return false, err
	}

	for _, version := range slices.Backward(versions) {
		if c.isMentioned(version) {
			return version.ID == m.event.ID, nil
		}
	}
	return false, nil
}

// leadingTo puts events, given the newest first, in the order of reading: each once, the first of a
// message's thread first and the message last, whatever their dates.
func leadingTo(m Message, events []*protocol.Event) (ordered []*protocol.Event) {
	seen := map[string]bool{}
	for _, e := range events {
		if !seen[e.ID] {
			ordered = append(ordered, e)
		}
		seen[e.ID] = true
	}

	rank := map[string]int{m.Thread: -1, m.ID: 1}
	slices.Reverse(ordered)
	slices.SortStableFunc(ordered, func(a, b *protocol.Event) int {
		return cmp.Or(cmp.Compare(rank[a.ID], rank[b.ID]), cmp.Compare(a.Time(), b.Time()))
	})
	return ordered
}

// exchangeGap is the silence after which agents are taken to have begun anew.
const exchangeGap = time.Hour

// TurnsAmongAgents counts, up to most, the client's messages in a message's channel since a person or a
// workflow last wrote there, or the channel was silent for an hour. It is 0 if the message is theirs.
// The relay's history is the count, so neither a restart nor a new thread gets round it.
func (c *Client) TurnsAmongAgents(ctx context.Context, m Message, most int) (turns int, _ error) {
	labels, err := c.lookUp(ctx, []string{m.Pubkey})
	if !isByAgent(m.event, labels) {
		return 0, err
	}

	page := filter{"kinds": messageKinds, "#h": []string{m.ChannelID}, "limit": mostEarlier}
	later := m.CreatedAt
	for {
		events, err := c.query(ctx, page)
		if err != nil {
			return 0, err
		}

		labels, err := c.lookUp(ctx, authorsOf(events))
		if err != nil {
			return 0, err
		}

		for _, e := range events {
			own := e.PubKey == c.Key.Public()
			byAgent := own || isByAgent(e, labels)
			if !byAgent || later-e.Time() >= int64(exchangeGap.Seconds()) {
				return turns, nil
			}

			later = e.Time()
			if own {
				turns++
			}
			if turns == most {
				return turns, nil
			}
		}

		if len(events) < mostEarlier {
			return turns, nil
		}
		page.before(events[len(events)-1])
	}
}

func isByAgent(e *protocol.Event, labels map[string]label) bool {
	return labels[e.PubKey].agent || e.Tag(runTag[0]) == runTag[1]
}

func authorsOf(events []*protocol.Event) []string {
	keys := make([]string, len(events))
	for i, e := range events {
		keys[i] = e.PubKey
	}
	return keys
}
