package relay

import (
	"context"
	"time"

	"github.com/skep-relay/skep/relay/base/community"
	"github.com/skep-relay/skep/relay/core/ingest"
	"github.com/skep-relay/skep/relay/core/store"
	"github.com/skep-relay/skep/relay/service/engine"
	"github.com/skep-relay/skep/relay/service/library"
)

// task is work that goes on until its context ends, and then returns nil.
type task = func(context.Context) error

const indexEvery = 5 * time.Second

// timedWork lists what Run runs.
func (r *Relay) timedWork() []task {
	work := []task{
		engine.New(r.Env, r.Pipeline).Run,
		r.API.Git.Run,
		r.API.Push.Run,
		r.tend(chore{"archiving idle channels", time.Minute, r.archiveIdle, idleChannelsBy}),
		r.tend(chore{"sweeping loose files", 2 * time.Second, r.API.Files.Sweep, looseFilesBy}),
		// What a crash has left to index does not hold up the first writes. A search indexes it at once.
		r.after(indexEvery, r.tend(chore{"indexing for search", indexEvery, r.Pipeline.Index, nil})),
		r.tend(chore{"renewing lists", time.Second, r.Pipeline.RenewLists, renewalsBy}),
		r.tend(chore{"sending reminders", time.Second, r.sendReminders, remindersBy}),
		r.tend(chore{"erasing", 5 * time.Second, r.Eraser.Remove, nil}),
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

	return r.Pipeline.Maintain(ctx, id, func(tx *ingest.Tx) error {
		tx.Change.Absent = absent
		return nil
	})
}

func idleChannelsBy(tx store.Tx, by int64) (bool, error) {
	overdue, err := tx.Channels.Overdue(by)
	return len(overdue) > 0, err
}

func looseFilesBy(tx store.Tx, by int64) (bool, error) {
	loose, err := tx.Files.Loose(by - int64(library.LooseFor.Seconds()))
	return len(loose) > 0, err
}

func renewalsBy(tx store.Tx, by int64) (bool, error) {
	due, err := tx.Renewals.Due(by, 1)
	return len(due) > 0, err
}

func remindersBy(tx store.Tx, by int64) (bool, error) {
	due, err := tx.Reminders.Due(by, 1)
	return len(due) > 0, err
}

func (r *Relay) archiveIdle(ctx context.Context, id community.ID) error {
	return r.writeIfDue(ctx, id, idleChannelsBy, func(tx *ingest.Tx) error {
		return tx.ChannelRules().ArchiveOverdue()
	})
}

func (r *Relay) sendReminders(ctx context.Context, id community.ID) error {
	return r.writeIfDue(ctx, id, remindersBy, func(tx *ingest.Tx) error { return tx.ReminderRules().SendDue() })
}

// writeIfDue looks before it writes, since every write calls for another round of each chore.
func (r *Relay) writeIfDue(ctx context.Context, id community.ID, dueBy dueBy, write func(*ingest.Tx) error) error {
	due, err := store.Get(ctx, r.DB, id, func(tx store.Tx) (bool, error) { return dueBy(tx, r.Clock.Now().Unix()) })
	if !due {
		return err
	}
	return r.Pipeline.Maintain(ctx, id, write)
}

// after returns work that begins later.
func (r *Relay) after(delay time.Duration, work task) task {
	begin := r.Clock.Now().Add(delay)
	return func(ctx context.Context) error {
		r.sleep(ctx, begin, nil)
		return work(ctx)
	}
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
