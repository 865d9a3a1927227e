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
	if err = errors.Join(err, batch.Commit()); err == nil && r.cfg.Bus != nil {
		_ = r.cfg.Bus.Publish(context.Background(), news{r.id, number, changes}.encode()) // as it will if this fails
	}

	r.mu.Lock()
	defer r.mu.Unlock()
	r.own = 0
	defer r.signal()
	// If the replica has read everything anew meanwhile, apply would bring back what is older.
	if err != nil || r.applied.Load() >= number {
		return err
	}
	if err := r.reload(changes...); err != nil {
		r.leave(err.Error())
	}
	if apply(); r.applied.Load() == r.begun {
		r.advance(number)
	}
	return nil
}
