package client

import (
	"context"
	"errors"
	"math"
	"time"

	"github.com/skep-relay/skep/relay/protocol"
)

const (
	// lateness is how long before its arrival a message can be dated, by this computer's
	// clock: the relay's 15 minutes, the minute by which the clocks may differ, and one to spare.
	lateness = 17 * time.Minute

	firstRetry = 250 * time.Millisecond
	lastRetry  = 2 * time.Second
)

// Following says what a feed delivers.
type Following struct {
	// Channel is a channel's id, or "" for all that the client is in or comes to be in.
	Channel string
	SkipOwn bool
	// Edits has a message come again, with its new text, each time that it is edited.
	Edits bool
	// Back starts the feed that long ago, and not now.
	Back time.Duration
	// Lost, if set, is told why the feed has to connect again.
	Lost func(error)
}

// Feed delivers each new message once, across reconnections. It works only inside its
// methods, which one goroutine at a time may call; what comes between calls waits on the relay.
//
// At each connection it goes live, and then reads all that is dated since its horizon, which
// trails the last moment when it was known to be live by the lateness. So a channel that
// is joined meanwhile starts with that much of its past.
type Feed struct {
	client *Client
	Following

	horizon int64
	start   *mark            // where it begins, until it has first read the relay
	seen    map[string]int64 // the times of the messages since the horizon that are behind it
	pending []*protocol.Event
	queued  map[string]bool // the ids in pending

	conn  *connection // nil while it is not connected
	retry time.Duration
}

// Follow returns a feed of the messages that arrive from now on. Close it after use.
func (c *Client) Follow(what Following) *Feed {
	f, now := &Feed{client: c, Following: what}, c.clock.Now()
	start := mark{horizon: now.Add(-max(lateness, what.Back)).Unix(), latest: now.Add(-what.Back).Unix() - 1}
	start.horizon = max(start.horizon, 0)
	f.reset(start)
	return f
}

func (f *Feed) reset(start mark) {
	f.Close()
	f.horizon, f.start = start.horizon, &start
	f.seen = map[string]int64{}
	f.pending, f.queued = nil, map[string]bool{}
}

// Open connects a new feed at once, and so fixes what counts as new: whatever the relay does
// not have yet. If it fails or is left out, Next connects, and goes by the messages' dates.
func (f *Feed) Open(ctx context.Context) error {
	if byDate := f.start.latest; f.Back == 0 {
		start := f.start
		start.latest = math.MaxInt64
		defer func() { start.latest = byDate }()
	}
	return f.connect(ctx)
}

// Cursor returns the feed's place, for Seek. It is "" until the feed has first connected.
func (f *Feed) Cursor() string {
	switch {
	case f.start == nil:
		return markAfter(f.horizon, f.seen).String()
	case f.start.sums != nil:
		return f.start.String()
	}
	return ""
}

// Seek moves the feed to a cursor, which may be from another process. No message after it
// is lost. Those of the lateness before it come again if one among them has arrived or gone since.
func (f *Feed) Seek(cursor string) error {
	start, err := parseMark(cursor)
	if err != nil {
		return err
	}
	if start.String() != f.Cursor() {
		f.reset(start)
	}
	return nil
}

// Next waits for messages, and returns up to most of them. When giveUp is closed it returns
// none, and an error if it is out of touch with the relay. Otherwise it fails only when ctx
// ends, or the relay shuts the client out.
func (f *Feed) Next(ctx context.Context, most int, giveUp <-chan struct{}) ([]Message, error) {
	for {
		messages, err := f.next(ctx, most, giveUp)
		if err == nil {
			f.retry = 0
			return messages, nil
		}
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}

		wasLive := f.conn != nil
		f.Close()
		if isFinal(err) {
			return nil, err
		}
		if errors.Is(err, errChanged) {
			continue
		}
		if f.Lost != nil && wasLive {
			f.Lost(err)
		}

		wait := max(f.retry, retryAfter(err))
		f.retry = min(max(2*f.retry, firstRetry), lastRetry)
		if wait == 0 {
			continue
		}

		select {
		case <-f.client.clock.After(wait):
		case <-giveUp:
			return nil, err
		case <-ctx.Done():
		}
	}
}

func (f *Feed) next(ctx context.Context, most int, giveUp <-chan struct{}) ([]Message, error) {
	if err := f.connect(ctx); err != nil {
		return nil, err
	}

	if err := f.listen(ctx, most, giveUp); err != nil {
		return nil, err
	}

	batch := f.pending[:min(most, len(f.pending))]
	messages, err := f.client.describe(ctx, batch)
	if err != nil {
		return nil, err
	}

	for _, e := range batch {
		f.seen[e.ID] = e.Time()
		delete(f.queued, e.ID)
	}
	f.pending = f.pending[len(batch):]
	return messages, nil
}

func (f *Feed) skips(e *protocol.Event) bool { return f.SkipOwn && e.PubKey == f.client.Key.Public() }

func (f *Feed) enqueue(e *protocol.Event) {
	if _, seen := f.seen[e.ID]; !seen && !f.queued[e.ID] && !f.skips(e) {
		f.pending = append(f.pending, e)
		f.queued[e.ID] = true
	}
}

// Close hangs up. The feed keeps its place, and Next would connect again.
func (f *Feed) Close() {
	if f.conn != nil {
		f.conn.timer.Stop()
		f.conn.stop()
		f.conn = nil
	}
}
