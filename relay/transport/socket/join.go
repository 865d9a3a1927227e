package socket

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	"github.com/skep-relay/skep/relay/base/act"
	"github.com/skep-relay/skep/relay/feature/invite"
	"github.com/skep-relay/skep/relay/feature/member"
	"github.com/skep-relay/skep/relay/protocol"
)

// handleJoin answers NIP-43's join request, the one event that a key may send once it
// is proved and before it is admitted. It is never stored or relayed.
func (c *conn) handleJoin(ctx context.Context, e *protocol.Event) {
	refuse := func(err error) { c.send(protocol.OK(e.ID, false, c.joinRefusal(err, e.Tag("claim")))) }

	outcome, err := c.join(ctx, e)
	if err != nil {
		refuse(err)
		return
	}

	if c.session == nil {
		if err := c.enter(ctx); err != nil {
			refuse(err)
			return
		}
	}

	text := "info: welcome to this relay"
	if outcome == invite.AlreadyMember {
		text = "duplicate: you are already a member of this relay"
	}

	c.send(protocol.OK(e.ID, true, text))
}

func (c *conn) join(ctx context.Context, e *protocol.Event) (outcome invite.Outcome, err error) {
	switch {
	case e.PubKey == c.proven.Key:
	case c.session == nil:
		return "", errNotAuthenticated
	default:
		return "", protocol.Invalid("event pubkey does not match authenticated identity")
	}

	if err := c.visit.CheckAddressQuota(ctx); err != nil {
		return "", err
	}

	if err := c.visit.MayClaim(ctx, e.PubKey); err != nil {
		return "", err
	}

	if err = cmp.Or(e.Verify(), checkJoin(e, c.server.Env.Clock.Now())); err == nil {
		outcome, err = c.visit.Claim(ctx, c.proven, invite.Claim{Code: e.Tag("claim"), Name: e.Tag("name")})
	}
	if err != nil {
		c.visit.ClaimFailed(ctx, err)
	}
	return outcome, err
}

func checkJoin(e *protocol.Event, now time.Time) error {
	if drift := e.Time() - now.Unix(); max(drift, -drift) > act.CommandWindow {
		return protocol.Invalid("join request timestamp out of range (delta=%ds, max ±120s)", drift).ClockOff(drift)
	}
	if !e.Protected() {
		return protocol.Invalid(`join request must include NIP-70 protected event tag ["-"]`)
	}
	return nil
}

// joinRefusal puts the HTTP route's refusals into NIP-01's form.
func (c *conn) joinRefusal(err error, code string) string {
	switch refusal := c.visit.Report(err); {
	case errors.Is(refusal, invite.ErrPolicyRequired):
		address := c.server.Env.Directory.Preferred(c.visit.Site.ID)
		return "restricted: this community has a join policy; accept it at " + address.HTTP() + "/invite/" +
			strings.TrimSpace(code)
	case strings.Contains(refusal.Text, ": "):
		return refusal.Text
	case refusal.Cause == protocol.CauseQuota:
		return "rate-limited: " + refusal.Text
	default:
		return "restricted: " + refusal.Text
	}
}

// offerInvite answers a REQ for NIP-43's kind 28935 with a fresh invite: one use, one hour.
func (c *conn) offerInvite(ctx context.Context, pass member.Pass, emit func([]byte) error) error {
	terms := invite.Terms{
		TTLSeconds: new(int64(time.Hour.Seconds())), MaxUses: new(1), Label: "Requested by a Nostr client",
	}

	minted, err := c.visit.Mint(ctx, pass.Identity, terms)
	if refusal := protocol.AsRefusal(err); refusal != nil && refusal.Cause == protocol.CauseRoleMissing {
		return refusal.Reworded(refusal.Status, "restricted: "+refusal.Text)
	} else if err != nil {
		return err
	}

	offer := protocol.Draft{Kind: protocol.KindInviteOffer, Tags: protocol.Tags{{"-"}, {"claim", minted.Code}}}
	return emit(c.server.Env.RelayKey.Sign(offer, c.server.Env.Clock.Now()).Raw)
}
