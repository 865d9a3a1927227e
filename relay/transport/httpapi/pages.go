package httpapi

import (
	"cmp"
	"errors"
	"net/http"
	"net/url"

	"github.com/skep-relay/skep/relay/base/settings"
	"github.com/skep-relay/skep/relay/core/store"
	"github.com/skep-relay/skep/relay/feature/invite"
	"github.com/skep-relay/skep/relay/feature/profile"
	"github.com/skep-relay/skep/relay/protocol"
	"github.com/skep-relay/skep/relay/transport/web"
)

// pageRoutes are what a guest opens in a browser. They need no signature.
func pageRoutes() []route {
	return []route{
		{pattern: "GET /invite/{code}", handle: (*call).invitePage, plain: true},
		// A page that sends no referrer posts its form from the origin "null".
		{pattern: "POST /invite/{code}", handle: (*call).invitePage, plain: true, anyOrigin: true},
		{pattern: "GET /chat/{file...}", handle: (*call).chat, plain: true},
		{pattern: "POST /chat/turned-away", handle: (*call).turnedAway},
	}
}

func (c *call) chat() error {
	return c.Chat.Serve(c.w, c.r, c.r.PathValue("file"), c.Site)
}

// turnedAway is how the chat tells the operator of a browser that has no key to be refused by.
func (c *call) turnedAway() error {
	if !settings.Open.Get(c.Env.Settings.Load()) {
		c.Report(new(protocol.Refusal).Because(invite.CauseNoInvite,
			"It opened the chat with no key and no invite, and was told that the community is private."))
	}
	return c.ok(struct{}{})
}

// invitePage shows an invite, or follows the way in that was chosen on it. Neither
// uses the invite.
func (c *call) invitePage() error {
	page := web.InvitePage{
		Community: c.Site.Community, Address: c.ShownAddress(), Code: c.r.PathValue("code"), HasChat: c.Chat.Built(),
		Preferred: c.Env.Directory.Preferred(c.Site.ID),
	}

	if err := c.lookUp(&page); err != nil {
		page.Refusal = c.Report(err)
	}
	if page.Refusal != nil || page.ForAgents || c.r.Method != http.MethodPost {
		return page.Serve(c.w)
	}

	body, err := c.body()
	if err != nil {
		return err
	}

	form, _ := url.ParseQuery(string(body)) // a field that cannot be read is not ticked
	return page.Submit(c.w, c.r, form, func(code string) string {
		return invite.NewSeal(c.Env.RelayKey).Receipt(code, page.Policy, c.Env.Clock.Now())
	})
}

// lookUp fills in what the stores know of the page's invite. Guessing costs what it
// costs at the claim.
func (c *call) lookUp(page *web.InvitePage) error {
	if err := c.CheckAddressQuota(c.ctx()); err != nil {
		return err
	}

	err := c.read(func(tx store.Tx) (err error) {
		if page.Policy, err = tx.Invites.Policy(); err != nil {
			return err
		}

		known, err := tx.Invites.ByHash(invite.Hash(page.Code))
		if known != nil {
			page.ForAgents = known.ForAgents()
			page.NeedsApproval = known.NeedsApproval
			page.Inviter, err = c.inviter(tx, known.CreatedBy)
		}

		if err != nil {
			return err
		}

		if known != nil && known.History != "" {
			if page.HistoryOf, err = profile.Name(tx.Events, known.History); err != nil {
				return err
			}
		}

		return c.checkUsable(tx, page.Code)
	})
	if err != nil {
		_ = c.SpendAddressQuota(c.ctx()) // it is refused anyway; this slows the next guess
	}
	return err
}

// checkUsable refuses an invite that is of no use to this browser. A guest who asked in time needs
// the page to try again, though the invite has expired since, or admitting them took its last use.
func (c *call) checkUsable(tx store.Tx, code string) error {
	now := c.Env.Clock.Now()
	_, refusal := invite.Find(tx.Invites, invite.NewSeal(c.Env.RelayKey), c.Site.PublicID(), code, now)
	if !errors.Is(refusal, invite.ErrExpired) && !errors.Is(refusal, invite.ErrExhausted) {
		return refusal
	}

	asked, err := invite.HasAsked(tx.Invites, code, web.KnownGuest(c.r), now)
	if err != nil {
		return err
	}
	if !asked {
		return refusal
	}
	return nil
}

// inviter returns the name of an invite's maker. The host key has none, and stands for the owner.
func (c *call) inviter(tx store.Tx, key string) (string, error) {
	if key == c.Env.HostKey.Public() {
		totals, err := tx.Members.Totals()
		if err != nil {
			return "", err
		}
		key = cmp.Or(totals.Owner, key)
	}
	return profile.Name(tx.Events, key)
}
