// Package doctor finds what is wrong with a Skep, and says how to fix it. It runs
// checks, explains the door log and tests addresses. It changes nothing: a Fix only
// describes a call of the control API.
package doctor

import (
	"context"
	"slices"

	"github.com/skep-relay/skep/app/daemon"
	"github.com/skep-relay/skep/app/problem"
	"github.com/skep-relay/skep/relay/base/community"
	"github.com/skep-relay/skep/relay/core/store"
)

// Doctor examines one community of an open relay, for the length of one request.
type Doctor struct {
	*daemon.Instance
	ctx       context.Context
	community *community.Community
}

// New returns a doctor whose work ends with ctx.
func New(ctx context.Context, in *daemon.Instance, of *community.Community) *Doctor {
	return &Doctor{Instance: in, ctx: ctx, community: of}
}

// check is one question about a Skep. It also runs when the relay is open for one
// command only (d.Offline).
type check struct {
	name string
	run  func(*Doctor) ([]Finding, error)
}

// quickChecks run every few seconds while the Overview is on screen.
var quickChecks = []check{
	{"relay", checkRunning},
	{"private", checkPrivate},
	{"agents", checkAgents},
	{"loops", reading(checkLoops)},
	{"invites", reading(checkUnlimitedInvites)},
	{"webhooks", reading(checkWebhooks)},
	{"keys", checkKeyStore},
	{"redis", checkRedis},
	{"disk", checkDisk},
	{"damage", checkNoticedDamage},
	{"backup", checkBackups},
	{"settings", checkSettings},
	{"sharing", checkSharing},
	{"anywhere", checkSecureAddresses},
	{"invite-addresses", reading(checkInviteAddresses)},
}

// slowChecks run only when the operator asks.
var slowChecks = []check{
	{"invites", reading(checkLimitedInvites)},
	{"paused", reading(checkPaused)},
	{"firewall", checkFirewall},
	{"database", checkDatabase},
	{"files", checkFiles},
	{"repositories", checkRepositories},
	{"backup", checkBackupFolder},
}

// reading makes a check of a function that reads the community's stores.
func reading(f func(*Doctor, store.Tx) ([]Finding, error)) func(*Doctor) ([]Finding, error) {
	return func(d *Doctor) ([]Finding, error) {
		return store.Get(d.ctx, d.DB, d.community.ID, func(tx store.Tx) ([]Finding, error) { return f(d, tx) })
	}
}

// Attention returns the faults and warnings of the quick checks, the worst first.
func (d *Doctor) Attention() []Finding {
	return slices.DeleteFunc(d.run(quickChecks), func(f Finding) bool {
		return f.Severity != Fault && f.Severity != Warning
	})
}

// Findings returns every finding of every check, the worst first.
func (d *Doctor) Findings() []Finding {
	return d.run(slices.Concat(quickChecks, slowChecks))
}

// Down returns the one finding about a relay that cannot open.
func Down(p *problem.Error) []Finding {
	return []Finding{{Check: "relay", Severity: Fault, Text: problemText(p)}}
}

// run makes a fault of a check that fails, so that it hides none of the others.
func (d *Doctor) run(checks []check) []Finding {
	all := []Finding{}
	for _, check := range checks {
		findings, err := check.run(d)
		if err != nil {
			findings = append(findings, found(Fault, "The check %q could not finish: %v.", check.name, err))
		}

		for _, finding := range findings {
			finding.Check = check.name
			d.nameCommunity(finding.Fix)
			all = append(all, finding)
		}
	}

	worstFirst(all)
	return all
}

// address returns the community's address for links.
func (d *Doctor) address() community.Address { return d.Directory.Preferred(d.community.ID) }
