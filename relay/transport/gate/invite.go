package gate

import (
	"cmp"
	"context"
	"errors"
	"net/http"

	"github.com/skep-relay/skep/relay/base/admission"
	"github.com/skep-relay/skep/relay/base/auth"
	"github.com/skep-relay/skep/relay/core/ingest"
	"github.com/skep-relay/skep/relay/feature/invite"
	"github.com/skep-relay/skep/relay/protocol"
)

// MayClaim counts a key's attempt at a claim, and refuses one too many.
func (v *Visit) MayClaim(ctx context.Context, key string) error {
	err := v.Take(ctx, admission.Bucket{
		Type: admission.Claim, Community: v.Site.UUID, Subject: key, Rate: admission.ClaimRate,
	}, key)
	if refusal := protocol.AsRefusal(err); refusal != nil && refusal.Cause == protocol.CauseQuota {
		return refusal.Reworded(http.StatusTooManyRequests, "too many invite claim attempts, slow down")
	}
	return err
}

// Claim lets a proven key join by an invite, unless it is banned or not on the
// allowlist. The caller has asked CheckAddressQuota and MayClaim, and calls ClaimFailed if this fails.
func (v *Visit) Claim(ctx context.Context, id auth.Identity, claim invite.Claim) (outcome invite.Outcome, err error) {
	err = v.gate.Pipeline.Do(ctx, v.Site.ID, id.Key, func(tx *ingest.Tx) error {
		if _, err := tx.Membership().Screen(id); err != nil {
			return err
		}
		outcome, err = tx.InviteRules().Claim(claim)
		return err
	})

	if refusal := protocol.AsRefusal(err); refusal != nil {
		return "", refusal.By(id.Key)
	}
	if err != nil {
		return "", err
	}

	if outcome == invite.Asked {
		v.gate.Env.Log.Info(`a newcomer waits for approval; see "skep invite waiting"`, "key", id.Key)
		return "", invite.ErrWaiting.By(id.Key)
	}

	v.Withdraw(invite.ErrWaiting.By(id.Key))
	return outcome, nil
}

// ClaimFailed charges the caller's address for a claim, which slows the next guess. A newcomer who
// asks whether they are in yet is not charged: several may be waiting behind one address.
func (v *Visit) ClaimFailed(ctx context.Context, err error) {
	if !errors.Is(err, invite.ErrStillWaiting) {
		_ = v.SpendAddressQuota(ctx) // it is refused anyway
	}
}

// Mint makes an invite in a caller's name, with a link to the preferred address.
func (v *Visit) Mint(ctx context.Context, id auth.Identity, terms invite.Terms) (minted invite.Minted, err error) {
	err = v.Manage(ctx, id, func(tx *ingest.Tx) error {
		minted, err = tx.InviteRules().Mint(terms, v.gate.Env.Directory.Preferred(v.Site.ID).HTTP())
		return err
	})
	return minted, err
}

// Manage runs a write that changes who may join. Like an event, it admits its caller
// again inside the transaction, and needs their scope.
func (v *Visit) Manage(ctx context.Context, id auth.Identity, f func(*ingest.Tx) error) error {
	return v.gate.Pipeline.Do(ctx, v.Site.ID, id.Key, func(tx *ingest.Tx) error {
		pass, err := tx.Membership().Admit(id)
		if err != nil {
			return err
		}

		if err := cmp.Or(pass.Require(auth.AdminUsers), pass.MayAct()); err != nil {
			return err
		}
		return f(tx)
	})
}
