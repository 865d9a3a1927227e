package control

import (
	"context"
	"errors"
	"net/http"
	"slices"

	"github.com/skep-relay/skep/app/daemon"
)

// check is one question about a Skep. It changes nothing, and also runs when the
// relay is open for one command only (c.Offline).
type check struct {
	name string
	run  func(*call) ([]Finding, error)
}

// quickChecks run every few seconds while the Overview is on screen, which shows
// their faults and warnings.
var quickChecks = []check{
	{"relay", checkRunning},
	{"private", checkPrivate},
	{"agents", checkAgents},
	{"invites", inspect(checkInvites)},
	{"webhooks", inspect(checkHooks)},
	{"keys", checkKeyStore},
	{"redis", checkRedis},
	{"disk", checkDisk},
	{"damage", checkNoticedDamage},
	{"backup", checkBackups},
	{"settings", checkSettings},
	{"sharing", checkSharing},
	{"invite-addresses", checkInviteAddresses},
}

// slowChecks run only when the operator asks the doctor.
var slowChecks = []check{
	{"paused", inspect(checkPaused)},
	{"firewall", checkFirewall},
	{"database", checkDatabase},
	{"files", checkFiles},
	{"repositories", checkRepositories},
}

// Attention returns the faults and warnings of the quick checks, the worst first.
func (c *Client) Attention(ctx context.Context) ([]Finding, error) {
	return request[[]Finding](ctx, c, http.MethodGet, "/attention", nil)
}

func (s *Server) attention(r *http.Request) (any, error) {
	findings, err := s.examine(r, quickChecks)
	return slices.DeleteFunc(findings, func(f Finding) bool { return f.Severity != Fault && f.Severity != Warning }), err
}

// Doctor returns every finding of every check, the worst first.
func (c *Client) Doctor(ctx context.Context) ([]Finding, error) {
	return request[[]Finding](ctx, c, http.MethodGet, "/doctor", nil)
}

func (s *Server) doctor(r *http.Request) (any, error) {
	return s.examine(r, slices.Concat(quickChecks, slowChecks))
}

// examine runs checks. One that fails is a fault, and hides none of the others;
// so is a relay that cannot open.
func (s *Server) examine(r *http.Request, checks []check) ([]Finding, error) {
	all := []Finding{}
	_, err := s.withRelay(r, func(c *call) (any, error) {
		for _, check := range checks {
			findings, err := check.run(c)
			if err != nil {
				findings = append(findings, found(Fault, "The check %q could not finish: %v.", check.name, err))
			}
			for _, finding := range findings {
				finding.Check = check.name
				c.aim(finding.Fix)
				all = append(all, finding)
			}
		}
		return nil, nil
	})
	if p := s.daemon.Problem(); p != nil && errors.Is(err, daemon.ErrNotRunning) {
		return []Finding{{Check: "relay", Severity: Fault, Text: problemText(p)}}, nil
	}
	worstFirst(all)
	return all, err
}
