package relay

import (
	"context"
	"time"

	"github.com/skep-relay/skep/relay/ingest"
)

// timedWork lists what Run runs. Each returns nil when its context ends.
func (r *Relay) timedWork() []func(context.Context) error {
	return []func(context.Context) error{
		r.sweep("archiving idle channels", time.Minute, func(tx *ingest.Tx) error { return tx.ChannelRules().ArchiveOverdue() }),
	}
}

// sweep returns work that runs f in each community at intervals, as a write by the
// relay. If f finds nothing to change, nothing touches the disk.
func (r *Relay) sweep(what string, every time.Duration, f func(*ingest.Tx) error) func(context.Context) error {
	return func(ctx context.Context) error {
		ticker := r.Clock.NewTicker(every)
		defer ticker.Stop()
		for {
			for _, c := range r.Directory.All() {
				if err := r.Pipeline.Do(ctx, c.ID, r.RelayKey.Public(), f); err != nil && ctx.Err() == nil {
					r.Log.Error(what+" failed", "error", err)
				}
			}
			select {
			case <-ctx.Done():
				return nil
			case <-ticker.Chan():
			}
		}
	}
}
