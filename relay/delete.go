package relay

import (
	"context"

	"github.com/skep-relay/skep/relay/base/community"
	"github.com/skep-relay/skep/relay/core/ingest"
)

// DeleteCommunity removes a community and all that is in it, as the operator. The bytes outside the database
// go first, so that a deletion which was cut off can be repeated.
func (r *Relay) DeleteCommunity(ctx context.Context, c *community.Community) error {
	if err := c.CheckDeletable(); err != nil {
		return err
	}

	ctx = context.WithoutCancel(ctx)
	if err := r.API.Files.DeleteAll(ctx, c); err != nil {
		return err
	}
	if err := r.API.Git.DeleteAll(ctx, c.ID); err != nil {
		return err
	}

	return r.Pipeline.Operate(ctx, community.First, func(tx *ingest.Tx) error { return tx.DeleteCommunity(c) })
}
