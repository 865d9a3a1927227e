package ingest

import (
	"context"

	"github.com/skep-relay/skep/relay/base/community"
	"github.com/skep-relay/skep/relay/core/store"
)

// Index returns once search finds all that was committed before the call. Indexing costs
// more than the rest of a write and much less in bulk, so it happens behind the OK, in
// steps that other writes can get between.
func (p *Pipeline) Index(ctx context.Context, id community.ID) error {
	last, err := store.Get(ctx, p.env.DB, id, func(tx store.Tx) (int64, error) { return tx.Events.Unindexed() })
	if err != nil {
		return err
	}

	for done := last == 0; !done; {
		err := p.Maintain(ctx, id, func(tx *Tx) (err error) {
			done, err = tx.Events.Index(last)
			return err
		})
		if err != nil {
			return err
		}
	}

	return nil
}
