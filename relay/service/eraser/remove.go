package eraser

import (
	"context"

	"github.com/skep-relay/skep/relay/base/community"
	"github.com/skep-relay/skep/relay/base/history"
	"github.com/skep-relay/skep/relay/core/ingest"
	"github.com/skep-relay/skep/relay/core/store"
	"github.com/skep-relay/skep/relay/feature/erasure"
)

const (
	// perWrite is how many things one write removes, and so how long others wait for it.
	perWrite = 50
	// mostAnnounced is how many of a selection's events, the newest, connected clients are told of.
	// More would crowd out what is being said, and clients drop the rest when they next read.
	mostAnnounced = 500
)

// remove takes out what some selections cover, and reports whether that was anything.
func (e *Eraser) remove(ctx context.Context, id community.ID, selections []erasure.Selection) (found bool, _ error) {
	for _, selection := range selections {
		removed, err := e.removeSelection(ctx, id, selection)
		if err != nil {
			return false, err
		}
		found = found || removed > 0
	}

	return found, nil
}

// removeSelection goes from the newest event to the oldest, so that replies go before their root.
func (e *Eraser) removeSelection(ctx context.Context, id community.ID, s erasure.Selection) (removed int, _ error) {
	q := history.Query{Filter: s.Filter, AcceptedOrder: true, Max: perWrite}
	for {
		var hits []history.Hit
		ids, err := store.Get(ctx, e.env.DB, id, func(tx store.Tx) (_ []string, err error) {
			hits, err = tx.Events.Find(q)
			if err != nil {
				return nil, err
			}
			return unspared(tx, s, hits)
		})
		if len(hits) == 0 {
			return removed, err
		}
		if err != nil {
			return 0, err
		}

		last := hits[len(hits)-1]
		q.After, q.AfterSeq = &last.Position, last.Seq
		if len(ids) == 0 {
			continue
		}

		err = e.pipeline.Maintain(ctx, id, func(tx *ingest.Tx) error { return tx.Remove(ids, removed < mostAnnounced) })
		if err != nil {
			return 0, err
		}
		removed += len(ids)
	}
}

func unspared(tx store.Tx, s erasure.Selection, hits []history.Hit) (ids []string, _ error) {
	for _, hit := range hits {
		spared, err := isSpared(tx, s, hit.ID)
		if err != nil {
			return nil, err
		}
		if !spared {
			ids = append(ids, hit.ID)
		}
	}

	return ids, nil
}

func isSpared(tx store.Tx, s erasure.Selection, id string) (bool, error) {
	if s.Spares == nil {
		return false, nil
	}

	entry, err := tx.Events.Get(id)
	if entry == nil {
		return true, err
	}
	return s.Spares(tx.Threads, entry)
}
