package relay

import (
	"context"
	"errors"
	"math"
	"time"

	"github.com/skep-relay/skep/relay/base/community"
	"github.com/skep-relay/skep/relay/core/store"
)

// nap is the longest that a timer is trusted. Timers stand still while a laptop sleeps.
const nap = 30 * time.Second

// chore is work that follows from what has been stored. While there is none, it sets no timer.
type chore struct {
	what  string
	every time.Duration // the least time between two rounds
	do    func(context.Context, community.ID) error
	dueBy dueBy // nil if the work never waits for a time
}

// dueBy reports whether work waits for a time that is no later than by.
type dueBy = func(tx store.Tx, by int64) (bool, error)

// never is the wait of a chore that has nothing to do until something is stored.
const never = time.Duration(math.MaxInt64)

// tend returns work that does a chore for each community, at once and then whenever there may be more.
func (r *Relay) tend(c chore) task {
	return func(ctx context.Context) error {
		for ctx.Err() == nil {
			began := r.Clock.Now()
			_, stored := r.Stored.Next()

			var due time.Time
			if wait := r.round(ctx, c, began); wait != never {
				due = began.Add(wait)
			}

			r.sleep(ctx, due, stored)
			r.sleep(ctx, began.Add(c.every), nil)
		}
		return nil
	}
}

// round does a chore once, and returns how long after now it is needed again if nothing more is stored.
func (r *Relay) round(ctx context.Context, c chore, now time.Time) time.Duration {
	soonest := never
	if r.Replica != nil { // Another one may have stored something, and stopped.
		soonest = 0
	}

	for _, each := range r.Directory.All() {
		failure := c.do(ctx, each.ID)
		wait, err := r.nextRound(ctx, c, each.ID, now)
		if ctx.Err() != nil {
			return 0
		}

		if err := errors.Join(failure, err); err != nil {
			r.Log.Error(c.what+" failed", "error", err)
			wait = 0
		}
		soonest = min(soonest, wait)
	}
	return soonest
}

func (r *Relay) nextRound(ctx context.Context, c chore, id community.ID, now time.Time) (time.Duration, error) {
	if c.dueBy == nil {
		return never, nil
	}

	return store.Get(ctx, r.DB, id, func(tx store.Tx) (time.Duration, error) {
		ever, err := c.dueBy(tx, math.MaxInt64)
		if !ever {
			return never, err
		}

		soon, err := c.dueBy(tx, now.Add(nap).Unix())
		if soon {
			return 0, err
		}
		return nap, err
	})
}

// sleep returns at a time, unless that is zero, or when woken.
func (r *Relay) sleep(ctx context.Context, until time.Time, woken <-chan struct{}) {
	var alarm <-chan time.Time
	if !until.IsZero() {
		timer := r.Clock.NewTimer(r.Clock.Until(until))
		defer timer.Stop()

		if !r.Clock.Now().Before(until) { // The clock may have jumped while the timer was being set.
			return
		}
		alarm = timer.Chan()
	}

	select {
	case <-alarm:
	case <-woken:
	case <-ctx.Done():
	}
}
