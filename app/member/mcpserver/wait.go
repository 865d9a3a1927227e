package mcpserver

import (
	"context"
	"slices"
	"time"

	"github.com/skep-relay/skep/app/member/client"
)

const (
	// defaultWait is within the minute after which many MCP clients give up on a call.
	defaultWait = 30
	maxWait     = 3600
	batchSize   = 50
)

type waiting struct {
	Cursor string `json:"cursor,omitempty" jsonschema:"the cursor of an earlier answer, to go on from there; without one it goes on from the last answer"`

	MentionsOnly bool `json:"mentions_only,omitempty" jsonschema:"pass over all but mentions of you and direct messages"`

	Timeout *uint `json:"timeout_seconds,omitempty" jsonschema:"how long to wait: 30 by default, at most 3600"`
}

type news struct {
	Messages []client.Message `json:"messages"`
	Cursor   string           `json:"cursor"`
}

// waiter hands out one feed's messages. Whoever has the turn may touch the other fields.
type waiter struct {
	turn chan struct{}
	feed *client.Feed

	// The last answer, and what it answered. It is kept for a caller who never got it.
	asked     waiting
	answer    news
	abandoned bool
}

func (w *waiter) wait(ctx context.Context, in waiting) (news, error) {
	select {
	case w.turn <- struct{}{}:
		defer func() { <-w.turn }()
	case <-ctx.Done():
		return news{}, ctx.Err()
	}
	if w.repeats(in) {
		w.abandoned = ctx.Err() != nil
		return w.answer, nil
	}
	if in.Cursor != "" && in.Cursor != w.answer.Cursor {
		if err := w.feed.Seek(in.Cursor); err != nil {
			return news{}, err
		}
		w.answer = news{Cursor: in.Cursor}
	}

	messages, err := w.next(ctx, in)
	if err != nil {
		return news{}, err
	}

	w.asked = in
	w.answer = news{append([]client.Message{}, messages...), w.feed.Cursor()}
	w.abandoned = ctx.Err() != nil
	return w.answer, nil
}

// repeats reports whether a call shows that the last answer was lost on its way.
func (w *waiter) repeats(in waiting) bool {
	if len(w.answer.Messages) == 0 {
		return false
	}
	if in.Cursor == "" {
		return w.abandoned
	}
	return in.Cursor == w.asked.Cursor && in.MentionsOnly == w.asked.MentionsOnly
}

func (w *waiter) next(ctx context.Context, in waiting) ([]client.Message, error) {
	seconds := uint(defaultWait)
	if in.Timeout != nil {
		seconds = min(*in.Timeout, maxWait)
	}

	timer, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Duration(seconds)*time.Second)
	defer cancel()
	for {
		messages, err := w.feed.Next(ctx, batchSize, timer.Done())
		if len(messages) == 0 {
			return nil, err
		}

		messages = slices.DeleteFunc(messages, func(m client.Message) bool { return in.MentionsOnly && !m.Mention })
		if len(messages) > 0 {
			return messages, nil
		}
	}
}
