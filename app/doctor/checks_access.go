package doctor

import (
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/skep-relay/skep/app/consequences"
	"github.com/skep-relay/skep/relay/base/settings"
	"github.com/skep-relay/skep/relay/core/store"
	"github.com/skep-relay/skep/relay/feature/invite"
	"github.com/skep-relay/skep/relay/feature/profile"
)

// WhoGetsIn says in a sentence whom the settings open, agents-via-owner and allowlist let in.
func WhoGetsIn(open, agents, allowlist bool) string {
	who := "members"
	if agents {
		who = "members and their agents"
	}

	switch {
	case open && allowlist:
		return "Only keys on the allowlist get in, members or not."
	case open:
		return "Anyone who can reach it can read and write."
	case allowlist:
		return "Only " + who + " get in, and only those on the allowlist."
	}
	return "Only " + who + " get in."
}

func checkPrivate(d *Doctor) ([]Finding, error) {
	now := d.Settings.Load()
	open := settings.Open.Get(now)
	whoGetsIn := WhoGetsIn(open, settings.AgentsViaOwner.Get(now), settings.Allowlist.Get(now))
	if !open {
		return fine("The relay is private. %s", whoGetsIn)
	}

	fix := d.switchFix(settings.Open, false, "Make it private", "Keys that are not members will be disconnected.")
	return []Finding{found(Note, "The relay is open. %s", whoGetsIn).with(fix)}, nil
}

func checkAgents(d *Doctor) ([]Finding, error) {
	findings := []Finding{found(Fine, "Agents do not get in through their owners: each must be a member itself.")}
	if settings.AgentsViaOwner.Get(d.Settings.Load()) {
		findings[0] = found(Note, "Agents get in through their owners: every member can bring in any number.")
	}

	if settings.AgentsPaused.Get(d.Settings.Load()) {
		paused := found(Warning, "All agents are paused: they can read, but not write.")
		findings = append(findings, paused.with(d.resumeAgentsFix()))
	}
	return findings, nil
}

func checkPaused(_ *Doctor, tx store.Tx) (findings []Finding, _ error) {
	all, err := tx.Members.Unusual()
	if err != nil {
		return nil, err
	}

	for _, s := range all {
		if !s.Paused {
			continue
		}

		who, err := profile.PersonOf(tx.Events, s.Key)
		if err != nil {
			return nil, err
		}

		name := "The key " + who.Npub
		if who.Name != "" {
			name = fmt.Sprintf("%.64q (%s)", who.Name, who.Npub)
		}
		paused := found(Note, "%s is paused: it can read, but not write.", name)
		findings = append(findings, paused.with(resumeFix(s.Key, "")))
	}
	return findings, nil
}

// longInvite is the life beyond which a link for any number of people is likely to be
// forgotten while it still works.
const longInvite = 7 * 24 * time.Hour

// checkUnlimitedInvites looks at the invites that may deserve a warning, which are few.
func checkUnlimitedInvites(d *Doctor, tx store.Tx) (findings []Finding, _ error) {
	unlimited, err := tx.Invites.OpenUnlimited(d.Clock.Now().Unix())
	for _, i := range unlimited {
		findings = append(findings, inviteFinding(i))
	}
	return findings, err
}

func checkLimitedInvites(d *Doctor, tx store.Tx) (findings []Finding, _ error) {
	all, err := tx.Invites.All()
	if err != nil {
		return nil, err
	}

	open := slices.DeleteFunc(all, func(i invite.Invite) bool { return i.State(d.Clock.Now()) != invite.Open })
	for _, i := range open {
		if i.MaxUses != nil {
			findings = append(findings, inviteFinding(i))
		}
	}
	if len(open) == 0 {
		return fine("No invite is open.")
	}
	return findings, nil
}

func inviteFinding(i invite.Invite) Finding {
	severity, whom := Note, "anyone who has its link"
	if left := i.Remaining(); left != nil {
		whom = fmt.Sprintf("%d more", *left)
	} else if time.Duration(i.ExpiresAt-i.CreatedAt)*time.Second > longInvite {
		severity = Warning
	}

	return found(severity, "%s lets in %s until %s.", consequences.InviteName(i), whom, day(i.ExpiresAt)).with(&Fix{
		Label: "Revoke", Command: "skep invite revoke " + i.ID,
		Confirm: "Its link will stop working. Those who joined by it stay.",
		Method:  http.MethodDelete, Path: "/invites/" + i.ID,
	})
}

func day(unix int64) string { return time.Unix(unix, 0).Format("2 January, 15:04") }
