package query

import (
	"context"
	"sync"

	"golang.org/x/sync/semaphore"
)

// MaxScans is how many queries of history run at once. A database's read pool must
// be larger, so that the gates and live delivery never wait behind them.
const MaxScans = 6

// MaxAnswers is how many answers one member may have on their way. Each can hold a page
// of events for as long as its reader stalls.
const MaxAnswers = 16

// turns lets each member do only so many of a thing at once, so that none can take all there is.
type turns struct {
	each int64
	all  *semaphore.Weighted

	mu    sync.Mutex
	lines map[string]*line // only of members with a query running
}

type line struct {
	turn    *semaphore.Weighted
	waiting int // guarded by turns.mu
}

func newTurns(each, all int64) *turns {
	return &turns{each: each, all: semaphore.NewWeighted(all), lines: map[string]*line{}}
}

func (t *turns) take(ctx context.Context, key string) (release func(), err error) {
	l := t.join(key)
	if err := l.turn.Acquire(ctx, 1); err != nil {
		t.leave(key, l)
		return nil, err
	}

	if err := t.all.Acquire(ctx, 1); err != nil {
		l.turn.Release(1)
		t.leave(key, l)
		return nil, err
	}

	return func() {
		t.all.Release(1)
		l.turn.Release(1)
		t.leave(key, l)
	}, nil
}

func (t *turns) join(key string) *line {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.lines[key] == nil {
		t.lines[key] = &line{turn: semaphore.NewWeighted(t.each)}
	}
	t.lines[key].waiting++
	return t.lines[key]
}

func (t *turns) leave(key string, l *line) {
	t.mu.Lock()
	defer t.mu.Unlock()
	l.waiting--
	if l.waiting == 0 {
		delete(t.lines, key)
	}
}
