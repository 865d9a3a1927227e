package query

import (
	"context"
	"sync"

	"golang.org/x/sync/semaphore"
)

// MaxScans is how many queries of history run at once. A database's read pool must
// be larger, so that the gates and live delivery never wait behind them.
const MaxScans = 6

// turns lets each key run one query at a time, so that no key can fill the pool.
type turns struct {
	all *semaphore.Weighted

	mu    sync.Mutex
	lines map[string]*line // only of keys with a query running
}

type line struct {
	turn    *semaphore.Weighted
	waiting int // guarded by turns.mu
}

func newTurns() *turns {
	return &turns{all: semaphore.NewWeighted(MaxScans), lines: map[string]*line{}}
}

func (t *turns) take(ctx context.Context, key string) (release func(), err error) {
	l := t.join(key)
	if err = l.turn.Acquire(ctx, 1); err == nil {
		if err = t.all.Acquire(ctx, 1); err == nil {
			return func() {
				t.all.Release(1)
				l.turn.Release(1)
				t.leave(key, l)
			}, nil
		}
		l.turn.Release(1)
	}
	t.leave(key, l)
	return nil, err
}

func (t *turns) join(key string) *line {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.lines[key] == nil {
		t.lines[key] = &line{turn: semaphore.NewWeighted(1)}
	}
	t.lines[key].waiting++
	return t.lines[key]
}

func (t *turns) leave(key string, l *line) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if l.waiting--; l.waiting == 0 {
		delete(t.lines, key)
	}
}
