package control

import (
	"net/http"

	"github.com/skep-relay/skep/app/control/api"
	"github.com/skep-relay/skep/app/daemon"
	"github.com/skep-relay/skep/relay/base/community"
	"github.com/skep-relay/skep/relay/core/ingest"
	"github.com/skep-relay/skep/relay/core/store"
	"github.com/skep-relay/skep/relay/feature/invite"
)

var policyRoutes = []Route{
	reads(api.GetPolicy, getPolicy),
	writes(api.SetPolicy, setPolicy),
	writes(api.ClearPolicy, clearPolicy),
	answers(api.PreviewPolicy, previewPolicy),
	reads(api.ListAcceptances, listAcceptances),
}

func describePolicy(p invite.Policy) api.Policy {
	if !p.Active() {
		return api.Policy{}
	}

	return api.Policy{Terms: p.Terms, Privacy: p.Privacy, RequireAge: p.RequireAge, Version: p.Version()}
}

func getPolicy(_ *call, tx store.Tx, _ api.None) (api.Policy, error) {
	p, err := tx.Invites.Policy()
	return describePolicy(p), err
}

func setPolicy(c *call, tx *ingest.Tx, in api.Policy) (api.Policy, error) {
	if pin := daemon.PolicyPinnedBy(c.config); pin != "" && c.community.ID == community.First {
		return api.Policy{}, refuse(http.StatusConflict, "the join policy cannot be changed here: %s sets it", pin)
	}

	p, err := tx.InviteRules().SetPolicy(invite.Policy{Terms: in.Terms, Privacy: in.Privacy, RequireAge: in.RequireAge})
	return describePolicy(p), err
}

func clearPolicy(c *call, tx *ingest.Tx, _ api.None) (api.Policy, error) {
	return setPolicy(c, tx, api.Policy{})
}

func previewPolicy(_ *call, in api.Markdown) (api.Preview, error) {
	html, err := invite.Render(in.Markdown)
	return api.Preview{HTML: string(html)}, err
}

func listAcceptances(_ *call, tx store.Tx, _ api.None) ([]api.Acceptance, error) {
	all, err := tx.Invites.Acceptances()
	if err != nil {
		return nil, err
	}

	return collect(all, func(a invite.Acceptance) (api.Acceptance, error) {
		p, err := person(tx, a.Key)
		return api.Acceptance{Person: p, Version: a.Version, AcceptedAt: a.AcceptedAt}, err
	})
}
