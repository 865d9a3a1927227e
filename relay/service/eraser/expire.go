package eraser

import (
	"context"
	"fmt"
	"time"

	"github.com/skep-relay/skep/relay/base/community"
	"github.com/skep-relay/skep/relay/core/store"
	"github.com/skep-relay/skep/relay/feature/erasure"
)

// Expire removes the messages that have outlived their retention. It looks at history once an
// hour, or when the retention has changed, and writes only if it finds something.
func (e *Eraser) Expire(ctx context.Context, id community.ID) error {
	now := e.env.Clock.Now()
	retention, err := store.Get(ctx, e.env.DB, id, func(tx store.Tx) (erasure.Retention, error) {
		return tx.Erasures.Retention()
	})
	if len(retention) == 0 {
		return err
	}

	round := fmt.Sprint(now.Truncate(time.Hour).Unix(), retention)
	if last, _ := e.expired.Load(id); last == round {
		return nil
	}

	selections, err := store.Get(ctx, e.env.DB, id, func(tx store.Tx) ([]erasure.Selection, error) {
		return retention.Selections(tx.Channels, now)
	})
	if err != nil {
		return err
	}

	found, err := e.remove(ctx, id, selections)
	if err != nil {
		return err
	}

	e.expired.Store(id, round)
	if !found {
		return nil
	}
	return e.dropBytes(ctx, id)
}
