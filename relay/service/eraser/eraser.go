// Package eraser carries out erasures and retention, in small writes that others get between.
// It keeps no place in its work: after a crash it looks for what is left.
package eraser

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/skep-relay/skep/relay/base/community"
	"github.com/skep-relay/skep/relay/core/env"
	"github.com/skep-relay/skep/relay/core/ingest"
	"github.com/skep-relay/skep/relay/core/store"
	"github.com/skep-relay/skep/relay/feature/erasure"
	"github.com/skep-relay/skep/relay/feature/media"
	"github.com/skep-relay/skep/relay/feature/workflow"
	"github.com/skep-relay/skep/relay/protocol"
	"github.com/skep-relay/skep/relay/service/library"
)

// Eraser works for every community. It is safe for concurrent use.
type Eraser struct {
	env      *env.Env
	pipeline *ingest.Pipeline
	files    *library.Library

	expiring sync.Mutex
	looked   sync.Map // by community, the hour of Expire's last look

	mu      sync.Mutex
	removed map[community.ID]map[erasure.Erasure]bool // those of which only bytes are left
}

// New returns an eraser, which does nothing until it is asked to.
func New(e *env.Env, pipeline *ingest.Pipeline, files *library.Library) *Eraser {
	return &Eraser{env: e, pipeline: pipeline, files: files, removed: map[community.ID]map[erasure.Erasure]bool{}}
}

// Remove takes what the pending erasures cover out of every read. Their bytes are left to Finish.
func (e *Eraser) Remove(ctx context.Context, id community.ID) error {
	e.mu.Lock()
	defer e.mu.Unlock()

	_, err := e.removePending(ctx, id)
	return err
}

// Finish returns once the erasures that were pending have left no bytes behind. After a person's,
// writes may have to wait for it, so members must not be able to bring it about at will.
func (e *Eraser) Finish(ctx context.Context, id community.ID) error {
	e.mu.Lock()
	defer e.mu.Unlock()

	pending, err := e.removePending(ctx, id)
	if len(pending) == 0 {
		return err
	}

	ofPerson := slices.ContainsFunc(pending, func(one erasure.Erasure) bool { return !one.OfEvent })
	if err := e.dropBytes(ctx, id, ofPerson); err != nil {
		return err
	}

	delete(e.removed, id)
	return inWrites(ctx, e, id, pending, func(tx *ingest.Tx, done erasure.Erasure) error {
		return tx.Erasures.Finish(done)
	})
}

// removePending returns the pending erasures, once all are carried out.
func (e *Eraser) removePending(ctx context.Context, id community.ID) ([]erasure.Erasure, error) {
	pending, err := store.Get(ctx, e.env.DB, id, func(tx store.Tx) ([]erasure.Erasure, error) {
		return tx.Erasures.Pending()
	})
	if err != nil {
		return nil, err
	}

	relayKeys := sync.OnceValues(func() ([]string, error) { // They are found by reading the audit log.
		return store.Get(ctx, e.env.DB, id, func(tx store.Tx) ([]string, error) {
			return erasure.RelayKeys(tx.Erasures, e.env.RelayKey.Public())
		})
	})

	removed := map[erasure.Erasure]bool{}
	for _, one := range pending {
		removed[one] = true
		if e.removed[id][one] {
			continue
		}

		keys, err := relayKeys()
		if err != nil {
			return nil, err
		}

		if err := e.carryOut(ctx, id, one, keys); err != nil {
			return nil, err
		}
	}

	e.removed[id] = removed
	return pending, nil
}

func (e *Eraser) carryOut(ctx context.Context, id community.ID, one erasure.Erasure, relayKeys []string) error {
	if _, err := e.remove(ctx, id, one.Selections(relayKeys)); err != nil {
		return err
	}

	if err := e.removeCopies(ctx, id, one.Subject); err != nil {
		return err
	}
	if err := e.pruneRuns(ctx, id); err != nil {
		return err
	}
	if one.OfEvent {
		return nil
	}

	if err := e.removeUploads(ctx, id, one); err != nil {
		return err
	}
	return e.pipeline.Maintain(ctx, id, func(tx *ingest.Tx) error { return tx.Erasures.Forget(one) })
}

// removeCopies removes the runs and messages in which workflows have repeated a key's words,
// or an event's. A run may post one more while this works.
func (e *Eraser) removeCopies(ctx context.Context, id community.ID, subject string) error {
	for {
		copies, err := store.Get(ctx, e.env.DB, id, func(tx store.Tx) ([]string, error) {
			return tx.Workflows.Copies(subject)
		})
		if len(copies) == 0 {
			return err
		}

		err = inWrites(ctx, e, id, copies, func(tx *ingest.Tx, copyID string) error {
			if protocol.IsID(copyID) {
				return tx.Remove([]string{copyID}, true)
			}
			return tx.WorkflowRules().DropRun(copyID)
		})
		if err != nil {
			return err
		}
	}
}

// pruneRuns removes the runs of the workflows that have gone. The engine would too, but maybe too late.
func (e *Eraser) pruneRuns(ctx context.Context, id community.ID) error {
	for more := true; more; {
		err := e.pipeline.Maintain(ctx, id, func(tx *ingest.Tx) error {
			turn, err := tx.WorkflowRules().Advance(workflow.Queue{Of: workflow.Finished}, false)
			more = turn.Run != ""
			return err
		})
		if err != nil {
			return err
		}
	}

	return nil
}

func (e *Eraser) removeUploads(ctx context.Context, id community.ID, of erasure.Erasure) error {
	uploads, err := store.Get(ctx, e.env.DB, id, func(tx store.Tx) ([]media.File, error) {
		return tx.Erasures.Uploads(of.Subject, of.Until)
	})
	if err != nil {
		return err
	}

	return inWrites(ctx, e, id, uploads, func(tx *ingest.Tx, file media.File) error {
		return tx.ErasureRules().DropUpload(file.SHA256, of.Subject)
	})
}

// dropBytes deletes the bytes of what was removed, from the files and from the database.
func (e *Eraser) dropBytes(ctx context.Context, id community.ID, rewrite bool) error {
	if err := e.files.Sweep(ctx, id); err != nil {
		return err
	}

	if err := e.env.DB.Scrub(ctx, rewrite); err != nil {
		return fmt.Errorf("overwriting what was deleted: %w", err)
	}
	return nil
}

// inWrites calls f for each item, a few to a write.
func inWrites[T any](ctx context.Context, e *Eraser, id community.ID, items []T, f func(*ingest.Tx, T) error) error {
	for some := range slices.Chunk(items, perWrite) {
		err := e.pipeline.Maintain(ctx, id, func(tx *ingest.Tx) error {
			for _, item := range some {
				if err := f(tx, item); err != nil {
					return err
				}
			}
			return nil
		})
		if err != nil {
			return err
		}
	}

	return nil
}
