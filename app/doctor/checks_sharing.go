package doctor

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/skep-relay/skep/app/config"
	"github.com/skep-relay/skep/app/reach"
	"github.com/skep-relay/skep/app/reach/lan"
	"github.com/skep-relay/skep/relay/base/community"
	"github.com/skep-relay/skep/relay/base/settings"
	"github.com/skep-relay/skep/relay/core/store"
	"github.com/skep-relay/skep/relay/feature/invite"
)

func checkSharing(d *Doctor) (findings []Finding, _ error) {
	state := d.LAN.State()
	for _, problem := range state.Problems {
		findings = append(findings, found(Fault, "%s", problem))
	}

	if settings.Open.Get(d.Config()) && (d.Shared() || d.Directory.HasPublicURL()) {
		open := found(Warning, "The relay is open while shared: anyone who can reach it can read and write.")
		findings = append(findings, open.with(d.switchFix(settings.Open, false, "Make it private",
			"Keys that are not members are disconnected, and need an invite to come back.")))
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
			Confirm: "Everyone on this network will be able to reach the relay, " +
				"and to read its traffic if they try. Share only on a network that you trust.",
			Method: http.MethodPut, Path: "/sharing", Body: body{"network": here.ID, "shared": true},
		}))
	case state.Shared && d.Anywhere() && config.TLSCert.Get(d.Config()) == "":
		findings = append(findings, found(Note,
			"The relay is shared on this network too, where traffic is not encrypted."))
	case state.Shared && !d.address().Secure:
		findings = append(findings, found(Note,
			"The relay is shared at %s, where traffic is not encrypted.", d.address()))
	case state.Shared:
		findings = append(findings, found(Fine, "The relay is shared at %s.", d.address()))
	case !d.OnNetwork():
		findings = append(findings, found(Fine, "The relay is not shared on this network."))
	}
	return findings, nil
}

// DeadAddress reports whether an invite is open but its link no longer leads here. A
// relay that is stopped cannot know what it will answer to.
func (d *Doctor) DeadAddress(i invite.Invite) bool {
	if d.Offline() || i.State(d.Clock.Now()) != invite.Open {
		return false
	}
	return d.isDead(i.Address)
}

func (d *Doctor) isDead(text string) bool {
	address, err := community.ParseAddress(text)
	if err != nil {
		return false
	}

	site, known := d.Directory.Lookup(address.Host)
	return !known || site.ID != d.community.ID || site.Secure != address.Secure
}

func checkInviteAddresses(d *Doctor, tx store.Tx) ([]Finding, error) {
	addresses, err := tx.Invites.OpenAddresses(d.Clock.Now().Unix())
	if !slices.ContainsFunc(addresses, d.isDead) {
		return nil, err
	}

	invites, err := tx.Invites.All()
	if err != nil {
		return nil, err
	}

	var dead []string
	for _, i := range invites {
		if d.DeadAddress(i) {
			dead = append(dead, fmt.Sprintf("%q at %s", cmp.Or(i.Label, i.ID), i.Address))
		}
	}
	if len(dead) == 0 {
		return nil, nil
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

func checkFirewall(d *Doctor) ([]Finding, error) {
	switch {
	case !d.OnNetwork() && d.Domain != nil:
		return nil, nil // The certificate authority is the better judge.
	case !d.OnNetwork():
		return fine("No firewall is in the way, since the relay listens only on this computer.")
	case d.LAN.State().Reached:
		return fine("No firewall is in the way: another computer has connected.")
	}

	advice, on := lan.FirewallAdvice(d.Port())
	severity := Note
	if on {
		severity = Warning
	}
	return []Finding{found(severity,
		"A firewall could be in the way, as no other computer is known to have connected. "+
			"%s Guest Wi-Fi often keeps devices apart too.", advice)}, nil
}

// checkSecureAddresses says of Tailscale and of the domain that it answers, or what it waits for.
func checkSecureAddresses(d *Doctor) (findings []Finding, _ error) {
	for _, state := range []*reach.State{d.Domain.State(), d.Tailscale.State()} {
		if state != nil && !d.Offline() {
			findings = append(findings, describeWay(*state))
		}
	}

	return findings, nil
}

func describeWay(state reach.State) Finding {
	step := state.Step
	switch {
	case step == nil && state.Ready:
		return found(Fine, "The relay answers at %s.", state.URL)
	case step == nil:
		return found(Note, "The secure address is starting.")
	case step.Fix == "":
		return found(Note, "%s", step.Cause)
	}

	severity := Fault
	if state.Ready {
		severity = Warning
	}

	finding := found(severity, "%s %s", step.Cause, step.Fix)
	if step.Link == "" {
		return finding
	}

	if step.Secret { // What the doctor says gets pasted into bug reports.
		return finding.with(&Fix{Label: "Show the link", Command: "skep share", Screen: "overview"})
	}

	return finding.with(&Fix{Label: step.Label, Link: step.Link})
}
