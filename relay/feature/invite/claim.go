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

// The outcomes. Only Joined uses a seat.
const (
	Joined        Outcome = "joined"
	AlreadyMember Outcome = "already_member"
)

// Claim lets the actor join by a code. Writes are serial, so the last seat goes
// to exactly one of those who race for it.
func (d Rules) Claim(claim Claim) (Outcome, error) {
	code := strings.TrimSpace(claim.Code)
	if err := d.Seal.checkCode(code, d.Community.PublicID(), d.Now); err != nil {
		return "", err
	}
	policy, err := d.Store.Policy()
	if err != nil {
		return "", err
	}
	if policy.Active() && !d.Seal.accepts(claim.Receipt, code, policy, d.Now) {
		return "", ErrPolicyRequired
	}
	outcome, err := d.seat(code)
	if err != nil || !policy.Active() {
		return outcome, err
	}
	return outcome, d.Store.Accept(Acceptance{Key: d.Actor, Version: policy.Version(), AcceptedAt: d.Now.Unix()})
}

func (d Rules) seat(code string) (Outcome, error) {
	invite, err := Find(d.Store, d.Seal, d.Community.PublicID(), code, d.Now)
	if invite == nil {
		return "", err
	}
	// A member's second claim succeeds even if they took the last seat themselves.
	if s, err := d.Roster.Store.Get(d.Actor); s.Role != member.None || err != nil {
		return AlreadyMember, err
	}
	if err != nil {
		return "", err
	}
	if _, err := d.Roster.Welcome(d.Actor, invite.ID); err != nil || invite.ID == "" {
		return Joined, err
	}
	if invite.ForAgents() {
		if err := d.AddAgent(d.Actor, invite.Agent); err != nil {
			return "", err
		}
	}
	invite.Uses++
	return Joined, d.Store.Put(*invite)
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
