package invite

import (
	"cmp"
	"strings"
	"time"

	"github.com/skep-relay/skep/relay/feature/member"
	"github.com/skep-relay/skep/relay/feature/profile"
	"github.com/skep-relay/skep/relay/protocol"
)

// Claim is a newcomer's request to join, in the words of POST /api/invites/claim.
type Claim struct {
	Code    string `json:"code"`
	Receipt string `json:"policy_receipt"`
	// Name is what the operator is shown, if the invite needs approval.
	Name string `json:"name,omitempty"`

	// KeyChanges is set for an app that makes a new key for each try. Network is where it calls
	// from, or "" if a proxy hides that.
	KeyChanges bool   `json:"-"`
	Network    string `json:"-"`
}

// Outcome is how a claim ended, unless it was refused.
type Outcome string

// The outcomes.
const (
	Joined        Outcome = "joined"
	AlreadyMember Outcome = "already_member"
	// Asked means that a request now waits. The newcomer hears ErrWaiting once that is committed.
	Asked Outcome = "asked"
)

// Claim lets the actor join by a code. Writes are serial, so the last use goes
// to exactly one of those who race for it. A member is never refused: one who was added
// by hand comes back with the link that failed them.
func (r Rules) Claim(claim Claim) (Outcome, error) {
	self, err := r.Roster.Store.Get(r.Actor)
	if err != nil {
		return "", err
	}

	outcome, err := r.claim(claim, self)
	if self.Role != member.None && protocol.AsRefusal(err) != nil {
		return AlreadyMember, nil //nolint:nilerr // a member needs no code
	}
	return outcome, err
}

func (r Rules) claim(claim Claim, self member.Standing) (Outcome, error) {
	given := strings.TrimSpace(claim.Code)
	code, newcomer := splitNewcomer(given)
	newcomer.Name = cmp.Or(claim.Name, newcomer.Name)
	newcomer.key, newcomer.keyChanges, newcomer.network = r.Actor, claim.KeyChanges, claim.Network
	if err := r.Seal.checkCode(code, r.Community.PublicID(), r.Now); err != nil {
		return "", err
	}

	policy, err := r.Store.Policy()
	if err != nil {
		return "", err
	}

	request, err := r.Store.Request(newcomer.requestID(code), r.Now.Unix())
	if err != nil {
		return "", err
	}

	// A receipt is good for minutes, and a newcomer may wait for days.
	acceptedBefore := request != nil && request.Policy == policy.Version()
	if policy.Active() && !acceptedBefore && !r.Seal.accepts(claim.Receipt, given, policy, r.Now) {
		return "", ErrPolicyRequired
	}

	var outcome Outcome
	if request != nil {
		outcome, err = r.resume(*request, self)
	} else {
		outcome, err = r.redeem(code, newcomer, policy, self)
	}
	if err != nil {
		return "", err
	}
	if !policy.Active() || outcome == Asked {
		return outcome, nil
	}
	return outcome, r.Store.Accept(Acceptance{Key: r.Actor, Version: policy.Version(), AcceptedAt: r.Now.Unix()})
}

// redeem answers a first claim.
func (r Rules) redeem(code string, newcomer Newcomer, policy Policy, self member.Standing) (Outcome, error) {
	invite, refusal := Find(r.Store, r.Seal, r.Community.PublicID(), code, r.Now)
	if invite == nil {
		return "", refusal
	}

	// A member's second claim succeeds even if they took the last use themselves.
	if invite.History != "" && refusal == nil {
		return r.redeemHistory(invite, self)
	}
	if self.GivenRole() == member.Guest && refusal == nil {
		return AlreadyMember, r.widen(invite)
	}
	if self.Role != member.None {
		return AlreadyMember, nil
	}
	if refusal != nil {
		return "", refusal
	}

	if invite.NeedsApproval {
		if !newcomer.canBeKnownAgain() {
			return "", ErrNeedsPage
		}

		request := Request{ID: newcomer.requestID(code), Invite: invite.ID, Policy: policy.Version()}
		if newcomer.Name != "" {
			name, err := profile.CleanName(newcomer.Name)
			if err != nil {
				return "", err
			}
			request.Name = name
		}
		return Asked, r.Wait(request)
	}

	if err := r.welcome(invite); err != nil {
		return "", err
	}
	return Joined, r.spend(invite)
}

// resume answers a newcomer who has asked before. They asked in time, so the invite may have expired since.
func (r Rules) resume(request Request, self member.Standing) (Outcome, error) {
	if self.Role != member.None {
		return AlreadyMember, r.Store.ForgetRequest(request.ID)
	}

	invite, err := r.Store.ByID(request.Invite)
	if err != nil {
		return "", err
	}

	switch {
	case invite.RevokedAt != 0:
		return "", errRevoked.About(invite.ID)
	case request.Answer == Declined:
		return "", ErrDeclined
	case request.Answer == Unanswered && invite.usedUp():
		return "", ErrExhausted.About(invite.ID)
	case request.Answer == Unanswered && request.Key == r.Actor:
		return "", ErrStillWaiting
	case request.Answer == Unanswered:
		return "", ErrWaiting
	}

	if err := r.welcome(invite); err != nil {
		return "", err
	}
	return Joined, r.Store.ForgetRequest(request.ID)
}

func (r Rules) welcome(invite *Invite) error {
	if _, err := r.Roster.Welcome(r.Actor, invite.ID, invite.Grant.Guest); err != nil {
		return err
	}

	if err := r.noteJoined(invite); err != nil {
		return err
	}
	if invite.ForAgents() {
		return r.AddAgent(r.Actor, invite.Grant)
	}

	_, err := r.addActor(invite)
	return err
}

// noteJoined records that the actor came by an invite, if that has a record.
func (r Rules) noteJoined(invite *Invite) error {
	if invite.ID == "" {
		return nil
	}
	return r.Store.AddJoined(invite.ID, r.Actor)
}

// widen gives a guest the channels of another invite for guests, unless that needs approval. No
// invite makes a guest a member: one may have been posted where they can read it.
func (r Rules) widen(invite *Invite) error {
	if !invite.Grant.Guest || invite.NeedsApproval {
		return nil
	}

	added, err := r.addActor(invite)
	if !added {
		return err
	}

	if err := r.noteJoined(invite); err != nil {
		return err
	}
	return r.spend(invite)
}

// spend takes a use of an invite, if that has a record.
func (r Rules) spend(invite *Invite) error {
	if invite.ID == "" {
		return nil
	}

	invite.Uses++
	return r.Store.Put(*invite)
}

// Find returns the invite behind a code of the community with that PublicID, and spends
// nothing. If it cannot be claimed the error says why; beside ErrExhausted the
// invite is still returned. A v1 code has no record, so its invite has no ID.
func Find(store Store, seal Seal, community, code string, now time.Time) (*Invite, error) {
	if err := seal.checkCode(code, community, now); err != nil {
		return nil, err
	}
	if !strings.HasPrefix(code, codePrefix) {
		return &Invite{}, nil
	}

	invite, err := store.ByHash(Hash(code))
	if err != nil {
		return nil, err
	}
	if invite == nil {
		return nil, ErrInvalid
	}

	switch invite.State(now) {
	case Revoked:
		return nil, errRevoked.About(invite.ID)
	case Expired:
		return nil, ErrExpired.About(invite.ID)
	case Exhausted:
		return invite, ErrExhausted.About(invite.ID)
	default:
		return invite, nil
	}
}
