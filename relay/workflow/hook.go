package workflow

import (
	"cmp"
	"crypto/subtle"
	"net/http"

	"github.com/skep-relay/skep/relay/protocol"
	"github.com/skep-relay/skep/relay/workflow/definition"
	"github.com/skep-relay/skep/relay/workflow/payload"
)

// Why a webhook's caller was turned away. Subject is the hook's id, if there is such a hook.
const (
	CauseHookUnknown     protocol.Cause = "hook_unknown"
	CauseHookSecret      protocol.Cause = "hook_wrong_secret"
	CauseHookDisabled    protocol.Cause = "hook_disabled"
	CauseHookNoAuthority protocol.Cause = "hook_no_authority"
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
// like a missing one, whatever the secret.
func (d Delivery) Admit(store Store, authority Authority) (*Workflow, error) {
	w, err := store.Get(d.Hook)
	if w == nil {
		// The id stays out of the log: a secret pasted in its place is a UUID too.
		return nil, cmp.Or[error](err, ErrNoHook.Because(CauseHookUnknown, "It called a webhook that does not exist, or no longer does."))
	}
	state, reason, err := authority.State(w)
	switch cause := map[State]protocol.Cause{Disabled: CauseHookDisabled, NoAuthority: CauseHookNoAuthority}[state]; {
	case err != nil:
		return nil, err
	case state != Active:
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
	}
	return w, w.verify()
}

// Receive admits a delivery and queues its run. It returns the run's id, which for a
// repeated Key is that of the first.
func (r Rules) Receive(d Delivery) (string, error) {
	w, err := d.Admit(r.Store, r.authority())
	if err != nil {
		return "", err
	}
	if d.SecretInURL {
		w.SecretInURLAt = r.Now.Unix()
		if err := r.Store.Put(w); err != nil {
			return "", err
		}
	}
	var delivery string
	if d.Key != "" {
		delivery = digest(d.Key)
		if first, err := r.Store.Delivered(w.ID, delivery); first != "" || err != nil {
			return first, err
		}
	}
	j := r.newJob(w, string(w.On), Trigger{Body: d.Payload.JSON()})
	j.run.Delivery = delivery
	return j.run.ID, j.queue()
}
