package control

import (
	"context"
	"net/http"
	"net/url"

	"github.com/skep-relay/skep/relay/core/ingest"
	"github.com/skep-relay/skep/relay/core/store"
	"github.com/skep-relay/skep/relay/feature/invite"
)

var inviteRoutes = []route{
	{"GET /invites", listInvites},
	{"POST /invites", createInvite},
	{"DELETE /invites/{id}", revokeInvite},
}

// Invite is an invite, without its code.
type Invite struct {
	ID            string       `json:"id"`
	Label         string       `json:"label"`
	CreatedBy     string       `json:"created_by"`
	CreatedAt     int64        `json:"created_at"`
	ExpiresAt     int64        `json:"expires_at"`
	MaxUses       *int         `json:"max_uses"`
	Uses          int          `json:"uses"`
	UsesRemaining *int         `json:"uses_remaining"`
	State         invite.State `json:"state"`
	// Address is where its link leads. DeadAddress marks an open invite whose address
	// is not the community's now.
	Address     string `json:"address"`
	DeadAddress bool   `json:"dead_address"`
	// Agent is whether it admits agents, and not people.
	Agent bool `json:"agent"`
	// Joined holds those who joined by it and are still members.
	Joined []Person `json:"joined"`
}

// Invites lists the community's invites, newest first.
func (c *Client) Invites(ctx context.Context) ([]Invite, error) {
	return request[[]Invite](ctx, c, http.MethodGet, "/invites", nil)
}

func listInvites(c *call) (any, error) {
	return c.read(func(tx store.Tx) (any, error) {
		roster, err := tx.Members.Roster()
		if err != nil {
			return nil, err
		}
		keys := map[string][]string{}
		for _, m := range roster {
			keys[m.Invite] = append(keys[m.Invite], m.Key)
		}
		invites, err := tx.Invites.All()
		if err != nil {
			return nil, err
		}
		return collect(invites, func(i invite.Invite) (Invite, error) {
			joined, err := collect(keys[i.ID], func(key string) (Person, error) { return person(tx, key) })
			return Invite{
				ID: i.ID, Label: i.Label, CreatedBy: i.CreatedBy, CreatedAt: i.CreatedAt, ExpiresAt: i.ExpiresAt,
				MaxUses: i.MaxUses, Uses: i.Uses, UsesRemaining: i.Remaining(), State: i.State(c.Clock.Now()), Joined: joined,
				Address: i.Address, DeadAddress: c.doctor().DeadAddress(i),
				Agent: i.ForAgents(),
			}, err
		})
	})
}

// CreateInvite mints an invite. Nothing else ever returns its code.
func (c *Client) CreateInvite(ctx context.Context, terms invite.Terms) (invite.Minted, error) {
	return request[invite.Minted](ctx, c, http.MethodPost, "/invites", terms)
}

type newInvite struct {
	invite.Terms
	Agent *AgentTerms `json:"agent"`
}

// CreateAgentInvite is CreateInvite for an invite that admits agents.
func (c *Client) CreateAgentInvite(ctx context.Context, terms invite.Terms, agent AgentTerms) (invite.Minted, error) {
	return request[invite.Minted](ctx, c, http.MethodPost, "/invites", newInvite{terms, &agent})
}

func createInvite(c *call) (any, error) {
	in := newInvite{Terms: invite.Terms{MaxUses: new(1)}} // Only a null, said outright, lifts the limit.
	if err := decodeInto(c.r, &in); err != nil {
		return nil, err
	}
	return c.write(func(tx *ingest.Tx) (_ any, err error) {
		if in.Agent != nil {
			if in.Terms.Agent, err = in.Agent.grant(tx.Tx); err != nil {
				return nil, err
			}
		}
		return tx.InviteRules().Mint(in.Terms, c.address().HTTP())
	})
}

// RevokeInvite ends an invite, given by its id or code.
func (c *Client) RevokeInvite(ctx context.Context, id string) error {
	return c.Do(ctx, http.MethodDelete, "/invites/"+url.PathEscape(id), nil, nil)
}

func revokeInvite(c *call) (any, error) {
	return c.write(func(tx *ingest.Tx) (any, error) {
		_, err := tx.InviteRules().Revoke(c.r.PathValue("id"))
		return nil, err
	})
}
