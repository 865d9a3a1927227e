package invite

import (
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/skep-relay/skep/relay/base/audit"
	"github.com/skep-relay/skep/relay/protocol"
)

// Request is a newcomer's wish to be let in. Admitting it adds no member: the newcomer's next claim does.
type Request struct {
	ID      string
	Invite  string // the id of the invite that they came by, or "" to rejoin
	Key     string // the one that they first asked with
	Name    string // as they gave it, or ""
	Policy  string // the version of the join policy that they accepted
	Source  string // of one to rejoin: the same for all that came from one network
	AskedAt int64
	Answer  Answer
	EndsAt  int64 // when it is forgotten
}

// Answer is what was decided about a request.
type Answer string

// The answers.
const (
	Unanswered Answer = ""
	Admitted   Answer = "admitted"
	Declined   Answer = "declined"
)

// The bounds of requests.
const (
	// MaxWaiting is for each invite, so that a link that has leaked crowds out no other.
	MaxWaiting = 50
	// RequestTTL is how long a request waits, and then how long its answer holds.
	RequestTTL = 7 * 24 * time.Hour
)

// RequestStore keeps a community's requests.
type RequestStore interface {
	PutRequest(request Request) error
	// Request returns the request with that id, or nil if there is none or it has ended.
	Request(id string, now int64) (*Request, error)
	// Waiting returns the requests that can still be admitted, oldest first.
	Waiting(now int64) ([]Request, error)
	ForgetRequest(id string) error
	// ForgetRequestsBy removes those of a key.
	ForgetRequestsBy(key string) error
	// PruneRequests removes those that have ended by a time.
	PruneRequests(now int64) error
}

// CauseApproval is the door log's cause for a newcomer who has not been admitted.
const CauseApproval protocol.Cause = "approval_needed"

// The refusals of a claim that needs approval. Buzz's apps show them as they are.
var (
	ErrWaiting  = notAdmitted("approval_pending", "your request to join is waiting; try again once it is approved")
	ErrDeclined = notAdmitted("approval_declined", "your request to join was declined").
			Because(CauseApproval, "Its request to join was declined.")
	ErrCrowded = notAdmitted("approval_queue_full", "too many people are waiting to join; try again later").
			Because(CauseApproval, "%d others are waiting already.", MaxWaiting)
	ErrNeedsPage = notAdmitted("approval_needs_page", "open the link in a browser, and choose Open in Buzz").
			Because(CauseApproval, "A proxy hides the phone's address, so its next try would not be known. "+
			"Add the proxy to trusted-proxies.")

	// ErrStillWaiting is ErrWaiting for a key that has asked before, and so is not guessing.
	ErrStillWaiting = ErrWaiting.Because(CauseApproval, waitsForApproval)
)

const waitsForApproval = "It waits for approval."

func notAdmitted(code, meaning string) *protocol.Refusal {
	return protocol.Refuse(http.StatusForbidden, "%s (%s)", code, meaning).Because(CauseApproval, waitsForApproval)
}

// HasAsked reports whether the newcomer with that secret has a request by an invite's code.
func HasAsked(store RequestStore, code, secret string, now time.Time) (bool, error) {
	request, err := store.Request(Newcomer{Secret: secret}.requestID(code), now.Unix())
	return request != nil, err
}

// Wait puts the actor's request before the operator. The caller gives its ID, Invite, Name and Policy.
func (r Rules) Wait(request Request) error {
	if err := r.Store.PruneRequests(r.Now.Unix()); err != nil {
		return err
	}

	waiting, err := r.Store.Waiting(r.Now.Unix())
	if err != nil {
		return err
	}

	ahead := 0
	for _, other := range waiting {
		if other.Invite == request.Invite {
			ahead++
		}
	}
	if ahead >= MaxWaiting {
		return ErrCrowded
	}

	request.Key = r.Actor
	request.AskedAt = r.Now.Unix()
	request.EndsAt = r.Now.Add(RequestTTL).Unix()
	return r.Store.PutRequest(request)
}

// Admit lets a waiting newcomer in at their next claim, and spends a use of their invite now.
func (r Rules) Admit(id string) (Request, error) {
	request, err := r.answer(id, Admitted)
	if err != nil {
		return request, err
	}

	if request.Rejoins() {
		return request, protocol.Refuse(http.StatusBadRequest, "they have lost their key: say which member they are")
	}

	invite, err := r.Store.ByID(request.Invite)
	if err != nil {
		return request, err
	}
	if invite.ForAgents() && !r.Operator {
		return request, protocol.Refuse(http.StatusForbidden, "only the operator can admit the host key's agents")
	}

	return request, r.spend(invite)
}

// Decline turns a waiting newcomer away.
func (r Rules) Decline(id string) (Request, error) { return r.answer(id, Declined) }

func (r Rules) answer(id string, answer Answer) (Request, error) {
	if err := r.Authorize("answer requests by"); err != nil {
		return Request{}, err
	}

	waiting, err := r.Store.Waiting(r.Now.Unix())
	if err != nil {
		return Request{}, err
	}

	i := slices.IndexFunc(waiting, func(w Request) bool { return strings.EqualFold(w.ID, strings.TrimSpace(id)) })
	if i < 0 {
		return Request{}, protocol.Refuse(http.StatusNotFound,
			"no such request is waiting: it has been answered, or its invite is revoked or used up")
	}

	request := waiting[i]
	if request.Rejoins() && !r.Operator {
		return Request{}, protocol.Refuse(http.StatusForbidden, "only the operator can answer a request to rejoin")
	}

	request.Answer = answer
	request.EndsAt = r.Now.Add(RequestTTL).Unix()

	// Without the name that they gave: nothing can be erased from the log.
	r.Audit("request_"+string(answer), request.Key, audit.Fields{})
	return request, r.Store.PutRequest(request)
}
