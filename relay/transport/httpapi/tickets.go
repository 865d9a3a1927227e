package httpapi

import (
	"github.com/skep-relay/skep/relay/base/auth"
	"github.com/skep-relay/skep/relay/core/ingest"
	"github.com/skep-relay/skep/relay/feature/invite"
	"github.com/skep-relay/skep/relay/protocol"
)

// ticketRoutes has no route that makes a ticket: only the control API does.
func ticketRoutes() []route {
	return []route{{pattern: "POST /api/tickets/claim", handle: (*call).claimTicket}}
}

func (c *call) claimTicket() error {
	var former string
	err := c.claim(func(id auth.Identity, claim invite.Claim) error {
		err := c.Pipeline.Do(c.ctx(), c.Site.ID, id.Key, func(tx *ingest.Tx) (err error) {
			if former, err = tx.TicketRules().Claim(claim.Code); err != nil {
				return err
			}
			// Screening comes last, since a ticket may put the key on the allowlist.
			_, err = tx.Membership().Screen(id)
			return err
		})

		if refusal := protocol.AsRefusal(err); refusal != nil {
			return refusal.By(id.Key)
		}
		return err
	})
	if err != nil {
		return err
	}
	return c.ok(map[string]any{"former_pubkey": orNull(former)})
}
