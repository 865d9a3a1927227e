package httpapi

import (
	"cmp"
	"net/http"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/skep-relay/skep/relay/base/admission"
	"github.com/skep-relay/skep/relay/base/settings"
	"github.com/skep-relay/skep/relay/core/ingest"
	"github.com/skep-relay/skep/relay/core/store"
	"github.com/skep-relay/skep/relay/feature/workflow"
	"github.com/skep-relay/skep/relay/feature/workflow/payload"
	"github.com/skep-relay/skep/relay/protocol"
)

func hookRoutes() []route {
	return []route{
		{pattern: "POST /hooks/{id}", handle: (*call).hook, anyHost: true},
		// Some senders drop a URL's query, since the URLs of Discord and Slack have none.
		{pattern: "POST /hooks/{id}/{secret}", handle: (*call).hook, anyHost: true},
		{pattern: "POST /hooks/{id}/{secret}/slack", handle: (*call).slackHook, anyHost: true},
	}
}

// hook answers as Buzz does, with the "ok" that Slack's senders look for in JSON. Discord's
// senders take only Discord's statuses for success.
func (c *call) hook() error {
	delivery, receipt, err := c.receive()
	if err != nil {
		return err
	}

	answer := map[string]any{
		"ok": true, "run_id": receipt.Run, "status": workflow.Pending, "workflow_id": delivery.Hook,
	}
	if len(receipt.Warnings) > 0 {
		answer["warnings"] = receipt.Warnings
	}

	switch {
	case !c.isFromDiscordSender(delivery.Payload):
		return c.reply(http.StatusAccepted, answer)
	case delivery.Payload.HasFiles() || c.waits():
		answer["id"] = receipt.Run
		return c.ok(answer)
	}

	c.w.WriteHeader(http.StatusNoContent)
	return nil
}

// isFromDiscordSender tells those from scripts that were made for Buzz's answer, and happen to send a "content".
func (c *call) isFromDiscordSender(body *payload.Payload) bool {
	if c.r.Header.Get(workflow.SecretHeader) != "" || !body.ForDiscord() {
		return false
	}
	return c.r.PathValue("secret") != "" || c.waits() || !body.IsBare()
}

// waits reports whether the caller asks Discord for the message in reply.
func (c *call) waits() bool { return strings.Contains(strings.ToLower(c.r.URL.RawQuery), "wait=true") }

// slackHook answers to the letter as Slack and Mattermost do, for senders that take nothing else.
func (c *call) slackHook() error {
	if _, _, err := c.receive(); err != nil {
		return err
	}

	return c.text(http.StatusOK, "ok")
}

// receive queues a run of a webhook's workflow, and returns once that is on disk.
func (c *call) receive() (d workflow.Delivery, receipt workflow.Receipt, err error) {
	body, err := c.body()
	if err != nil {
		return d, receipt, err
	}

	if d, err = c.admitHook(body); err != nil {
		return d, receipt, err
	}
	d.Read(c.r.Header, body)

	err = c.Pipeline.Maintain(c.ctx(), c.Site.ID, func(tx *ingest.Tx) (err error) {
		receipt, err = tx.WorkflowRules().Receive(d)
		return err
	})
	switch {
	case err != nil:
		return d, receipt, err
	case receipt.Refusal != nil:
		return d, receipt, receipt.Refusal
	}
	return d, receipt, nil
}

// deliveryHeaders hold a value that stays the same when a caller tries again.
var deliveryHeaders = []string{"Idempotency-Key", "X-GitHub-Delivery", "X-Gitea-Delivery"}

// admitHook checks a call on a snapshot first, so that only the secret's holders
// reach the writer or spend the hook's quota.
func (c *call) admitHook(body []byte) (d workflow.Delivery, err error) {
	id, err := uuid.Parse(c.r.PathValue("id"))
	if err != nil {
		return d, protocol.Refuse(http.StatusBadRequest, "invalid workflow UUID").
			Because(workflow.CauseHookUnknown, "It called a webhook at a URL that is cut short or mistyped.")
	}

	if refusal := protocol.AsRefusal(c.CheckHost()); refusal != nil {
		return d, refusal.Reworded(workflow.ErrNoHook.Status, workflow.ErrNoHook.Text)
	}

	d = workflow.Delivery{Hook: id.String(), Proof: workflow.ProofIn(c.r, body)}
	for _, name := range deliveryHeaders {
		d.Key = cmp.Or(d.Key, c.r.Header.Get(name))
	}

	err = c.read(func(tx store.Tx) error {
		authority := workflow.Authority{
			Membership: c.Env.Membership(tx.Members, c.Env.Clock.Now()), Channels: tx.Channels,
		}
		_, err := d.Admit(tx.Workflows, authority, c.Pipeline.Workflows)
		return err
	})
	if err != nil {
		return d, err
	}

	rate := admission.Rate{Burst: settings.WebhookCallsPerMin.Get(c.Env.Settings.Load()), Per: time.Minute}
	return d, c.Take(c.ctx(), admission.Bucket{Type: "hook", Community: c.Site.UUID, Subject: d.Hook, Rate: rate}, "")
}
