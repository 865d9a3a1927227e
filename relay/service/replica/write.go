package replica

import (
	"context"
	"errors"
	"slices"

	"github.com/skep-relay/skep/relay/base/act"
	"github.com/skep-relay/skep/relay/core/store"
)

// Begin implements ingest.Committer. It catches up while it has the write lock, so no
// write is judged by settings or hosts that an earlier one has changed.
func (r *Replica) Begin(ctx context.Context) (store.Batch, error) {
	batch, err := r.relay.DB.Begin(ctx)
	if err != nil {
		return nil, err
	}

	if r.begun, err = r.reach(ctx, batch.In(0).Replicas.Latest); err != nil {
		_ = batch.Commit() // it is empty
		return nil, err
	}
	return batch, nil
}

// Commit implements ingest.Committer. The other replicas hear of the changes first.
func (r *Replica) Commit(batch store.Batch, changes []act.Change, apply func()) error {
	if !slices.ContainsFunc(changes, act.Change.AffectsMemory) {
		return batch.Commit()
	}

	number := r.begun + 1
	r.mu.Lock()
	r.own = number
	r.mu.Unlock()

	// If the commit happened in spite of an error, the counter will show a gap, here too.
	err := batch.In(0).Replicas.SetLatest(number)
	err = errors.Join(err, batch.Commit())
	if err == nil {
		r.publish(announcement{r.id, number, changes})
	}

	r.mu.Lock()
	defer r.mu.Unlock()

	r.own = 0
	defer r.signal()

	if err != nil {
		return err
	}

	// If the replica has read everything anew meanwhile, apply would bring back what is older.
	if r.applied.Load() >= number {
		return nil
	}

	if err := r.reload(changes...); err != nil {
		r.leave(err.Error())
	}

	apply()
	if r.applied.Load() == r.begun {
		r.advance(number)
	}
	return nil
}

// publish tells the other replicas of a commit. If that fails, the counter shows them a gap.
func (r *Replica) publish(n announcement) {
	if r.cfg.Bus != nil {
		_ = r.cfg.Bus.Publish(context.Background(), n.encode())
	}
}
