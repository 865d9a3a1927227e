package control

import (
	"fmt"
	"net/http"
	"time"

	"github.com/skep-relay/skep/app/config"
	"github.com/skep-relay/skep/relay/core/store"
	"github.com/skep-relay/skep/relay/feature/invite"
	"github.com/skep-relay/skep/relay/feature/workflow"
	"github.com/skep-relay/skep/relay/feature/workflow/definition"
)

// inspect makes a check of a function that reads the community.
func inspect(f func(*call, store.Tx) ([]Finding, error)) func(*call) ([]Finding, error) {
	return func(c *call) ([]Finding, error) {
		return store.Get(c.ctx, c.DB, c.community.ID, func(tx store.Tx) ([]Finding, error) { return f(c, tx) })
	}
}

func checkPrivate(c *call) ([]Finding, error) {
	if !c.Settings.Load().Open {
		return []Finding{found(Fine, "The relay is private: only members get in.")}, nil
	}
	return []Finding{found(Note, "The relay is open: any key that can reach it can read and write.").
		with(c.switchFix(config.Open, false, "Make it private", "Keys that are not members will be disconnected."))}, nil
}

func checkAgents(c *call) ([]Finding, error) {
	findings := []Finding{found(Fine, "Agents do not get in through their owners: each must be a member itself.")}
	if c.Settings.Load().Agents {
		findings[0] = found(Note, "Agents get in through their owners: every member can bring in any number.")
	}
	if c.Settings.Load().AgentsPaused {
		findings = append(findings, found(Warning, "All agents are paused: they can read, but not write.").with(c.resumeAgentsFix()))
	}
	return findings, nil
}

func checkPaused(_ *call, tx store.Tx) (findings []Finding, _ error) {
	all, err := tx.Members.All()
	for _, s := range all {
		if !s.Paused {
			continue
		}
		who, err := person(tx, s.Key)
		if err != nil {
			return nil, err
		}
		name := "The key " + who.Npub
		if who.Name != "" {
			name = fmt.Sprintf("%.64q (%s)", who.Name, who.Npub)
		}
		findings = append(findings, found(Note, "%s is paused: it can read, but not write.", name).with(resumeFix(s.Key, "")))
	}
	return findings, err
}

// longInvite is the life beyond which a link for any number of people is likely to be
// forgotten while it still works.
const longInvite = 7 * 24 * time.Hour

func checkInvites(c *call, tx store.Tx) (findings []Finding, _ error) {
	all, err := tx.Invites.All()
	for _, i := range all {
		if i.State(c.Clock.Now()) != invite.Open {
			continue
		}
		name, severity, seats := "The invite "+i.ID, Note, "anyone who has its link"
		if i.Label != "" {
			name = fmt.Sprintf("The invite %q", i.Label)
		}
		if left := i.Remaining(); left != nil {
			seats = fmt.Sprintf("%d more", *left)
		} else if time.Duration(i.ExpiresAt-i.CreatedAt)*time.Second > longInvite {
			severity = Warning
		}
		findings = append(findings, found(severity, "%s lets in %s until %s.", name, seats, day(i.ExpiresAt)).with(&Fix{
			Label: "Revoke", Command: "skep invite revoke " + i.ID, Confirm: "Its link will stop working. Those who joined by it stay.",
			Method: http.MethodDelete, Path: "/invites/" + i.ID,
		}))
	}
	if len(findings) == 0 && err == nil {
		return []Finding{found(Fine, "No invite is open.")}, nil
	}
	return findings, err
}

func day(unix int64) string { return time.Unix(unix, 0).Format("2 January, 15:04") }

func checkHooks(c *call, tx store.Tx) (findings []Finding, _ error) {
	all, err := c.describeWorkflows(tx)
	for _, w := range all {
		name := fmt.Sprintf("workflow %q", w.Name)
		if w.Trigger == definition.Webhook {
			name = fmt.Sprintf("webhook %q", w.Name)
		}
		if w.State == workflow.NoAuthority {
			findings = append(findings, found(Fault, "The %s does not run: %s.", name, w.Reason).with(takeOverFix(w)))
		}
		if w.State == workflow.Archived {
			findings = append(findings, found(Warning, "The %s does not run: %s.", name, w.Reason).with(unarchiveFix(w)))
		}
		for _, warning := range w.Warnings {
			findings = append(findings, found(Warning, "The %s needs an edit: %s.", name, warning).with(editFix(w)))
		}
		if w.SecretInURLAt != nil {
			findings = append(findings, found(Warning,
				"A caller of the %s put the secret in the URL, where proxies log it (last on %s). Have it send the X-Webhook-Secret header, and rotate the secret.",
				name, day(*w.SecretInURLAt)).with(rotateFix(w.ID)))
		}
	}
	if len(findings) == 0 && err == nil {
		return []Finding{found(Fine, "No webhook takes its secret in the URL, and none has an owner who lost authority.")}, nil
	}
	return findings, err
}
