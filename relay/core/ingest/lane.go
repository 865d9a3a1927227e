package ingest

import (
	"context"

	"golang.org/x/sync/semaphore"
)

// A lane holds at most laneBytes of events that are not answered yet, and counts a
// small one as leastWeight, so at most 256 of those.
const (
	laneBytes   = 1 << 20
	leastWeight = 4 << 10
)

// Lane carries one connection's events, which take effect in the order in which they
// were sent. Submit is for one goroutine.
type Lane struct {
	pipeline *Pipeline
	room     *semaphore.Weighted
}

// Lane returns an empty lane.
func (p *Pipeline) Lane() *Lane {
	return &Lane{pipeline: p, room: semaphore.NewWeighted(laneBytes)}
}

// Submit verifies an event and queues its write, after waiting for room. Done gets its
// outcome, perhaps on another goroutine, and must not block.
func (l *Lane) Submit(s Submission, done func(reply string, err error)) {
	j, err := l.pipeline.prepare(s)
	if err != nil {
		done(l.pipeline.outcome("", err))
		return
	}

	weight := int64(min(max(len(s.Event.Raw), leastWeight), laneBytes))
	_ = l.room.Acquire(context.Background(), weight)
	j.done = func(reply string, err error) {
		done(l.pipeline.outcome(reply, err))
		l.room.Release(weight)
	}

	l.pipeline.enqueue(j)
}

// Wait returns once every event submitted so far has been answered.
func (l *Lane) Wait() {
	_ = l.room.Acquire(context.Background(), laneBytes)
	l.room.Release(laneBytes)
}
