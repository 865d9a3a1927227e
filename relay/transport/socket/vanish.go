package socket

import (
	"context"

	"github.com/skep-relay/skep/relay/base/auth"
	"github.com/skep-relay/skep/relay/core/ingest"
	"github.com/skep-relay/skep/relay/protocol"
)

// handleVanish takes NIP-62's request on a socket that has not been let in. Its signature is all the
// proof that it needs, so that one who was removed or banned can ask too.
func (c *conn) handleVanish(ctx context.Context, e *protocol.Event) error {
	if e.Protected() && e.PubKey != c.proven.Key {
		return errNotAuthenticated
	}
	if err := c.visit.SpendAddressQuota(ctx); err != nil {
		return err
	}

	request := ingest.Submission{Community: c.visit.Site.ID, Caller: auth.Identity{Key: e.PubKey}, Event: e}
	reply, err := c.server.Pipeline.Submit(ctx, request)
	if err != nil {
		return err
	}

	c.send(protocol.OK(e.ID, true, reply))
	return nil
}
