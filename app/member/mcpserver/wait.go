package mcpserver

import (
	"context"
	"fmt"
	"hash/crc32"
	"slices"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/skep-relay/skep/app/member/client"
)

const (
	// defaultWait is within the minute after which many MCP clients give up on a call.
	defaultWait = 30
	maxWait     = 3600
	batchSize   = 50

	// These bound the channels and threads, and the messages, that a waiter remembers.
	maxPlaces    = 64
	maxDelivered = 16384
)

type waiting struct {
	Cursor string `json:"cursor,omitempty" jsonschema:"an earlier answer's cursor to go on from; by default the last"`

	Channel string `json:"channel,omitempty" jsonschema:"a channel's name or id, or @Name, to wait only there"`
	Thread  string `json:"thread,omitempty" jsonschema:"the id of a message, to wait only in its thread"`

	Mentions bool `json:"mentions_only,omitempty" jsonschema:"only mentions of you, replies to you and direct messages"`

	Timeout *uint `json:"timeout_seconds,omitempty" jsonschema:"how long to wait: 30 by default, at most 3600"`
}

type news struct {
	Messages []client.Message `json:"messages"`
	Cursor   string           `json:"cursor"`
}

// waiter hands out new messages. Each place that is waited on has a feed of its own, so that what is
// said elsewhere meanwhile is kept for a later wait. Whoever has the turn may touch the other fields.
type waiter struct {
	turn   chan struct{}
	client *client.Client

	everywhere *client.Feed
	feeds      *lru.Cache[client.Place, *client.Feed]
	connected  *client.Feed
	// delivered has the place whose wait gave a message, so that no other gives it again.
	delivered *lru.Cache[revision, client.Place]

	// The last answer, and what it answered. It is kept for a caller who never got it.
	asked     waiting
	answer    news
	abandoned bool
}

// revision is one text of a message.
type revision struct {
	id   string
	text uint32
}

var following = client.Following{SkipOwn: true, Edits: true}

// newWaiter returns a waiter for what is said from now on. Close it after use.
func newWaiter(ctx context.Context, c *client.Client) *waiter {
	w := &waiter{turn: make(chan struct{}, 1), client: c, everywhere: c.Follow(following)}
	w.feeds, _ = lru.New[client.Place, *client.Feed](maxPlaces) // they fail only for a size below 1
	w.delivered, _ = lru.New[revision, client.Place](maxDelivered)

	w.connected = w.everywhere
	_ = w.everywhere.Open(ctx) // the first wait tries again, and reports why not
	return w
}

func (w *waiter) close() { w.connected.Close() }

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

	place, err := w.client.FindPlace(ctx, in.Channel, in.Thread)
	if err != nil {
		return news{}, err
	}

	feed, err := w.switchTo(ctx, place, in.Cursor)
	if err != nil {
		return news{}, err
	}

	messages, err := w.next(ctx, feed, place, in)
	if err != nil {
		return news{}, err
	}

	w.asked = in
	w.answer = news{append([]client.Message{}, messages...), feed.Cursor()}
	w.abandoned = ctx.Err() != nil
	return w.answer, nil
}

// repeats reports whether a call shows that the last answer was lost on its way.
func (w *waiter) repeats(in waiting) bool {
	samePlace := in.Channel == w.asked.Channel && in.Thread == w.asked.Thread
	switch {
	case len(w.answer.Messages) == 0 || !samePlace:
		return false
	case in.Cursor == "":
		return w.abandoned
	}
	return in.Cursor == w.asked.Cursor && in.Cursor != w.answer.Cursor && in.Mentions == w.asked.Mentions
}

// switchTo returns the feed of a place, which is then the only one connected. The latest cursor, of
// whichever place, means to go on; any other moves the feed.
func (w *waiter) switchTo(ctx context.Context, place client.Place, cursor string) (*client.Feed, error) {
	feed, err := w.feedOf(ctx, place)
	if err != nil {
		return nil, err
	}
	if feed != w.connected {
		w.connected.Close()
		w.connected = feed
	}
	if cursor == "" || cursor == w.answer.Cursor {
		return feed, nil
	}

	if err := feed.Seek(cursor); err != nil {
		return nil, err
	}
	w.answer = news{Cursor: cursor}
	return feed, nil
}

// feedOf starts a new place where the waits for everywhere have got to, or else a quick reply would be missed.
func (w *waiter) feedOf(ctx context.Context, place client.Place) (*client.Feed, error) {
	if place == (client.Place{}) {
		return w.everywhere, nil
	}
	if feed, known := w.feeds.Get(place); known {
		return feed, nil
	}

	ch, err := w.client.FindChannel(ctx, place.Channel)
	if err != nil {
		return nil, err
	}
	if !ch.Joined {
		return nil, fmt.Errorf("you are not in #%s; call join_channel first", ch.Name)
	}

	feed := w.client.Follow(following)
	if cursor := w.everywhere.Cursor(); cursor != "" {
		if err := feed.Seek(cursor); err != nil {
			return nil, err
		}
	}

	w.feeds.Add(place, feed)
	return feed, nil
}

func (w *waiter) next(
	ctx context.Context, feed *client.Feed, place client.Place, in waiting,
) ([]client.Message, error) {
	seconds := uint(defaultWait)
	if in.Timeout != nil {
		seconds = min(*in.Timeout, maxWait)
	}

	timer, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Duration(seconds)*time.Second)
	defer cancel()
	for {
		messages, err := feed.Next(ctx, batchSize, timer.Done())
		if len(messages) == 0 {
			return nil, err
		}

		messages = slices.DeleteFunc(messages, func(m client.Message) bool {
			wanted := place.Has(m) && (!in.Mentions || m.Mention || m.AnswersMe)
			return !wanted || !w.claim(m, place)
		})
		if len(messages) > 0 {
			return messages, nil
		}
	}
}

// claim reports whether a place's wait may give a message, as no other's has.
func (w *waiter) claim(m client.Message, place client.Place) bool {
	first, given, _ := w.delivered.PeekOrAdd(revision{m.ID, crc32.ChecksumIEEE([]byte(m.Content))}, place)
	return !given || first == place
}
