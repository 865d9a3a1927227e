package httpapi

import (
	"html/template"
	"net/http"

	"github.com/skep-relay/skep/relay/core/store"
	"github.com/skep-relay/skep/relay/feature/invite"
	"github.com/skep-relay/skep/relay/protocol"
)

// policyRoutes need no signature: a newcomer reads the policy before they have a key.
func policyRoutes() []route {
	return []route{
		{pattern: "GET /api/join-policy", handle: (*call).joinPolicy},
		{
			pattern: "GET /api/join-policy/terms",
			handle:  policyPage("Terms of Service", func(p invite.Policy) string { return p.Terms }),
		},
		{
			pattern: "GET /api/join-policy/privacy",
			handle:  policyPage("Privacy Policy", func(p invite.Policy) string { return p.Privacy }),
		},
		{pattern: "POST /api/invites/accept-policy", handle: (*call).acceptPolicy},
	}
}

var errNoPolicy = protocol.Refuse(http.StatusNotFound, "join_policy_not_configured")

func (c *call) policy() (invite.Policy, error) {
	return get(c, func(tx store.Tx) (invite.Policy, error) { return tx.Invites.Policy() })
}

func (c *call) joinPolicy() error {
	policy, err := c.policy()
	if err != nil {
		return err
	}
	if !policy.Active() {
		return c.ok(struct{}{})
	}

	return c.ok(map[string]any{"policy": map[string]any{
		"terms_markdown":           protocol.OrNull(policy.Terms),
		"privacy_markdown":         protocol.OrNull(policy.Privacy),
		"age_attestation_required": policy.RequireAge,
		"version":                  policy.Version(),
	}})
}

var policyTemplate = template.Must(template.New("").Parse(`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>{{.Title}}</title>
<style>body { font: 1rem/1.6 system-ui, sans-serif; max-width: 42rem;
  margin: 2rem auto; padding: 0 1rem; overflow-wrap: anywhere }</style>
<main>{{.Body}}</main>
</html>
`))

func policyPage(title string, text func(invite.Policy) string) func(*call) error {
	return func(c *call) error {
		policy, err := c.policy()
		if err != nil {
			return err
		}
		if text(policy) == "" {
			return errNoPolicy
		}

		body, err := invite.Render(text(policy))
		if err != nil {
			return err
		}

		c.w.Header().Set("Content-Type", "text/html; charset=utf-8")
		c.w.Header().Set("Content-Security-Policy", "default-src 'none'; style-src 'unsafe-inline'")

		// It fails only if the client has gone.
		_ = policyTemplate.Execute(c, map[string]any{"Title": title, "Body": body})
		return nil
	}
}

func (c *call) acceptPolicy() error {
	body, err := c.body()
	if err != nil {
		return err
	}

	policy, err := c.policy()
	if err != nil {
		return err
	}
	if !policy.Active() {
		return errNoPolicy
	}

	var consent struct {
		Code         string `json:"code"`
		Version      string `json:"policy_version"`
		AgeConfirmed bool   `json:"age_confirmed"`
	}

	if err := decode(body, &consent, "policy acceptance"); err != nil {
		return err
	}
	if consent.Version != policy.Version() || policy.RequireAge && !consent.AgeConfirmed {
		return protocol.Refuse(http.StatusBadRequest, "join_policy_not_accepted")
	}

	receipt := invite.NewSeal(c.Env.RelayKey).Receipt(consent.Code, policy, c.Env.Clock.Now())
	return c.ok(map[string]string{"receipt": receipt})
}
