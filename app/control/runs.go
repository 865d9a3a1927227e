package control

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/skep-relay/skep/relay/core/ingest"
	"github.com/skep-relay/skep/relay/core/store"
	"github.com/skep-relay/skep/relay/feature/workflow"
)

// recentRuns is how many runs are listed, besides those that wait for approval.
const recentRuns = 50

// Run is one run of a workflow.
type Run struct {
	ID     string          `json:"id"`
	Status workflow.Status `json:"status"`
	// Origin is the name of a trigger, or "manual".
	Origin    string               `json:"origin"`
	CreatedAt int64                `json:"created_at"`
	Error     string               `json:"error"`
	Steps     []workflow.StepTrace `json:"steps"`
	// Approval is what it waits for, or null.
	Approval *Approval `json:"approval"`
}

// Approval is an open question, without its token.
type Approval struct {
	Message string `json:"message"`
	// Approver is null if any member of the channel may answer.
	Approver  *Person `json:"approver"`
	ExpiresAt int64   `json:"expires_at"`
}

// Runs lists a workflow's runs that wait for approval, and then its newest.
func (c *Client) Runs(ctx context.Context, id string) ([]Run, error) {
	return request[[]Run](ctx, c, http.MethodGet, workflowPath(id)+"/runs", nil)
}

func listRuns(c *call) (any, error) {
	return c.read(func(tx store.Tx) (any, error) {
		w, err := workflow.Find(tx.Workflows, c.r.PathValue("id"))
		if err != nil {
			return nil, err
		}
		waiting, errWaiting := tx.Workflows.Waiting(w.ID)
		recent, errRecent := tx.Workflows.Runs(w.ID, recentRuns)
		if err := errors.Join(errWaiting, errRecent); err != nil {
			return nil, err
		}
		recent = slices.DeleteFunc(recent, func(run workflow.Run) bool { return run.Status == workflow.WaitingApproval })
		return collect(append(waiting, recent...), func(run workflow.Run) (Run, error) { return describeRun(tx, run) })
	})
}

func describeRun(tx store.Tx, run workflow.Run) (Run, error) {
	out := Run{
		ID: run.ID, Status: run.Status, Origin: run.Origin, CreatedAt: run.CreatedAt, Error: run.Error,
		Steps: append([]workflow.StepTrace{}, run.Trace...),
	}
	if run.Status != workflow.WaitingApproval {
		return out, nil
	}
	out.Approval = &Approval{Message: run.Approval.Message, ExpiresAt: run.Approval.ExpiresAt}
	if run.Approval.Approver == "" {
		return out, nil
	}
	approver, err := person(tx, run.Approval.Approver)
	out.Approval.Approver = &approver
	return out, err
}

// Started names a run that was queued.
type Started struct {
	RunID string `json:"run_id"`
}

// TestWorkflow starts a run; a webhook gets a body whose text says that it is a test.
func (c *Client) TestWorkflow(ctx context.Context, id string) (Started, error) {
	return request[Started](ctx, c, http.MethodPost, workflowPath(id)+"/test", nil)
}

func testWorkflow(c *call) (any, error) {
	return c.changeWorkflow(func(r workflow.Rules, w *workflow.Workflow) (any, error) {
		run, err := r.Test(w)
		return Started{run}, err
	})
}

// Decision answers an approval.
type Decision struct {
	Approved bool   `json:"approved"`
	Note     string `json:"note"`
}

// Decide answers the approval that a run waits for, whoever was asked.
func (c *Client) Decide(ctx context.Context, runID string, in Decision) error {
	return c.Do(ctx, http.MethodPost, "/runs/"+url.PathEscape(runID)+"/decision", in, nil)
}

func decideRun(c *call, in Decision) (any, error) {
	id := strings.ToLower(strings.TrimSpace(c.r.PathValue("id")))
	return c.write(func(tx *ingest.Tx) (any, error) { return nil, tx.WorkflowRules().Decide(id, in.Approved, in.Note) })
}
