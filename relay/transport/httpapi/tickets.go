package httpapi

import (
	"cmp"

	"github.com/skep-relay/skep/relay/base/auth"
	"github.com/skep-relay/skep/relay/core/ingest"
	"github.com/skep-relay/skep/relay/feature/invite"
	"github.com/skep-relay/skep/relay/protocol"
)

// ticketRoutes has no route that makes a ticket: only the control API does.
func ticketRoutes() []route {
	return []route{
		{pattern: "POST /api/tickets/claim", handle: (*call).claimTicket},
		{pattern: "POST /api/tickets/ask", handle: (*call).askToRejoin},
	}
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
	return c.answer(map[string]any{"former_pubkey": protocol.OrNull(former)}, err)
}

func (c *call) askToRejoin() error {
	var state invite.RejoinState
	err := c.claim(func(id auth.Identity, claim invite.Claim) error {
		return c.Pipeline.Do(c.ctx(), c.Site.ID, id.Key, func(tx *ingest.Tx) (err error) {
			state, err = tx.RejoinRules().Ask(claim.Name, c.Network())
			return err
		})
	})
	if err != nil {
		return err
	}

	if state.New {
		_ = c.SpendAddressQuota(c.ctx()) // anyone can ask; this slows the next from the same address
		c.Env.Log.Info(`somebody who lost their key asks to rejoin; see "skep invite waiting"`)
	}
	return c.ok(map[string]any{
		"status": cmp.Or(state.Answer, "waiting"), "former_pubkey": protocol.OrNull(state.Former),
	})
}
