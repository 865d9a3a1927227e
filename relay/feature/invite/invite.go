// Package invite is the way in for newcomers: invite codes, the requests of those who wait for
// approval, and the join policy that a community may ask them to accept.
package invite

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"net/http"
	"strings"
	"time"

	"github.com/skep-relay/skep/relay/protocol"
)

// Invite is what is kept of an invite. The code is not, only its hash.
type Invite struct {
	ID        string
	Hash      []byte
	Label     string
	Address   string // the URL, without a path, that its link names
	CreatedBy string
	CreatedAt int64
	ExpiresAt int64
	MaxUses   *int // nil for no limit
	Uses      int
	RevokedAt int64
	Grant     Grant
	// NeedsApproval makes those who claim it wait for the operator, or an admin.
	NeedsApproval bool
	// History is the key of the imported account that comes with it, or "".
	History string
}

// ForAgents reports whether those who claim it become the host key's agents.
func (i *Invite) ForAgents() bool { return i.Grant.Scopes != nil }

// State says whether an invite can be claimed, or why not.
type State string

// The states.
const (
	Open      State = "open"
	Revoked   State = "revoked"
	Expired   State = "expired"
	Exhausted State = "exhausted"
)

// State returns the invite's state at a time.
func (i *Invite) State(now time.Time) State {
	switch {
	case i.RevokedAt != 0:
		return Revoked
	case i.ExpiresAt <= now.Unix():
		return Expired
	case i.usedUp():
		return Exhausted
	}
	return Open
}

func (i *Invite) usedUp() bool { return i.MaxUses != nil && i.Uses >= *i.MaxUses }

// Remaining returns the uses that are left, or nil for no limit.
func (i *Invite) Remaining() *int {
	if i.MaxUses == nil {
		return nil
	}
	return new(*i.MaxUses - i.Uses)
}

// Store keeps a community's invites, requests and join policy.
type Store interface {
	RequestStore

	Put(invite Invite) error
	// ByID and ByHash return an invite, or nil.
	ByID(id string) (*Invite, error)
	ByHash(hash []byte) (*Invite, error)
	// All returns every invite, newest first.
	All() ([]Invite, error)
	// Page returns a part of All.
	Page(skip, most int) ([]Invite, error)
	Count() (int, error)
	// OpenUnlimited returns those of All that are open at a time, for any number of keys.
	OpenUnlimited(now int64) ([]Invite, error)
	// OpenAddresses returns the addresses that the invites which are open at a time lead to.
	OpenAddresses(now int64) ([]string, error)
	// AddJoined records that a key joined by an invite, unless that is known.
	AddJoined(id, key string) error
	// Joined returns the keys that joined by an invite, in that order, whether or not they stayed.
	Joined(id string) ([]string, error)
	// RevokeBy revokes the invites of a key that are still open.
	RevokeBy(key string, now int64) error
	// Prune forgets the invites that expired before a time.
	Prune(before int64) error

	// Policy returns the join policy, which is zero if there is none.
	Policy() (Policy, error)
	PutPolicy(policy Policy) error
	// Accept records an acceptance; the first of a key and version stands.
	Accept(acceptance Acceptance) error
	// Acceptances returns them all, newest first.
	Acceptances() ([]Acceptance, error)
	// ForgetAcceptances removes those of a key.
	ForgetAcceptances(key string) error
}

// CauseNoInvite is the door log's cause for a browser that was told that the community is private.
const CauseNoInvite protocol.Cause = "no_invite"

// The refusals of a claim.
var (
	ErrInvalid = protocol.Refuse(http.StatusForbidden, "invite_invalid").
			Because(protocol.CauseInviteInvalid,
			"Its invite code is not one of this community's; it may be cut short or mistyped.")
	ErrExpired = protocol.Refuse(http.StatusForbidden, "invite_expired").
			Because(protocol.CauseInviteExpired, "Its invite has expired.")
	ErrExhausted = protocol.Refuse(http.StatusForbidden, "invite_exhausted").
			Because(protocol.CauseInviteExhausted, "Its invite has no uses left.")
	ErrPolicyRequired = protocol.Refuse(http.StatusForbidden, "join_policy_required").
				Because(protocol.CausePolicyRequired,
			"It has not accepted the current join policy; the invite's page asks for that.")

	errRevoked = ErrInvalid.Because(protocol.CauseInviteRevoked, "Its invite was revoked.")
)

const (
	codePrefix = "v2."
	codeBytes  = 32
)

var b64 = base64.RawURLEncoding.Strict()

func newCode() string {
	var random [codeBytes]byte
	rand.Read(random[:])
	return codePrefix + b64.EncodeToString(random[:])
}

func wellFormed(code string) bool {
	random, err := b64.DecodeString(strings.TrimPrefix(code, codePrefix))
	if err != nil {
		return false
	}
	return len(random) == codeBytes && code == codePrefix+b64.EncodeToString(random)
}

// Hash returns what is stored of a code.
func Hash(code string) []byte {
	sum := sha256.Sum256([]byte(code))
	return sum[:]
}
