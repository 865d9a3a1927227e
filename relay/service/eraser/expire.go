package eraser

import (
	"context"
	"time"

	"github.com/skep-relay/skep/relay/base/act"
	"github.com/skep-relay/skep/relay/base/community"
	"github.com/skep-relay/skep/relay/core/store"
	"github.com/skep-relay/skep/relay/feature/erasure"
)

// off stands for the hour of the last look, where that found no retention.
const off int64 = -1

// Notice hears of a write that this process has committed.
func (e *Eraser) Notice(change act.Change) {
	if change.Retention {
		e.looked.Delete(change.Community)
	}
}

// Expire removes the messages that have outlived their retention. It looks when the retention has
// changed, and then once an hour unless it is off. It writes only if it finds something.
func (e *Eraser) Expire(ctx context.Context, id community.ID) error {
	e.expiring.Lock()
	defer e.expiring.Unlock()

	now := e.env.Clock.Now()
	hour := now.Truncate(time.Hour).Unix()
	if last, _ := e.looked.Load(id); last == hour || last == off {
		return nil
	}

	e.looked.Store(id, hour)
	isSet, err := e.expire(ctx, id, now)
	switch {
	case err != nil:
		e.looked.Delete(id)
	case !isSet && e.env.Peers == nil: // Another replica could set one, and stop.
		e.looked.CompareAndSwap(id, hour, off)
	}
	return err
}

func (e *Eraser) expire(ctx context.Context, id community.ID, now time.Time) (isSet bool, _ error) {
	selections, err := store.Get(ctx, e.env.DB, id, func(tx store.Tx) ([]erasure.Selection, error) {
		retention, err := tx.Erasures.Retention()
		if len(retention) == 0 {
			return nil, err
		}
		return retention.Selections(tx.Channels, now)
	})
	if len(selections) == 0 {
		return false, err
	}

	found, err := e.remove(ctx, id, selections)
	if !found {
		return true, err
	}
	return true, e.dropBytes(ctx, id, false)
}
