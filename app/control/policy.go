package control

import (
	"context"
	"net/http"

	"github.com/skep-relay/skep/app/daemon"
	"github.com/skep-relay/skep/relay/base/community"
	"github.com/skep-relay/skep/relay/core/ingest"
	"github.com/skep-relay/skep/relay/core/store"
	"github.com/skep-relay/skep/relay/feature/invite"
)

var policyRoutes = []route{
	{"GET /policy", getPolicy},
	{"PUT /policy", withBody(setPolicy)},
	{"DELETE /policy", func(c *call) (any, error) { return setPolicy(c, Policy{}) }},
	{"POST /policy/preview", withBody(previewPolicy)},
	{"GET /policy/acceptances", listAcceptances},
}

// Policy is what newcomers must accept.
type Policy struct {
	Terms      string `json:"terms_markdown"`
	Privacy    string `json:"privacy_markdown"`
	RequireAge bool   `json:"age_attestation_required"`
	// Version follows from the rest, and is "" if there is no policy.
	Version string `json:"version"`
}

// Acceptance says that a member accepted a version of the policy.
type Acceptance struct {
	Person
	Version    string `json:"version"`
	AcceptedAt int64  `json:"accepted_at"`
}

func describePolicy(p invite.Policy) Policy {
	if !p.Active() {
		return Policy{}
	}
	return Policy{Terms: p.Terms, Privacy: p.Privacy, RequireAge: p.RequireAge, Version: p.Version()}
}

// Policy returns the join policy.
func (c *Client) Policy(ctx context.Context) (Policy, error) {
	return request[Policy](ctx, c, http.MethodGet, "/policy", nil)
}

func getPolicy(c *call) (any, error) {
	return c.read(func(tx store.Tx) (any, error) {
		p, err := tx.Invites.Policy()
		return describePolicy(p), err
	})
}

// SetPolicy replaces the join policy, and returns it with its version.
func (c *Client) SetPolicy(ctx context.Context, policy Policy) (Policy, error) {
	return request[Policy](ctx, c, http.MethodPut, "/policy", policy)
}

// ClearPolicy removes the join policy.
func (c *Client) ClearPolicy(ctx context.Context) error {
	return c.Do(ctx, http.MethodDelete, "/policy", nil, nil)
}

func setPolicy(c *call, in Policy) (any, error) {
	if pin := daemon.PolicyPinnedBy(c.Config()); pin != "" && c.community.ID == community.First {
		return nil, refuse(http.StatusConflict, "the join policy cannot be changed here: %s sets it", pin)
	}
	return c.write(func(tx *ingest.Tx) (any, error) {
		p, err := tx.InviteRules().SetPolicy(invite.Policy{Terms: in.Terms, Privacy: in.Privacy, RequireAge: in.RequireAge})
		return describePolicy(p), err
	})
}

type policyDraft struct {
	Markdown string `json:"markdown"`
}

func previewPolicy(_ *call, in policyDraft) (any, error) {
	html, err := invite.Render(in.Markdown)
	return map[string]any{"html": html}, err
}

// Acceptances lists who accepted which version, newest first.
func (c *Client) Acceptances(ctx context.Context) ([]Acceptance, error) {
	return request[[]Acceptance](ctx, c, http.MethodGet, "/policy/acceptances", nil)
}

func listAcceptances(c *call) (any, error) {
	return c.read(func(tx store.Tx) (any, error) {
		all, err := tx.Invites.Acceptances()
		if err != nil {
			return nil, err
		}
		return collect(all, func(a invite.Acceptance) (Acceptance, error) {
			p, err := person(tx, a.Key)
			return Acceptance{Person: p, Version: a.Version, AcceptedAt: a.AcceptedAt}, err
		})
	})
}
