package workflow

import (
	"cmp"
	"slices"
	"time"

	"github.com/tidwall/gjson"

	"github.com/skep-relay/skep/relay/base/history"
	"github.com/skep-relay/skep/relay/feature/workflow/definition"
	"github.com/skep-relay/skep/relay/protocol"
)

// This file words runs and approvals as Buzz Desktop reads them. They hold no more than the
// channel's readers can learn from the definition and the run's events.

// ListedRun is a run on the wire.
type ListedRun struct {
	ID          string       `json:"id"`
	Workflow    string       `json:"workflow_id"`
	Status      Status       `json:"status"`
	CurrentStep int          `json:"current_step"` // from 0
	Trace       []ListedStep `json:"execution_trace"`
	CreatedAt   int64        `json:"created_at"`
	StartedAt   *int64       `json:"started_at"`
	CompletedAt *int64       `json:"completed_at"`
	ErrorCode   *string      `json:"error_code"` // always null: Skep's faults have only words
	Error       *string      `json:"error_message"`
}

// ListedStep is a step of a ListedRun.
type ListedStep struct {
	ID     string `json:"step_id"`
	Status Status `json:"status"`
	Output Output `json:"output"`
	Error  string `json:"error,omitempty"`
}

// Listed returns the run as it goes on the wire.
func (run *Run) Listed() ListedRun {
	listed := ListedRun{
		ID: run.ID, Workflow: run.Workflow, Status: run.Status, CreatedAt: run.CreatedAt,
		CurrentStep: max(len(run.Trace)-1, 0), Trace: []ListedStep{}, Error: protocol.OrNull(run.Error),
	}
	if run.Status != Pending {
		listed.StartedAt = &run.CreatedAt
	}
	if run.Finished {
		listed.CompletedAt = new(run.DueAt - int64(KeepFor.Seconds()))
	}

	for _, step := range run.Trace {
		entry := ListedStep{ID: step.ID, Status: step.Status, Output: Output{}}
		if step.Status == Failed {
			entry.Error = step.Detail
		} else if step.Detail != "" {
			entry.Output["detail"] = step.Detail
		}
		listed.Trace = append(listed.Trace, entry)
	}
	return listed
}

// ListedApproval is an approval on the wire.
type ListedApproval struct {
	Reference string    `json:"approval_ref"` // of no use to anyone but an approver
	Workflow  string    `json:"workflow_id"`
	Run       string    `json:"run_id"`
	StepID    string    `json:"step_id"`
	StepIndex int       `json:"step_index"`
	Asked     string    `json:"approver_spec"`
	Status    string    `json:"status"`
	Answered  *string   `json:"approver_pubkey"`
	Note      *string   `json:"note"`
	CreatedAt int64     `json:"created_at"`
	ExpiresAt time.Time `json:"expires_at"`
}

// ListedApprovals returns the run's latest approval, if it has asked for one. Its trace tells of earlier ones.
func (run *Run) ListedApprovals(events history.Store) ([]ListedApproval, error) {
	if run.Approval == nil {
		return []ListedApproval{}, nil
	}

	step := run.approvalStep()
	listed := ListedApproval{
		Reference: run.TokenHash, Workflow: run.Workflow, Run: run.ID, StepID: run.Trace[step].ID, StepIndex: step,
		Asked: cmp.Or(run.Approval.Approver, "any"), Status: cmp.Or(run.Approval.State, string(Pending)),
		CreatedAt: run.CreatedAt, ExpiresAt: time.Unix(run.Approval.ExpiresAt, 0).UTC(),
	}
	if run.Finished {
		listed.Status = cmp.Or(run.Approval.State, expired)
	}

	// The latest of these is the request, or its answer with the request before it.
	kinds := []int{protocol.KindApprovalRequested, protocol.KindApprovalGranted, protocol.KindApprovalDenied}
	reports, err := history.Entries(events, protocol.Tagged("r", run.ID, kinds...), 2)
	if err != nil {
		return nil, err
	}

	for _, report := range reports {
		if report.Kind == protocol.KindApprovalRequested {
			listed.CreatedAt = report.Time()
			break
		}

		answer := gjson.Parse(report.Content)
		listed.Answered = protocol.OrNull(answer.Get("approver").Str)
		listed.Note = protocol.OrNull(answer.Get("note").Str)
	}
	return []ListedApproval{listed}, nil
}

// approvalStep returns the place in the trace of the step that asked for the run's Approval.
func (run *Run) approvalStep() int {
	for i, step := range slices.Backward(run.Trace) {
		wentOn := run.Approval.State == granted // Otherwise the run has come no further.
		if !wentOn || step.Action == definition.RequestApproval && step.Status == Completed {
			return i
		}
	}
	return 0
}
