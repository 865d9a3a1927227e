package control

import (
	"context"
	"fmt"
	"net/http"
	"net/netip"
	"slices"
	"strings"

	"github.com/skep-relay/skep/relay/base/community"
	"github.com/skep-relay/skep/relay/feature/workflow"
	"github.com/skep-relay/skep/relay/feature/workflow/outbound"
)

// Saved answers a call that may have made a webhook's secret. If it made none, only
// the ID is set. Nothing else ever returns a secret.
type Saved struct {
	ID     string `json:"id"`
	URL    string `json:"url"`
	Secret string `json:"secret"`
	// Curl is a command for a POSIX shell that posts a message.
	Curl string `json:"curl"`
	// GitHubStep does the same in GitHub Actions, with the secret as SKEP_WEBHOOK_SECRET.
	GitHubStep string `json:"github_step"`
	// Public says whether the community has an address that a cloud service could reach.
	Public bool `json:"public"`
}

const curlLine = `curl -H 'X-Webhook-Secret: %s' -d '{"text":"Hello from curl"}' '%s'`

// The values travel in variables and through jq, as a branch's name may hold anything.
const gitHubStep = `- name: Post to Skep
  if: always()
  env:
    SECRET: ${{ secrets.SKEP_WEBHOOK_SECRET }}
    TEXT: "${{ github.workflow }} on ${{ github.ref_name }}: ${{ job.status }}"
  run: |
    jq -n '{text: env.TEXT}' | curl -fsS -d @- \
      -H "X-Webhook-Secret: $SECRET" \
      '%s'`

func hookURL(address community.Address, id string) string { return address.HTTP() + "/hooks/" + id }

// reveal dresses a new secret for its one showing.
func (c *call) reveal(saved workflow.Saved, err error) (any, error) {
	out := Saved{ID: saved.ID, Secret: saved.Secret}
	if saved.Secret == "" {
		return out, err
	}
	addresses := append([]community.Address{c.address()}, c.Directory.Addresses(c.community.ID)...)
	public := slices.IndexFunc(addresses, onTheInternet)
	out.URL, out.Public = hookURL(addresses[0], saved.ID), public >= 0
	out.Curl = fmt.Sprintf(curlLine, saved.Secret, out.URL)
	out.GitHubStep = fmt.Sprintf(gitHubStep, hookURL(addresses[max(public, 0)], saved.ID))
	return out, err
}

// onTheInternet tells by its spelling whether an address can mean anything outside this network.
func onTheInternet(address community.Address) bool {
	name := address.Name()
	if ip, err := netip.ParseAddr(name); err == nil {
		return outbound.IsPublic(ip)
	}
	dot := strings.LastIndex(name, ".")
	return dot >= 0 && !slices.Contains([]string{".localhost", ".local", ".lan", ".internal", ".arpa"}, name[dot:])
}

// NewWebhook is a webhook that posts one message.
type NewWebhook struct {
	Name    string `json:"name"`
	Channel string `json:"channel"` // a name or an id
	// Text is the message's template. Without it, the caller's text is posted, or a
	// summary of what the caller sent.
	Text string `json:"text"`
}

// CreateWebhook makes a webhook under the host key, which joins the channel.
func (c *Client) CreateWebhook(ctx context.Context, in NewWebhook) (Saved, error) {
	return request[Saved](ctx, c, http.MethodPost, "/webhooks", in)
}

func createWebhook(c *call, in NewWebhook) (any, error) {
	source, err := workflow.HookSource(in.Name, in.Text)
	if err != nil {
		return nil, err
	}
	return createWorkflow(c, newWorkflow{in.Channel, source})
}

// RotateWebhook replaces a webhook's secret.
func (c *Client) RotateWebhook(ctx context.Context, id string) (Saved, error) {
	return request[Saved](ctx, c, http.MethodPost, workflowPath(id)+"/rotate", nil)
}

func rotateWebhook(c *call) (any, error) {
	return c.changeWorkflow(func(r workflow.Rules, w *workflow.Workflow) (any, error) { return c.reveal(r.Rotate(w)) })
}
