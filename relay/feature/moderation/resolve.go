package moderation

import (
	"github.com/skep-relay/skep/relay/base/audit"
	"github.com/skep-relay/skep/relay/protocol"
)

// Decision is what a moderator chose to do about a report.
type Decision string

// The decisions.
const (
	DecideDelete   Decision = "delete"
	DecideKick     Decision = "kick"
	DecideBan      Decision = "ban"
	DecideTimeout  Decision = "timeout"
	DecideDismiss  Decision = "dismiss"
	DecideEscalate Decision = "escalate"
)

const actedOn = "A moderator has acted on your report."

// outcomes says how each decision leaves a report, what its action is called, and
// what the reporter is told.
var outcomes = map[Decision]struct {
	status         Status
	action, notice string
}{
	DecideDelete:   {Resolved, "resolve:delete", actedOn},
	DecideKick:     {Resolved, "resolve:kick", actedOn},
	DecideBan:      {Resolved, "resolve:ban", actedOn},
	DecideTimeout:  {Resolved, "resolve:timeout", actedOn},
	DecideEscalate: {Resolved, "escalate", "A moderator has passed your report on for another look."},
	DecideDismiss:  {Dismissed, "dismiss_report", "A moderator has read your report, and decided to take no action."},
}

// Decision returns the decision that an action records, or "" if it closed no report.
func (a Action) Decision() Decision {
	for decision, outcome := range outcomes {
		if outcome.action == a.Name {
			return decision
		}
	}
	return ""
}

// OpenReport returns the report with that id or event id, if nobody has closed it.
func (r Rules) OpenReport(id string) (*Report, error) {
	switch report, err := r.Records.Report(id); {
	case err != nil:
		return nil, err
	case report == nil:
		return nil, protocol.Invalid("report not found in this community")
	case report.Status != Open:
		return nil, protocol.Invalid("report is not open (already resolved or dismissed)")
	default:
		return report, nil
	}
}

// Resolve closes an open report with one of the decisions, and tells the reporter. It
// carries nothing out: Buzz's clients send the deletion or ban themselves, beforehand.
func (r Rules) Resolve(report *Report, decision Decision, reason string) (err error) {
	outcome := outcomes[decision]
	action := Action{Name: outcome.action, Channel: report.Channel, Reason: reason}
	switch report.About {
	case AboutKey:
		action.TargetKey = report.Target
	case AboutEvent:
		action.TargetEvent = report.Target
	case AboutFile:
	}
	if report.ActionID, err = r.record(action); err != nil {
		return err
	}

	report.Status, report.ResolvedBy, report.ResolvedAt = outcome.status, r.Actor, r.Now.Unix()
	if err := r.Records.PutReport(*report); err != nil {
		return err
	}
	r.Audit("report_"+string(report.Status), report.ID, audit.Fields{
		Name: report.Type, Target: report.Accused, Channel: report.Channel, To: string(decision), Reason: reason,
	})
	return r.notify(report.Reporter, report.ID, outcome.notice, reason)
}

// ResolveCommand carries out kind 9044.
func (r Rules) ResolveCommand() error {
	return r.command(func() error {
		id, status, decision := r.Event.Tag("report"), Status(r.Event.Tag("status")), Decision(r.Event.Tag("action"))
		switch outcome, known := outcomes[decision]; {
		case !protocol.IsID(id):
			return protocol.Invalid("missing or invalid report tag (expect 64-hex event id)")
		case status != Resolved && status != Dismissed:
			return protocol.Invalid("invalid status: %.64s (expect resolved|dismissed)", status)
		case !known:
			return protocol.Invalid("invalid action: %.64s (expect delete|kick|ban|timeout|dismiss|escalate)", decision)
		case status != outcome.status:
			return protocol.Invalid("action `dismiss` pairs only with status `dismissed`")
		}
		report, err := r.OpenReport(id)
		if err != nil {
			return err
		}
		return r.Resolve(report, decision, r.Event.Tag("reason"))
	})
}
