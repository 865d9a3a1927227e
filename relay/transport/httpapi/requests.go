package httpapi

import (
	"github.com/skep-relay/skep/relay/core/ingest"
	"github.com/skep-relay/skep/relay/core/store"
	"github.com/skep-relay/skep/relay/feature/invite"
)

// listedRequest is a request to join, as the community's managers see it.
type listedRequest struct {
	ID      string `json:"id"`
	Invite  string `json:"invite"`
	Pubkey  string `json:"pubkey"`
	Name    string `json:"name"`
	AskedAt int64  `json:"asked_at"`
}

func listRequest(r invite.Request) listedRequest {
	return listedRequest{ID: r.ID, Invite: r.Invite, Pubkey: r.Key, Name: r.Name, AskedAt: r.AskedAt}
}

func (c *call) listRequests() error {
	if _, _, err := c.manager("list requests by"); err != nil {
		return err
	}

	rows := []listedRequest{}
	err := c.read(func(tx store.Tx) error {
		waiting, err := tx.Invites.Waiting(c.Env.Clock.Now().Unix())
		for _, request := range waiting {
			if !request.Rejoins() { // those are for the operator alone
				rows = append(rows, listRequest(request))
			}
		}
		return err
	})
	return c.answer(map[string]any{"requests": rows}, err)
}

func (c *call) admitRequest() error   { return c.answerRequest(invite.Rules.Admit) }
func (c *call) declineRequest() error { return c.answerRequest(invite.Rules.Decline) }

func (c *call) answerRequest(answer func(invite.Rules, string) (invite.Request, error)) error {
	pass, body, err := c.manager("answer requests by")
	if err != nil {
		return err
	}

	var which struct{ ID string }
	if err := decode(body, &which, "answer"); err != nil {
		return err
	}

	var request invite.Request
	err = c.Manage(c.ctx(), pass.Identity, func(tx *ingest.Tx) error {
		request, err = answer(tx.InviteRules(), which.ID)
		return err
	})
	return c.answer(listRequest(request), err)
}
