package query

import (
	"context"
	"slices"

	"github.com/skep-relay/skep/relay/base/history"
	"github.com/skep-relay/skep/relay/core/store"
	"github.com/skep-relay/skep/relay/protocol"
)

// send emits hits, and loads the large ones one at a time. It returns how many were still there.
func (r Reader) send(ctx context.Context, hits []history.Hit, emit Emit) (sent int, err error) {
	for _, hit := range hits {
		if hit.Raw == nil {
			err = r.read(ctx, func(tx store.Tx) error {
				hit.Raw, err = tx.Events.Raw(hit.ID)
				return err
			})
		}
		if hit.Raw != nil {
			err = emit(hit.Raw)
			sent++
		}
		if err != nil {
			return sent, err
		}
	}
	return sent, nil
}

// sendLatest is send for the hits of one query. A large event may be replaced before its turn, and
// the answer would have neither version. So the query is put again, for events that are not in seen.
func (r Reader) sendLatest(
	ctx context.Context, q history.Query, hits []history.Hit, seen map[string]bool, emit Emit,
) error {
	replaceable := q.Filter.Kinds == nil || slices.ContainsFunc(q.Filter.Kinds, protocol.HasSlot)

	for room := q.Max; ; {
		sent, err := r.send(ctx, hits, emit)
		if err != nil {
			return err
		}
		if sent == len(hits) || !replaceable {
			return nil
		}

		room -= sent
		for _, hit := range hits {
			seen[hit.ID] = true
		}

		if hits, err = r.find(ctx, q); err != nil {
			return err
		}
		hits = unseen(hits, seen)
		hits = hits[:min(len(hits), room)]
	}
}

// unseen drops the hits that are in seen, and adds the rest to it.
func unseen(hits []history.Hit, seen map[string]bool) []history.Hit {
	fresh := hits[:0]
	for _, hit := range hits {
		if !seen[hit.ID] {
			seen[hit.ID], fresh = true, append(fresh, hit)
		}
	}
	return fresh
}
