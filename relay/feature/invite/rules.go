package invite

import (
	"net/http"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/google/uuid"

	"github.com/skep-relay/skep/relay/base/act"
	"github.com/skep-relay/skep/relay/base/audit"
	"github.com/skep-relay/skep/relay/feature/channel"
	"github.com/skep-relay/skep/relay/feature/imported"
	"github.com/skep-relay/skep/relay/feature/member"
	"github.com/skep-relay/skep/relay/protocol"
)

// Rules mints, revokes and honours invites.
type Rules struct {
	*act.Act
	Store    Store
	Roster   member.Roster
	Channels channel.Rules
	Imported imported.Rules
	Seal     Seal
}

// The bounds of an invite.
const (
	DefaultTTL = 72 * time.Hour
	MinTTL     = time.Minute
	MaxTTL     = 30 * 24 * time.Hour
	MaxUses    = 10_000
	maxLabel   = 200
	retention  = 30 * 24 * time.Hour // after expiry
)

// Terms are what a new invite allows, in the words of POST /api/invites.
type Terms struct {
	TTLSeconds *int64 `json:"ttl_secs"` // nil for DefaultTTL
	MaxUses    *int   `json:"max_uses"` // nil for no limit
	Label      string `json:"label"`
	// NeedsApproval makes those who claim it wait until they are admitted.
	NeedsApproval bool `json:"needs_approval"`
	// Guest admits guests, who see only Channels and those that they are added to later.
	Guest bool `json:"guest"`
	// Channels are those that people start in, by id. The operator may also give names.
	Channels []string `json:"channels"`
	// Agent makes it an invite for agents. Only the operator gives the host key's word,
	// so the wire cannot set it.
	Agent Grant `json:"-"`
	// History is the key of an imported account, which only the operator gives away.
	History string `json:"-"`
}

// Minted is a new invite, and the only place where its code ever appears.
type Minted struct {
	ID            string `json:"id"`
	Code          string `json:"code"`
	URL           string `json:"url"`
	ExpiresAt     int64  `json:"expires_at"`
	MaxUses       *int   `json:"max_uses"`
	UsesRemaining *int   `json:"uses_remaining"`
}

// Authorize refuses an actor who may not create, list or revoke invites.
func (r Rules) Authorize(verb string) error {
	role, err := r.Roster.ActorRole()
	if err != nil {
		return err
	}
	if !role.Manages() {
		return NotManager(r.Actor, verb)
	}
	return nil
}

// NotManager refuses a key that is neither owner nor admin.
func NotManager(key, verb string) *protocol.Refusal {
	return protocol.Refuse(http.StatusForbidden, "only relay owners and admins can %s invites", verb).By(key).
		Because(protocol.CauseRoleMissing, "It tried to %s invites, and is no owner or admin.", verb)
}

// Mint makes an invite whose link starts with address.
func (r Rules) Mint(terms Terms, address string) (Minted, error) {
	if err := r.Authorize("create"); err != nil {
		return Minted{}, err
	}
	ttl, label := int64(DefaultTTL.Seconds()), strings.TrimSpace(terms.Label)
	if terms.TTLSeconds != nil {
		ttl = *terms.TTLSeconds
	}

	badTTL := ttl < int64(MinTTL.Seconds()) || ttl > int64(MaxTTL.Seconds())
	badUses := terms.MaxUses != nil && (*terms.MaxUses < 1 || *terms.MaxUses > MaxUses)

	// A client is told the field's name, as Buzz tells it. The operator never saw that name.
	switch {
	case badTTL && r.Operator:
		return Minted{}, protocol.Refuse(http.StatusBadRequest,
			"an invite lasts from %.0f minute to %.0f days", MinTTL.Minutes(), MaxTTL.Hours()/24)
	case badUses && r.Operator:
		return Minted{}, protocol.Refuse(http.StatusBadRequest, "an invite can be used from 1 to %d times", MaxUses)
	case badTTL:
		return Minted{}, protocol.Refuse(http.StatusBadRequest,
			"ttl_secs must be between %.0f and %.0f", MinTTL.Seconds(), MaxTTL.Seconds())
	case badUses:
		return Minted{}, protocol.Refuse(http.StatusBadRequest, "max_uses must be between 1 and %d", MaxUses)
	case utf8.RuneCountInString(label) > maxLabel || strings.ContainsFunc(label, unicode.IsControl):
		return Minted{}, protocol.Refuse(http.StatusBadRequest,
			"label must be one line of at most %d characters", maxLabel)
	}

	grant, err := r.grant(terms)
	if err != nil {
		return Minted{}, err
	}

	if err := r.Store.Prune(r.Now.Add(-retention).Unix()); err != nil {
		return Minted{}, err
	}
	code := newCode()
	invite := Invite{
		ID: uuid.Must(uuid.NewV7()).String(), Hash: Hash(code), Label: label, Address: address, MaxUses: terms.MaxUses,
		CreatedBy: r.Actor, CreatedAt: r.Now.Unix(), ExpiresAt: r.Now.Unix() + ttl, Grant: grant,
		NeedsApproval: terms.NeedsApproval, History: terms.History,
	}

	r.Audit("invite_created", invite.ID, audit.Fields{Name: label})
	return Minted{
		ID: invite.ID, Code: code, URL: address + "/invite/" + code,
		ExpiresAt: invite.ExpiresAt, MaxUses: invite.MaxUses, UsesRemaining: invite.MaxUses,
	}, r.Store.Put(invite)
}

// Revoke ends the invite that has this id or code, and returns it. Those who have
// joined by it stay.
func (r Rules) Revoke(idOrCode string) (*Invite, error) {
	if err := r.Authorize("revoke"); err != nil {
		return nil, err
	}
	if idOrCode = strings.TrimSpace(idOrCode); idOrCode == "" {
		return nil, protocol.Refuse(http.StatusBadRequest, "give the invite's id or its code")
	}

	invite, err := r.Store.ByHash(Hash(idOrCode))
	if err != nil {
		return nil, err
	}
	if invite == nil {
		invite, err = r.Store.ByID(strings.ToLower(idOrCode))
	}

	switch {
	case err != nil:
		return nil, err
	case invite == nil:
		return nil, protocol.Refuse(http.StatusNotFound, "invite not found")
	case invite.RevokedAt != 0:
		return invite, nil
	}

	invite.RevokedAt = r.Now.Unix()
	r.Audit("invite_revoked", invite.ID, audit.Fields{Name: invite.Label})
	return invite, r.Store.Put(*invite)
}

// Review revokes a key's open invites if it could no longer mint them. A ban shuts out
// its agents too, and so ends theirs.
func (r Rules) Review(key string) error {
	s, err := r.Roster.Store.Get(key)
	makers := []member.Standing{s}
	switch {
	case err != nil:
		return err
	case s.Ban.Active(r.Now):
		if makers, err = member.Departing(r.Roster.Store, key); err != nil {
			return err
		}
	case s.Role.Manages():
		return nil
	}

	for _, maker := range makers {
		if err := r.Store.RevokeBy(maker.Key, r.Now.Unix()); err != nil {
			return err
		}
	}
	return nil
}
