package httpapi

import (
	"cmp"
	"net/http"
	"time"

	"github.com/google/uuid"

	"github.com/skep-relay/skep/relay/base/admission"
	"github.com/skep-relay/skep/relay/core/ingest"
	"github.com/skep-relay/skep/relay/core/store"
	"github.com/skep-relay/skep/relay/feature/workflow"
	"github.com/skep-relay/skep/relay/feature/workflow/payload"
	"github.com/skep-relay/skep/relay/protocol"
)

func hookRoutes() []route {
	return []route{{pattern: "POST /hooks/{id}", handle: (*call).hook, anyHost: true}}
}

// hook queues a run of a webhook's workflow, and answers once that is on disk.
func (c *call) hook() error {
	body, err := c.body()
	if err != nil {
		return err
	}

	delivery, err := c.admitHook()
	if err != nil {
		return err
	}

	if delivery.Payload, err = payload.Decode(body); err != nil {
		return protocol.Refuse(http.StatusBadRequest, "invalid JSON body: %v", err)
	}

	var receipt workflow.Receipt
	err = c.Pipeline.Do(c.ctx(), c.Site.ID, c.Env.RelayKey.Public(), func(tx *ingest.Tx) (err error) {
		receipt, err = tx.WorkflowRules().Receive(delivery)
		return err
	})
	if err != nil {
		return err
	}
	if receipt.Failure != "" {
		return protocol.Refuse(http.StatusUnprocessableEntity, "%s", receipt.Failure)
	}

	return c.reply(http.StatusAccepted, map[string]any{
		"run_id": receipt.Run, "status": workflow.Pending, "workflow_id": delivery.Hook,
	})
}

// admitHook checks a call on a snapshot first, so that only the secret's holders
// reach the writer or spend the hook's quota.
func (c *call) admitHook() (d workflow.Delivery, err error) {
	id, err := uuid.Parse(c.r.PathValue("id"))
	if err != nil {
		return d, protocol.Refuse(http.StatusBadRequest, "invalid workflow UUID").
			Because(workflow.CauseHookUnknown, "It called a webhook at a URL that is cut short or mistyped.")
	}

	if refusal := protocol.AsRefusal(c.CheckHost()); refusal != nil {
		return d, refusal.Reworded(workflow.ErrNoHook.Status, workflow.ErrNoHook.Text)
	}

	query := c.r.URL.Query()
	d = workflow.Delivery{
		Hook: id.String(), Secret: query.Get("secret"), SecretInURL: query.Get("secret") != "",
		Key: cmp.Or(c.r.Header.Get("Idempotency-Key"), c.r.Header.Get("X-GitHub-Delivery")),
	}

	if header := c.r.Header.Values("X-Webhook-Secret"); len(header) > 0 { // even an empty one wins
		d.Secret = header[0]
	}

	err = c.read(func(tx store.Tx) error {
		authority := workflow.Authority{
			Membership: c.Env.Membership(tx.Members, c.Env.Clock.Now()), Channels: tx.Channels,
		}
		_, err := d.Admit(tx.Workflows, authority)
		return err
	})
	if err != nil {
		return d, err
	}

	rate := admission.Rate{Burst: c.Env.Settings.Load().WebhookCallsPerMin, Per: time.Minute}
	return d, c.Take(c.ctx(), admission.Bucket{Type: "hook", Community: c.Site.UUID, Subject: d.Hook, Rate: rate}, "")
}
