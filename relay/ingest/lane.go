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

// Lane carries one connection's events. They are verified in parallel, and take
// effect in the order in which they were sent. Submit is for one goroutine.
type Lane struct {
	pipeline *Pipeline
	room     *semaphore.Weighted
	last     chan struct{} // closed once the latest event is queued or refused
}

// Lane returns an empty lane.
func (p *Pipeline) Lane() *Lane {
	return &Lane{pipeline: p, room: semaphore.NewWeighted(laneBytes)}
}

// Submit starts a write, after waiting for room. Done gets its outcome on another
// goroutine, and must not block.
func (l *Lane) Submit(s Submission, done func(reply string, err error)) {
	weight := int64(min(max(len(s.Event.Raw), leastWeight), laneBytes))
	_ = l.room.Acquire(context.Background(), weight)
	answer := func(reply string, err error) {
		done(l.pipeline.outcome(reply, err))
		l.room.Release(weight)
	}
	previous, queued := l.last, make(chan struct{})
	l.last = queued
	go func() {
		defer close(queued)
		j, err := l.pipeline.prepare(s)
		if previous != nil {
			<-previous
		}
		if err != nil {
			answer("", err)
			return
		}
		j.done = answer
		l.pipeline.enqueue(j)
	}()
}

// Wait returns once every event submitted so far has been answered.
func (l *Lane) Wait() {
	_ = l.room.Acquire(context.Background(), laneBytes)
	l.room.Release(laneBytes)
}
