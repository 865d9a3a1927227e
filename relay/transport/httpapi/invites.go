package httpapi

import (
	"bytes"
	"cmp"
	"errors"
	"strings"
	"time"

	"github.com/skep-relay/skep/relay/base/auth"
	"github.com/skep-relay/skep/relay/core/ingest"
	"github.com/skep-relay/skep/relay/core/store"
	"github.com/skep-relay/skep/relay/feature/invite"
	"github.com/skep-relay/skep/relay/feature/member"
	"github.com/skep-relay/skep/relay/protocol"
)

func inviteRoutes() []route {
	return []route{
		{pattern: "POST /api/invites", handle: (*call).mintInvite},
		{pattern: "GET /api/invites", handle: (*call).listInvites},
		{pattern: "POST /api/invites/revoke", handle: (*call).revokeInvite},
		{pattern: "POST /api/invites/claim", handle: (*call).claimInvite},
		{pattern: "GET /api/invites/waiting", handle: (*call).listRequests},
		{pattern: "POST /api/invites/admit", handle: (*call).admitRequest},
		{pattern: "POST /api/invites/decline", handle: (*call).declineRequest},
	}
}

// manager admits an owner or admin to a route that does what the verb says to invites.
func (c *call) manager(verb string) (member.Pass, []byte, error) {
	pass, body, err := c.member(payloadRequired)
	switch refusal := protocol.AsRefusal(err); {
	case errors.Is(err, member.ErrNotMember):
		wording := invite.NotManager(refusal.Key, verb)
		err = refusal.Reworded(wording.Status, wording.Text)
	case err != nil:
	case !pass.Role.Manages():
		err = invite.NotManager(pass.Key, verb)
	default:
		err = pass.Require(auth.AdminUsers)
	}

	return pass, body, err
}

func (c *call) mintInvite() error {
	pass, body, err := c.manager("create")
	if err != nil {
		return err
	}

	var terms invite.Terms
	if len(bytes.TrimSpace(body)) > 0 {
		if err := decode(body, &terms, "invite"); err != nil {
			return err
		}
	}

	minted, err := c.Mint(c.ctx(), pass.Identity, terms)
	return c.answer(minted, err)
}

// listedInvite is an invite as its managers see it: without its code, which is not kept.
type listedInvite struct {
	ID            string       `json:"id"`
	Label         string       `json:"label"`
	State         invite.State `json:"state"`
	CreatedBy     string       `json:"created_by"`
	CreatedAt     int64        `json:"created_at"`
	ExpiresAt     int64        `json:"expires_at"`
	MaxUses       *int         `json:"max_uses"`
	Uses          int          `json:"uses"`
	UsesRemaining *int         `json:"uses_remaining"`
	NeedsApproval bool         `json:"needs_approval"`
	Guest         bool         `json:"guest"`
}

func listed(i *invite.Invite, now time.Time) listedInvite {
	return listedInvite{
		i.ID, i.Label, i.State(now), i.CreatedBy, i.CreatedAt, i.ExpiresAt, i.MaxUses, i.Uses, i.Remaining(),
		i.NeedsApproval, i.Grant.Guest,
	}
}

func (c *call) listInvites() error {
	if _, _, err := c.manager("list"); err != nil {
		return err
	}

	rows := []listedInvite{}
	err := c.read(func(tx store.Tx) error {
		all, err := tx.Invites.All()
		for _, i := range all {
			rows = append(rows, listed(&i, c.Env.Clock.Now()))
		}
		return err
	})
	return c.answer(map[string]any{"invites": rows}, err)
}

func (c *call) revokeInvite() error {
	pass, body, err := c.manager("revoke")
	if err != nil {
		return err
	}

	var which struct{ ID, Code string }
	if err := decode(body, &which, "revoke"); err != nil {
		return err
	}

	var revoked *invite.Invite
	err = c.Manage(c.ctx(), pass.Identity, func(tx *ingest.Tx) error {
		revoked, err = tx.InviteRules().Revoke(cmp.Or(which.ID, which.Code))
		return err
	})
	if err != nil {
		return err
	}
	return c.ok(listed(revoked, c.Env.Clock.Now()))
}

func (c *call) claimInvite() error {
	var outcome invite.Outcome
	var standing member.Standing
	err := c.claim(func(id auth.Identity, claim invite.Claim) (err error) {
		if outcome, err = c.Claim(c.ctx(), id, claim); err != nil {
			return err
		}
		return c.read(func(tx store.Tx) error {
			standing, err = tx.Members.Get(id.Key)
			return err
		})
	})
	if err != nil {
		return err
	}

	reply := map[string]any{
		"status": outcome, "community_id": c.Site.PublicID(), "host": c.ShownAddress().Host, "role": member.Member,
	}
	if standing.Owner == c.Env.HostKey.Public() {
		reply["auth_tag"] = auth.Attest(c.Env.HostKey, standing.Key, "")
	}
	return c.ok(reply)
}

// claim has a newcomer's signed code honoured, within the limits on guessing.
func (c *call) claim(honour func(auth.Identity, invite.Claim) error) (err error) {
	if err := c.CheckAddressQuota(c.ctx()); err != nil {
		return err
	}
	defer func() {
		if err != nil {
			c.ClaimFailed(c.ctx(), err)
		}
	}()

	p, err := c.prove(payloadRequired)
	if err != nil {
		return err
	}

	if err := c.consume(p, member.Pass{}); err != nil {
		return err
	}

	if err := c.MayClaim(c.ctx(), p.Key); err != nil {
		return err
	}

	var claim invite.Claim
	if err := decode(p.body, &claim, "claim"); err != nil {
		return err
	}

	// Buzz's phone app sends Dart's own name, and nothing else to tell it by.
	claim.KeyChanges = strings.HasPrefix(c.r.UserAgent(), "Dart/")
	if !c.PeerHidden {
		claim.Network = c.Network()
	}

	return honour(p.Identity, claim)
}
