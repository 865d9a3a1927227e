package control

import (
	"cmp"
	"fmt"
	"net/http"
	"strings"

	"github.com/skep-relay/skep/app/config"
	"github.com/skep-relay/skep/app/reach/lan"
	"github.com/skep-relay/skep/relay/base/community"
	"github.com/skep-relay/skep/relay/core/store"
	"github.com/skep-relay/skep/relay/feature/invite"
)

func checkSharing(c *call) (findings []Finding, _ error) {
	state := c.LAN.State()
	for _, problem := range state.Problems {
		findings = append(findings, found(Fault, "%s", problem))
	}
	if config.Open.Get(c.Config()) && (c.Shared() || c.Directory.HasPublicURL()) {
		findings = append(findings, found(Warning, "The relay is open while shared: anyone who can reach it can read and write.").
			with(c.switchFix(config.Open, false, "Make it private", "Keys that are not members are disconnected, and need an invite to come back.")))
	}
	switch {
	case state.Asking:
		here := state.Networks[0]
		text := "This network is new (%s on %s), so Skep is not shared on it."
		if here.Unknown {
			text = "Skep cannot tell which network this is (%s on %s), so it is not shared on it."
		}
		findings = append(findings, found(Warning, text, here.Address, here.Interface).with(&Fix{
			Label: "Share here", Command: "skep share on",
			Confirm: "Everyone on this network will be able to reach the relay, and to read its traffic if they try. Share only on a network that you trust.",
			Method:  http.MethodPut, Path: "/sharing", Body: ShareAnswer{Network: here.ID, Shared: true},
		}))
	case state.Shared && !c.address().Secure:
		findings = append(findings, found(Note, "The relay is shared at %s, where traffic is not encrypted.", c.address()))
	case state.Shared:
		findings = append(findings, found(Fine, "The relay is shared at %s.", c.address()))
	case !c.Shared():
		findings = append(findings, found(Fine, "The relay is not shared on this network."))
	}
	return findings, nil
}

// deadAddress reports whether an invite is open but its link no longer leads here. A
// relay that is stopped cannot know what it will answer to.
func (c *call) deadAddress(i invite.Invite) bool {
	address, err := community.ParseAddress(i.Address)
	site, known := c.Directory.Lookup(address.Host)
	return err == nil && !c.Offline() && i.State(c.Clock.Now()) == invite.Open &&
		(!known || site.ID != c.community.ID || site.Secure != address.Secure)
}

func checkInviteAddresses(c *call) ([]Finding, error) {
	invites, err := store.Get(c.ctx, c.DB, c.community.ID, func(tx store.Tx) ([]invite.Invite, error) { return tx.Invites.All() })
	var dead []string
	for _, i := range invites {
		if c.deadAddress(i) {
			dead = append(dead, fmt.Sprintf("%q at %s", cmp.Or(i.Label, i.ID), i.Address))
		}
	}
	if len(dead) == 0 {
		return nil, err
	}
	const named = 3
	list, what := strings.Join(dead[:min(len(dead), named)], ", "), "An open invite names an address"
	if len(dead) > named {
		list += fmt.Sprintf(" and %d more", len(dead)-named)
	}
	if len(dead) > 1 {
		what = fmt.Sprintf("%d open invites name an address", len(dead))
	}
	return []Finding{found(Warning, "%s that does not lead here now: %s.", what, list).
		with(&Fix{Label: "See invites", Command: "skep invite list", Screen: "invites"})}, nil
}

func checkFirewall(c *call) ([]Finding, error) {
	advice, on := lan.FirewallAdvice(c.Port())
	switch {
	case !c.Shared():
		return []Finding{found(Fine, "No firewall is in the way, since the relay listens only on this computer.")}, nil
	case c.LAN.State().Reached:
		return []Finding{found(Fine, "No firewall is in the way: another computer has connected.")}, nil
	}
	severity := Note
	if on {
		severity = Warning
	}
	return []Finding{found(severity, "A firewall could be in the way, as no other computer is known to have connected. %s Guest Wi-Fi often keeps devices apart too.", advice)}, nil
}
