package workflow

import (
	"cmp"
	"net/http"
	"strings"

	"github.com/skep-relay/skep/relay/feature/workflow/definition"
	"github.com/skep-relay/skep/relay/feature/workflow/payload"
	"github.com/skep-relay/skep/relay/feature/workflow/template"
	"github.com/skep-relay/skep/relay/protocol"
)

// Why a webhook's caller was turned away. Subject is the hook's id, if there is such a hook.
const (
	CauseHookUnknown     protocol.Cause = "hook_unknown"
	CauseHookSecret      protocol.Cause = "hook_wrong_secret"
	CauseHookDisabled    protocol.Cause = "hook_disabled"
	CauseHookNoAuthority protocol.Cause = "hook_no_authority"
	CauseHookArchived    protocol.Cause = "hook_archived"
)

// ErrNoHook is the answer for a hook that is missing, disabled or without authority.
var ErrNoHook = protocol.Refuse(http.StatusNotFound, "workflow not found")

// Delivery is one call of a webhook.
type Delivery struct {
	Hook  string
	Proof Proof
	Key   string // makes a repeat the same delivery; "" for none

	// Payload is set by Read. It is nil if the body cannot be read.
	Payload  *payload.Payload
	summary  string
	received Received
}

// maxSender bounds what is kept of a User-Agent, in characters.
const maxSender = 100

// Read reads the body of a delivery that was admitted, and words it. That can take a while,
// so it comes before the write.
func (d *Delivery) Read(header http.Header, body []byte) {
	d.received = Received{Sender: template.Truncate(header.Get("User-Agent"), maxSender), Size: len(body)}

	var err error
	if d.Payload, err = payload.Read(header, body); err != nil {
		d.received.Error = template.Truncate("invalid JSON body: "+err.Error(), maxReportedError)
		return
	}

	// A body may hold the webhook's own secret, as when it repeats the URL.
	hide := strings.NewReplacer(d.Proof.secrets[0], payload.Hidden).Replace
	d.summary = hide(d.Payload.Summary())
	d.received.Summary = template.Truncate(d.summary, maxPreview)
	if len(d.Payload.JSON()) <= maxKeptBody {
		d.received.Body = hide(d.Payload.Redacted())
	}
}

// Admit returns the workflow that the delivery may start. A hook that cannot run looks
// like a missing one, whatever the secret; only its own callers learn that its channel is archived.
// It leaves the secret as the only Proof, so that a signature is worked out once.
func (d *Delivery) Admit(store Store, authority Authority, rt *Runtime) (*Workflow, error) {
	w, err := store.Get(d.Hook)
	if w == nil {
		// The id stays out of the log: a secret pasted in its place is a UUID too.
		return nil, cmp.Or[error](err,
			ErrNoHook.Because(CauseHookUnknown, "It called a webhook that does not exist, or no longer does."))
	}

	state, reason, err := authority.State(w)
	switch cause := map[State]protocol.Cause{Disabled: CauseHookDisabled, NoAuthority: CauseHookNoAuthority}[state]; {
	case err != nil:
		return nil, err
	case cause != "":
		return nil, ErrNoHook.About(w.ID).Because(cause, "It called the webhook %.80q, but %s.", w.Name, reason)
	case w.On != definition.Webhook:
		return nil, protocol.Refuse(http.StatusBadRequest, "workflow does not have a webhook trigger").About(w.ID).
			Because(CauseHookUnknown, "It called the workflow %.80q, which is not a webhook.", w.Name)
	}

	secret, fault := d.Proof.secretOf(w, rt.sealer)
	d.Proof = Proof{secrets: nonEmpty(secret), inURL: d.Proof.inURL}
	switch {
	case fault != "":
		return nil, protocol.Refuse(http.StatusUnauthorized, "authentication failed").About(w.ID).
			Because(CauseHookSecret, "It called the webhook %.80q with %s.", w.Name, fault)
	case state == Archived:
		return nil, protocol.Refuse(http.StatusConflict, "channel is archived").About(w.ID).
			Because(CauseHookArchived, "It called the webhook %.80q, but %s.", w.Name, reason)
	}

	return w, w.verify()
}

// Receipt is what became of a delivery that was admitted.
type Receipt struct {
	Run string // for a repeated Key, that of the first
	// Refusal is set for a body that cannot be read, and for a run that failed at once. The
	// call is stored all the same, so that the hook's owner sees it too.
	Refusal *protocol.Refusal
	// Warnings tell of each @Name that will call nobody in the first step's message.
	Warnings []string
}

// Receive admits a delivery that has been read, and queues its run.
func (r Rules) Receive(d Delivery) (Receipt, error) {
	w, err := d.Admit(r.Store, r.authority(), r.Runtime)
	if err != nil {
		return Receipt{}, err
	}

	if err := r.noteSecret(w, d.Proof); err != nil {
		return Receipt{}, err
	}

	if d.Key != "" && d.Payload != nil {
		first, err := r.Store.Delivered(w.ID, digest(d.Key))
		if err != nil {
			return Receipt{}, err
		}
		if first != "" {
			return Receipt{Run: first}, nil
		}
	}

	receipt, err := r.start(w, d)
	if err != nil {
		return Receipt{}, err
	}

	d.received.At = r.Now.Unix()
	d.received.Run = receipt.Run
	if receipt.Refusal != nil {
		d.received.Error = receipt.Refusal.Text
	}
	return receipt, r.Store.PutReceived(w.ID, d.received, KeepReceived)
}

// noteSecret records a secret that stood in the URL, and seals one of which there was only the hash.
func (r Rules) noteSecret(w *Workflow, admitted Proof) error {
	_, isSealed := r.Runtime.sealer.open(w)
	if isSealed && admitted.inURL == "" {
		return nil
	}

	if !isSealed {
		w.SealedSecret = r.Runtime.sealer.seal(admitted.secrets[0])
	}
	if admitted.inURL != "" {
		w.SecretInURLAt = r.Now.Unix()
	}
	return r.Store.Put(w)
}

func (r Rules) start(w *Workflow, d Delivery) (Receipt, error) {
	if d.Payload == nil {
		return Receipt{Refusal: protocol.Refuse(http.StatusBadRequest, "%s", d.received.Error)}, nil
	}

	j := r.newJob(w, string(w.On), Trigger{Body: d.Payload.JSON(), Summary: d.summary, Username: d.Payload.Username()})
	warnings, err := j.checkFirstStep(d.Payload)
	if err != nil {
		err = j.failRunOn(err)
		return Receipt{Run: j.run.ID, Refusal: protocol.Refuse(http.StatusUnprocessableEntity, "%s", j.run.Error)}, err
	}

	if d.Key != "" {
		j.run.Delivery = digest(d.Key)
	}
	return Receipt{Run: j.run.ID, Warnings: warnings}, j.queue()
}
