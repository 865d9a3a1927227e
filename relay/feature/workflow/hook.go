package workflow

import (
	"cmp"
	"crypto/subtle"
	"net/http"

	"github.com/skep-relay/skep/relay/feature/workflow/definition"
	"github.com/skep-relay/skep/relay/feature/workflow/payload"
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
	Hook        string
	Secret      string
	SecretInURL bool
	Key         string // makes a repeat the same delivery; "" for none
	Payload     *payload.Payload
}

// Admit returns the workflow that the delivery may start. A hook that cannot run looks
// like a missing one, whatever the secret; only its own callers learn that its channel is archived.
func (d Delivery) Admit(store Store, authority Authority) (*Workflow, error) {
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
	case subtle.ConstantTimeCompare([]byte(digest(d.Secret)), []byte(w.SecretHash)) != 1:
		secret := "a wrong or rotated secret"
		if d.Secret == "" {
			secret = "no secret"
		}
		return nil, protocol.Refuse(http.StatusUnauthorized, "authentication failed").About(w.ID).
			Because(CauseHookSecret, "It called the webhook %.80q with %s.", w.Name, secret)
	case state == Archived:
		return nil, protocol.Refuse(http.StatusConflict, "channel is archived").About(w.ID).
			Because(CauseHookArchived, "It called the webhook %.80q, but %s.", w.Name, reason)
	}

	return w, w.verify()
}

// Receipt is what became of a delivery that was admitted.
type Receipt struct {
	Run string // for a repeated Key, that of the first
	// Failure says why the run failed at once, or is "". The run is stored all the same,
	// so that the hook's owner sees it too.
	Failure string
}

// Receive admits a delivery and queues its run.
func (r Rules) Receive(d Delivery) (Receipt, error) {
	w, err := d.Admit(r.Store, r.authority())
	if err != nil {
		return Receipt{}, err
	}

	if d.SecretInURL {
		w.SecretInURLAt = r.Now.Unix()
		if err := r.Store.Put(w); err != nil {
			return Receipt{}, err
		}
	}

	var delivery string
	if d.Key != "" {
		delivery = digest(d.Key)
		first, err := r.Store.Delivered(w.ID, delivery)
		if err != nil {
			return Receipt{}, err
		}
		if first != "" {
			return Receipt{Run: first}, nil
		}
	}

	j := r.newJob(w, string(w.On), Trigger{Body: d.Payload.JSON()})
	if err := j.checkFirstStep(d.Payload); err != nil {
		err = j.failRunOn(err)
		return Receipt{Run: j.run.ID, Failure: j.run.Error}, err
	}

	j.run.Delivery = delivery
	return Receipt{Run: j.run.ID}, j.queue()
}
