package ingest

import (
	"context"

	"golang.org/x/sync/semaphore"
)

// A queue holds at most queueBytes of events that are not answered yet, and counts a
// small one as leastWeight, so at most 256 of those.
const (
	queueBytes  = 1 << 20
	leastWeight = 4 << 10
)

// Queue carries one connection's events, which take effect in the order in which they
// were sent. Submit is for one goroutine.
type Queue struct {
	pipeline *Pipeline
	room     *semaphore.Weighted
}

// NewQueue returns an empty queue.
func (p *Pipeline) NewQueue() *Queue {
	return &Queue{pipeline: p, room: semaphore.NewWeighted(queueBytes)}
}

// Submit verifies an event and queues its write, after waiting for room. Done gets its
// outcome, perhaps on another goroutine, and must not block.
func (q *Queue) Submit(s Submission, done func(reply string, err error)) {
	j, err := q.pipeline.prepare(s)
	if err != nil {
		done(q.pipeline.outcome("", err))
		return
	}

	weight := int64(min(max(len(s.Event.Raw), leastWeight), queueBytes))
	_ = q.room.Acquire(context.Background(), weight)
	j.done = func(reply string, err error) {
		done(q.pipeline.outcome(reply, err))
		q.room.Release(weight)
	}

	q.pipeline.enqueue(j)
}

// Wait returns once every event submitted so far has been answered.
func (q *Queue) Wait() {
	_ = q.room.Acquire(context.Background(), queueBytes)
	q.room.Release(queueBytes)
}
