package doctor

import (
	"fmt"
	"net/http"

	"github.com/skep-relay/skep/relay/core/store"
	"github.com/skep-relay/skep/relay/feature/workflow"
)

// webhook is a workflow of any trigger, with what keeps it from running.
type webhook struct {
	*workflow.Workflow
	state       workflow.State
	reason      string
	channelName string
}

func (d *Doctor) webhook(tx store.Tx, w *workflow.Workflow) (webhook, error) {
	authority := workflow.Authority{Membership: d.Membership(tx.Members, d.Clock.Now()), Channels: tx.Channels}
	state, reason, err := authority.State(w)
	if err != nil {
		return webhook{}, err
	}

	ch, err := tx.Channels.Get(w.Channel)
	if err != nil {
		return webhook{}, err
	}
	return webhook{Workflow: w, state: state, reason: reason, channelName: ch.Name}, nil
}

func checkWebhooks(d *Doctor, tx store.Tx) (findings []Finding, _ error) {
	all, err := tx.Workflows.All()
	if err != nil {
		return nil, err
	}

	for _, stored := range all {
		w, err := d.webhook(tx, &stored)
		if err != nil {
			return nil, err
		}
		findings = append(findings, d.webhookFindings(w)...)
	}
	if len(findings) == 0 {
		return fine("No webhook takes its secret in the URL, and none has an owner who lost authority.")
	}
	return findings, nil
}

func (d *Doctor) webhookFindings(w webhook) (findings []Finding) {
	name := w.Title()

	if w.state == workflow.NoAuthority {
		findings = append(findings, found(Fault, "The %s does not run: %s.", name, w.reason).with(w.takeOverFix()))
	}
	if w.state == workflow.Archived {
		findings = append(findings, found(Warning, "The %s does not run: %s.", name, w.reason).with(w.unarchiveFix()))
	}

	for _, warning := range d.definitionWarnings(w) {
		edit := &Fix{Label: "Open the workflow", Command: "skep webhook show " + w.ID, Screen: "webhooks/" + w.ID}
		findings = append(findings, found(Warning, "The %s needs an edit: %s.", name, warning).with(edit))
	}

	if w.SecretInURLAt != 0 {
		leak := found(Warning, "A caller of the %s put the secret in the URL, where proxies log it (last on %s). "+
			"Have it send the X-Webhook-Secret header, and rotate the secret.", name, day(w.SecretInURLAt))
		findings = append(findings, leak.with(rotateFix(w.ID)))
	}
	return findings
}

func (d *Doctor) definitionWarnings(w webhook) []string {
	parsed, err := d.Pipeline.Workflows.Parse(w.Source)
	if err != nil {
		return []string{err.Error()}
	}
	return w.Warnings(parsed)
}

func rotateWebhook(r refused) (*Fix, error) { return rotateFix(r.Subject), nil }

func reviveWebhook(r refused) (*Fix, error) {
	stored, err := r.tx.Workflows.Get(r.Subject)
	if stored == nil {
		return nil, err
	}

	w, err := r.webhook(r.tx, stored)
	if err != nil {
		return nil, err
	}

	switch {
	case w.state == workflow.Active:
		return cured, nil
	case w.state == workflow.NoAuthority:
		return w.takeOverFix(), nil
	case w.state == workflow.Archived:
		return w.unarchiveFix(), nil
	case !w.Suspended: // so its own definition disables it
		return &Fix{Label: "Open the webhook", Screen: "webhooks/" + w.ID}, nil
	}

	return &Fix{
		Label: "Enable", Command: "skep webhook enable " + w.ID,
		Confirm: fmt.Sprintf("Whoever has the secret of %q will be able to call it again.", w.Name),
		Method:  http.MethodPut, Path: "/workflows/" + w.ID + "/enabled", Body: body{"enabled": true},
	}, nil
}

// rotateFix leads to a webhook's screen, since a new secret needs a place to be shown.
func rotateFix(id string) *Fix {
	return &Fix{Label: "Open the webhook", Command: "skep webhook rotate " + id, Screen: "webhooks/" + id}
}

func (w webhook) takeOverFix() *Fix {
	return &Fix{
		Label: "Take over", Command: "skep webhook take-over " + w.ID,
		Confirm: fmt.Sprintf("This computer will join #%s and run %q. ", w.channelName, w.Name) +
			"Any secret stays the same: rotate it if the old owner has it.",
		Method: http.MethodPost, Path: "/workflows/" + w.ID + "/take-over",
	}
}

func (w webhook) unarchiveFix() *Fix {
	return &Fix{
		Label: "Unarchive", Command: "skep channel unarchive " + w.Channel,
		Confirm: fmt.Sprintf("Its members will be able to write in #%s again.", w.channelName),
		Method:  http.MethodPut, Path: "/channels/" + w.Channel + "/archived", Body: body{"archived": false},
	}
}
