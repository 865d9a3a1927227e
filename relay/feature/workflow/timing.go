package workflow

import (
	"fmt"

	"github.com/skep-relay/skep/relay/feature/workflow/definition"
	"github.com/skep-relay/skep/relay/feature/workflow/schedule"
)

// KeepsBuzzTimes reports whether d, saved as w, fires at other times than it would as a new
// workflow. A stored schedule keeps its times until that schedule itself is edited.
func (w *Workflow) KeepsBuzzTimes(d *definition.Definition) bool {
	return w.BuzzCron && d.Trigger.BuzzSchedule != nil && w.hasTiming(d)
}

// Schedule returns when d, saved as w, fires; nil if it has another trigger.
func (w *Workflow) Schedule(d *definition.Definition) schedule.Schedule {
	if w.KeepsBuzzTimes(d) {
		return d.Trigger.BuzzSchedule
	}
	return d.Trigger.Schedule
}

func (w *Workflow) hasTiming(d *definition.Definition) bool {
	stored, err := definition.ParseStored(w.Source)
	if err != nil {
		return false
	}
	return stored.Trigger.Timing == d.Trigger.Timing
}

// retime starts w's schedule afresh if d changes it. An interval keeps its rhythm, and a
// cron its days, through edits to the steps.
func (r Rules) retime(w *Workflow, d *definition.Definition) {
	if !w.hasTiming(d) {
		w.NextAt, w.BuzzCron = 0, false
	}
}

// plan sets when the workflow's schedule fires, unless that is known already.
func (r Rules) plan(w *Workflow, d *definition.Definition) {
	if d.Trigger.Schedule == nil || !w.Enabled || w.Suspended {
		w.NextAt = 0
	} else if w.NextAt == 0 {
		w.NextAt = max(w.Schedule(d).Next(r.Now).Unix(), 0)
		r.AfterCommit(r.Runtime.Wake)
	}
}

// Warnings says, in clauses, where a stored workflow does not do what its YAML d says.
func (w *Workflow) Warnings(d *definition.Definition) []string {
	warnings := []string{}
	for _, p := range d.Ignored {
		warnings = append(warnings, fmt.Sprintf("line %d is not heeded: %s", p.Line, p.Message))
	}

	if w.KeepsBuzzTimes(d) {
		cron := d.Trigger.Timing.Cron
		warnings = append(warnings, fmt.Sprintf(
			"its cron `%s` keeps the times that it was saved with: in UTC, with 1 for Sunday, and on days that match "+
				"both day fields; write `%s` with no timezone to say just that, or name the days, as in MON-FRI",
			cron, schedule.AsBuzzReads(cron)))
	}

	return warnings
}

// NotImported returns why an import passes over a definition, and what to do instead.
func NotImported(source string) string {
	const reason = "a workflow, which does not carry over: save it again"

	d, err := definition.ParseStored(source)
	if err != nil {
		return reason
	}
	if d.Trigger.BuzzSchedule == nil {
		return reason
	}

	cron := d.Trigger.Timing.Cron
	return fmt.Sprintf(
		"%s; if it ran on Buzz, or Skep flagged its cron `%s`, write `%s` with no timezone to keep its times",
		reason, cron, schedule.AsBuzzReads(cron))
}
