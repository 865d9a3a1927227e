package relay

import (
	"context"
	"time"

	"github.com/skep-relay/skep/relay/base/community"
	"github.com/skep-relay/skep/relay/core/ingest"
	"github.com/skep-relay/skep/relay/core/store"
	"github.com/skep-relay/skep/relay/service/engine"
)

// task is work that goes on until its context ends, and then returns nil.
type task = func(context.Context) error

// timedWork lists what Run runs.
func (r *Relay) timedWork() []task {
	work := []task{
		engine.New(r.Env, r.Pipeline).Run,
		r.sweep("archiving idle channels", time.Minute, func(tx *ingest.Tx) error {
			return tx.ChannelRules().ArchiveOverdue()
		}),
		r.API.Git.Run,
		r.API.Push.Run,
		r.repeat("sweeping loose files", 2*time.Second, r.API.Files.Sweep),
		r.repeat("indexing for search", 5*time.Second, r.Pipeline.Index),
		r.repeat("renewing lists", time.Second, r.Pipeline.RenewLists),
		r.repeat("sending reminders", time.Second, r.sendReminders),
		r.repeat("erasing", 5*time.Second, r.Eraser.Remove),
		r.repeat("overwriting what was erased", time.Hour, r.Eraser.Finish),
		r.repeat("deleting old messages", time.Minute, r.Eraser.Expire),
	}
	if r.Replica != nil {
		work = append(work, r.repeat("telling other replicas who has left", time.Second, r.tellAbsent))
	}
	return work
}

func (r *Relay) tellAbsent(ctx context.Context, id community.ID) error {
	absent := r.Hub.Absent(id)
	if len(absent) == 0 {
		return nil
	}

	return r.Pipeline.Do(ctx, id, r.RelayKey.Public(), func(tx *ingest.Tx) error {
		tx.Change.Absent = absent
		return nil
	})
}

// sendReminders looks before it writes, so that an idle relay leaves the writer alone.
func (r *Relay) sendReminders(ctx context.Context, id community.ID) error {
	due, err := store.Get(ctx, r.DB, id, func(tx store.Tx) ([]string, error) {
		return tx.Reminders.Due(r.Clock.Now().Unix(), 1)
	})
	if len(due) == 0 {
		return err
	}

	return r.Pipeline.Do(ctx, id, r.RelayKey.Public(), func(tx *ingest.Tx) error {
		return tx.ReminderRules().SendDue()
	})
}

// sweep returns work that runs f in each community at intervals, as a write by the
// relay. If f finds nothing to change, nothing touches the disk.
func (r *Relay) sweep(what string, every time.Duration, f func(*ingest.Tx) error) task {
	return r.repeat(what, every, func(ctx context.Context, id community.ID) error {
		return r.Pipeline.Do(ctx, id, r.RelayKey.Public(), f)
	})
}

// repeat returns work that runs f for each community, at once and then at intervals.
func (r *Relay) repeat(what string, every time.Duration, f func(context.Context, community.ID) error) task {
	return func(ctx context.Context) error {
		ticker := r.Clock.NewTicker(every)
		defer ticker.Stop()

		for {
			for _, c := range r.Directory.All() {
				err := f(ctx, c.ID)
				if ctx.Err() != nil {
					return nil
				}
				if err != nil {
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
