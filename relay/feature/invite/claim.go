package invite

import (
	"strings"
	"time"

	"github.com/skep-relay/skep/relay/feature/member"
)

// Claim is a newcomer's request to join, in the words of POST /api/invites/claim.
type Claim struct {
	Code    string `json:"code"`
	Receipt string `json:"policy_receipt"`
}

// Outcome is how a claim succeeded. ErrInvalid, ErrExpired and ErrExhausted are
// the ways in which it fails.
type Outcome string

// The outcomes. Only Joined counts as a use.
const (
	Joined        Outcome = "joined"
	AlreadyMember Outcome = "already_member"
)

// Claim lets the actor join by a code. Writes are serial, so the last use goes
// to exactly one of those who race for it.
func (r Rules) Claim(claim Claim) (Outcome, error) {
	code := strings.TrimSpace(claim.Code)
	if err := r.Seal.checkCode(code, r.Community.PublicID(), r.Now); err != nil {
		return "", err
	}

	policy, err := r.Store.Policy()
	if err != nil {
		return "", err
	}
	if policy.Active() && !r.Seal.accepts(claim.Receipt, code, policy, r.Now) {
		return "", ErrPolicyRequired
	}

	outcome, err := r.redeem(code)
	if err != nil {
		return "", err
	}
	if !policy.Active() {
		return outcome, nil
	}
	return outcome, r.Store.Accept(Acceptance{Key: r.Actor, Version: policy.Version(), AcceptedAt: r.Now.Unix()})
}

func (r Rules) redeem(code string) (Outcome, error) {
	invite, refusal := Find(r.Store, r.Seal, r.Community.PublicID(), code, r.Now)
	if invite == nil {
		return "", refusal
	}

	// A member's second claim succeeds even if they took the last use themselves.
	s, err := r.Roster.Store.Get(r.Actor)
	if err != nil {
		return "", err
	}
	if s.Role != member.None {
		return AlreadyMember, nil
	}
	if refusal != nil {
		return "", refusal
	}

	if _, err := r.Roster.Welcome(r.Actor, invite.ID); err != nil {
		return "", err
	}
	if invite.ID == "" {
		return Joined, nil
	}
	if invite.ForAgents() {
		if err := r.AddAgent(r.Actor, invite.Agent); err != nil {
			return "", err
		}
	}
	invite.Uses++
	return Joined, r.Store.Put(*invite)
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
