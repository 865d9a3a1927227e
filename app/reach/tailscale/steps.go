package tailscale

import (
	"context"
	"fmt"
	"time"

	"tailscale.com/ipn"
	"tailscale.com/ipn/ipnstate"

	"github.com/skep-relay/skep/app/reach"
)

const (
	machinesPage = "https://login.tailscale.com/admin/machines"
	dnsPage      = "https://login.tailscale.com/admin/dns"
	funnelPage   = "https://tailscale.com/s/no-funnel"

	// expiryNotice is how long before the node's key expires the operator hears of it.
	expiryNotice = 30 * 24 * time.Hour
	queryTimeout = 10 * time.Second
)

var noInternet = &reach.Step{
	Cause: "Skep cannot reach Tailscale.",
	Fix:   "Check this computer's internet connection. Skep connects again by itself.",
}

// stalled returns the first step that keeps the node from serving, or nil.
func (n *node) stalled(ctx context.Context, status *ipnstate.Status) *reach.Step {
	if status.BackendState != ipn.Running.String() {
		return n.notRunning(status)
	}

	if !status.Self.Online {
		return noInternet
	}

	if len(status.CertDomains) == 0 {
		return n.withEnableLink(ctx, &reach.Step{
			Cause: "HTTPS is not enabled for your tailnet.",
			Fix:   "Enable MagicDNS and HTTPS certificates in Tailscale.",
			Link:  dnsPage, Label: "Enable HTTPS",
		})
	}

	if !n.TailnetOnly && ipn.CheckFunnelAccess(443, status.Self) != nil {
		return n.withEnableLink(ctx, &reach.Step{
			Cause: "Funnel is not enabled for this device, so people outside your tailnet cannot reach it.",
			Fix:   "Enable Funnel in Tailscale.",
			Link:  funnelPage, Label: "Enable Funnel",
		})
	}

	return nil
}

func (n *node) notRunning(status *ipnstate.Status) *reach.Step {
	switch {
	case status.BackendState == ipn.NeedsMachineAuth.String():
		return &reach.Step{
			Cause: "This device is waiting for approval in your tailnet.",
			Fix:   fmt.Sprintf("Approve %s on Tailscale's Machines page.", n.Name),
			Link:  machinesPage, Label: "Approve device",
		}

	case status.AuthURL != "":
		return &reach.Step{
			Cause: "Skep is not signed in to Tailscale.",
			Fix:   "Sign in, or make an account there. Others need none.",
			Link:  status.AuthURL, Label: "Sign in to Tailscale", Secret: true,
		}

	case status.BackendState == ipn.Stopped.String(): // as it is by a tailnet that demands logs
		return &reach.Step{
			Cause: "Your tailnet takes only devices that send Tailscale logs, and Skep sends none.",
			Fix:   "Turn off network flow logs for the tailnet, and restart Skep.",
		}

	case n.refusal != "":
		return &reach.Step{
			Cause: fmt.Sprintf("Tailscale refused the sign-in: %q.", n.refusal),
			Fix:   "Restart Skep with a new key in TS_AUTHKEY, or with none to sign in by a link.",
		}

	case n.failing, n.waited:
		return noInternet
	}

	return &reach.Step{Cause: "Connecting to Tailscale."}
}

// withEnableLink gives a step the page on which Tailscale enables all that is missing in one click,
// if it offers one. Other control servers are not asked: they do not know the question.
func (n *node) withEnableLink(ctx context.Context, step *reach.Step) *reach.Step {
	if n.enableLink == "" && n.server.ControlURL == "" {
		ctx, cancel := context.WithTimeout(ctx, queryTimeout)
		defer cancel()

		feature := "funnel"
		if n.TailnetOnly {
			feature = "serve"
		}
		if answer, err := n.client.QueryFeature(ctx, feature); err == nil {
			n.enableLink = answer.URL
		}
	}

	if n.enableLink != "" {
		step.Link = n.enableLink
	}

	return step
}

// expiring warns of a key that will soon sign the node out. Most last 180 days.
func expiring(expiry *time.Time, now time.Time) *reach.Step {
	if expiry == nil || expiry.Sub(now) > expiryNotice {
		return nil
	}

	day := expiry.Local().Format("2 January")

	return &reach.Step{
		Cause: "Skep's Tailscale key expires on " + day + ", and its address stops then.",
		Fix:   `Choose "Disable key expiry" for this device on Tailscale's Machines page.`,
		Link:  machinesPage, Label: "Disable key expiry",
	}
}
