package workflow

import (
	"fmt"
	"time"

	"github.com/skep-relay/skep/relay/base/act"
	"github.com/skep-relay/skep/relay/base/history"
	"github.com/skep-relay/skep/relay/feature/workflow/definition"
	"github.com/skep-relay/skep/relay/feature/workflow/template"
	"github.com/skep-relay/skep/relay/protocol"
)

// Limits on runs: of one workflow, unless the name says otherwise.
const (
	MaxUnfinished          = 1000
	MaxUnfinishedPerMember = 2 * MaxUnfinished // with their agents
	KeepMost               = 1000              // finished ones
	KeepFor                = 30 * 24 * time.Hour
)

// maxReportedError bounds a run's error, in characters.
const maxReportedError = 500

// RunKinds are the kinds in which the relay reports on runs.
var RunKinds = []int{
	protocol.KindRunTriggered, protocol.KindStepStarted, protocol.KindStepEnded, protocol.KindStepFailed,
	protocol.KindRunCompleted, protocol.KindRunFailed, protocol.KindRunCancelled,
	protocol.KindApprovalRequested, protocol.KindApprovalGranted, protocol.KindApprovalDenied,
}

// Status is how far a run or a step has come.
type Status string

// The statuses. Only a step is skipped.
const (
	Pending         Status = "pending"
	Running         Status = "running"
	WaitingApproval Status = "waiting_approval"
	Completed       Status = "completed"
	Failed          Status = "failed"
	Cancelled       Status = "cancelled"
	Skipped         Status = "skipped"
)

// Manual is the Origin of a run that its owner or the operator asked for.
const Manual = "manual"

// Run is one execution of a workflow.
type Run struct {
	ID        string
	Workflow  string // "" once it only waits to be pruned
	Origin    string // a trigger's name, or Manual
	Delivery  string // the hash of the caller's idempotency key, or ""
	CreatedAt int64

	Status   Status
	Finished bool
	DueAt    int64 // when to go on or, once it is finished, to prune it
	Error    string
	Trace    []StepTrace // the steps so far; only the last can be open
	// WaitsToCall is set while its open step waits for other calls to end.
	WaitsToCall bool

	TokenHash string    // of its latest approval's token
	Approval  *Approval // its latest
	Work      *Work     // nil once it is finished, so that no body or reply is kept
}

// StepTrace is what became of a step.
type StepTrace struct {
	ID     string            `json:"id"`
	Action definition.Action `json:"action"`
	Status Status            `json:"status"`
	Detail string            `json:"detail"` // a few words, fit for the channel's readers
}

// Work is what an unfinished run needs in order to go on.
type Work struct {
	// Source is the definition as it was at the trigger: an edit must not change what
	// an approver agreed to.
	Source   string            `json:"source"`
	Trigger  Trigger           `json:"trigger"`
	Outputs  map[string]Output `json:"outputs,omitempty"`  // by step
	Attempts int               `json:"attempts,omitempty"` // at the open step's call
}

// Output is a step's result.
type Output = map[string]any

// open returns the step that has begun and not ended, or nil.
func (run *Run) open() *StepTrace {
	if n := len(run.Trace); n > 0 && (run.Trace[n-1].Status == Running || run.Trace[n-1].Status == WaitingApproval) {
		return &run.Trace[n-1]
	}
	return nil
}

// job is a run in the hands of one write.
type job struct {
	Rules
	w   *Workflow
	run *Run
}

// report tells the channel's readers about the run. The d tag is what Buzz's CLI asks
// by, and the r tag finds one run's events.
func (j job) report(kind int, fields map[string]any) {
	fields["workflow_id"], fields["run_id"] = j.w.ID, j.run.ID
	j.Emit(j.draft(kind, protocol.JSON(fields)))
}

func (j job) draft(kind int, content string) act.Draft {
	tags := protocol.Tags{{"d", j.w.ID}, {"h", j.w.Channel}, {"r", j.run.ID}}
	return act.Draft{Channel: j.w.Channel, Draft: protocol.Draft{Kind: kind, Content: content, Tags: tags}}
}

func (j job) reportStep(kind int) {
	step := j.run.Trace[len(j.run.Trace)-1]
	j.report(kind, map[string]any{
		"step_id": step.ID, "step": len(j.run.Trace), "action": step.Action, "status": step.Status,
		"detail": step.Detail,
	})
}

// endStep closes the open step. Every end is a 46003, whatever the status, since that
// is the last kind that Buzz's CLI reads.
func (j job) endStep(status Status, detail string) {
	step := j.run.open()
	step.Status, step.Detail = status, detail
	j.reportStep(protocol.KindStepEnded)
	if status == Failed {
		j.reportStep(protocol.KindStepFailed)
	}
}

// finish ends the run, and its open step with it. The reason is "" for Completed.
func (j job) finish(status Status, reason string) error {
	run := j.run
	run.Error = template.Truncate(reason, maxReportedError)
	if step := run.open(); step != nil {
		j.endStep(status, run.Error)
		run.Error = fmt.Sprintf("step %s: %s", step.ID, run.Error)
	}

	run.Status = status
	run.Finished = true
	run.Work = nil
	run.DueAt = j.Now.Add(KeepFor).Unix()
	kind := map[Status]int{
		Completed: protocol.KindRunCompleted, Failed: protocol.KindRunFailed, Cancelled: protocol.KindRunCancelled,
	}[status]
	j.report(kind, map[string]any{"status": status, "error": run.Error})
	if err := j.save(); err != nil {
		return err
	}
	return j.Store.KeepRuns(j.w.ID, KeepMost, j.Now.Unix())
}

func (j job) save() error {
	j.AfterCommit(j.Runtime.Wake)
	return j.Store.PutRun(j.run)
}

// prune removes a finished run and the reports on it.
func (r Rules) prune(run *Run) error {
	filter := protocol.Tagged("r", run.ID, RunKinds...)
	reports, err := history.Entries(r.Messages.Events, filter, protocol.MaxLimit)
	if err != nil {
		return err
	}

	for _, report := range reports {
		if err := r.Messages.Events.Purge(report); err != nil {
			return err
		}
	}

	return r.Store.DeleteRun(run.ID)
}
