package control

import (
	"fmt"
	"net/netip"
	"slices"
	"strings"

	"github.com/skep-relay/skep/app/control/api"
	"github.com/skep-relay/skep/relay/base/community"
	"github.com/skep-relay/skep/relay/core/ingest"
	"github.com/skep-relay/skep/relay/core/store"
	"github.com/skep-relay/skep/relay/feature/workflow"
	"github.com/skep-relay/skep/relay/feature/workflow/definition"
	"github.com/skep-relay/skep/relay/feature/workflow/outbound"
)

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

func createWebhook(c *call, tx *ingest.Tx, in api.NewWebhook) (api.Saved, error) {
	source, err := workflow.HookSource(in.Name, in.Text)
	if err != nil {
		return api.Saved{}, err
	}

	return createWorkflow(c, tx, api.NewWorkflow{Channel: in.Channel, YAML: source})
}

func rotateWebhook(c *call, tx *ingest.Tx, in api.ByID) (api.Saved, error) {
	w, err := workflow.Find(tx.Workflows, in.ID)
	if err != nil {
		return api.Saved{}, err
	}

	saved, err := tx.WorkflowRules().Rotate(w)
	return describeSaved(c, saved), err
}

func hookURL(address community.Address, id string) string { return address.HTTP() + "/hooks/" + id }

// describeSaved adds examples to a new secret, for its one showing.
func describeSaved(c *call, saved workflow.Saved) api.Saved {
	out := api.Saved{ID: saved.ID, Secret: saved.Secret}
	if saved.Secret == "" {
		return out
	}

	addresses := append([]community.Address{c.address()}, c.directory.Addresses(c.community.ID)...)
	public := slices.IndexFunc(addresses, onTheInternet)

	out.URL, out.Public = hookURL(addresses[0], saved.ID), public >= 0
	out.Curl = fmt.Sprintf(curlLine, saved.Secret, out.URL)
	out.GitHubStep = fmt.Sprintf(gitHubStep, hookURL(addresses[max(public, 0)], saved.ID))
	out.DiscordURL = out.URL + "/" + saved.Secret
	out.SlackURL = out.DiscordURL + "/slack"
	return out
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

func listCalls(_ *call, tx store.Tx, in api.ByID) ([]api.Call, error) {
	w, err := workflow.Find(tx.Workflows, in.ID)
	if err != nil {
		return nil, err
	}

	var text string
	if d, err := definition.ParseStored(w.Source); err == nil {
		text = workflow.MessageTemplate(d)
	}
	return describeCalls(tx, w, text)
}

func previewTemplate(_ *call, tx store.Tx, in api.Template) (api.TemplatePreview, error) {
	w, err := workflow.Find(tx.Workflows, in.ID)
	if err != nil {
		return api.TemplatePreview{}, err
	}

	yaml, err := workflow.WithMessageTemplate(w.Source, in.Text)
	if err != nil {
		return api.TemplatePreview{}, err
	}

	calls, err := describeCalls(tx, w, in.Text)
	return api.TemplatePreview{Calls: calls, YAML: yaml}, err
}

func describeCalls(tx store.Tx, w *workflow.Workflow, text string) ([]api.Call, error) {
	received, err := tx.Workflows.Received(w.ID)
	return listOf(received, func(r workflow.Received) api.Call {
		out := api.Call{At: r.At, Sender: r.Sender, RunID: r.Run, Error: r.Error, Size: r.Size, Body: r.Body}
		if r.Run == "" {
			return out
		}

		message, problem := r.Preview(w, text)
		out.Message = message
		if problem != nil {
			out.Problem = problem.Error()
		}
		return out
	}), err
}
