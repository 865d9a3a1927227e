package control

import (
	"slices"

	"github.com/skep-relay/skep/app/control/api"
	"github.com/skep-relay/skep/relay/core/ingest"
	"github.com/skep-relay/skep/relay/core/store"
	"github.com/skep-relay/skep/relay/feature/workflow"
)

var runRoutes = []Route{
	reads(api.ListRuns, listRuns),
	writes(api.TestWorkflow, testWorkflow),
	writes(api.DecideRun, decideRun),
}

// recentRuns is how many runs are listed, besides those that wait for approval.
const recentRuns = 50

func listRuns(_ *call, tx store.Tx, in api.ByID) ([]api.Run, error) {
	w, err := workflow.Find(tx.Workflows, in.ID)
	if err != nil {
		return nil, err
	}

	waiting, err := tx.Workflows.Waiting(w.ID)
	if err != nil {
		return nil, err
	}

	recent, err := tx.Workflows.Runs(w.ID, recentRuns)
	if err != nil {
		return nil, err
	}

	recent = slices.DeleteFunc(recent, func(run workflow.Run) bool { return run.Status == workflow.WaitingApproval })
	return collect(append(waiting, recent...), func(run workflow.Run) (api.Run, error) { return describeRun(tx, run) })
}

func describeRun(tx store.Tx, run workflow.Run) (api.Run, error) {
	out := api.Run{
		ID: run.ID, Status: run.Status, Origin: run.Origin, CreatedAt: run.CreatedAt, Error: run.Error,
		Steps: append([]workflow.StepTrace{}, run.Trace...),
	}
	if run.Approval != nil {
		out.Question, out.Answer = run.Approval.Message, run.Approval.State
	}
	if run.Status != workflow.WaitingApproval {
		return out, nil
	}

	out.Approval = &api.Approval{Message: run.Approval.Message, ExpiresAt: run.Approval.ExpiresAt}
	if run.Approval.Approver == "" {
		return out, nil
	}

	approver, err := person(tx, run.Approval.Approver)
	out.Approval.Approver = &approver
	return out, err
}

func testWorkflow(_ *call, tx *ingest.Tx, in api.ByID) (api.Started, error) {
	w, err := workflow.Find(tx.Workflows, in.ID)
	if err != nil {
		return api.Started{}, err
	}

	run, err := tx.WorkflowRules().Test(w)
	return api.Started{RunID: run}, err
}

func decideRun(_ *call, tx *ingest.Tx, in api.Decision) (api.None, error) {
	id, err := workflow.FindRun(tx.Workflows, in.ID)
	if err != nil {
		return nil, err
	}

	return nil, tx.WorkflowRules().Decide(id, in.Approved, in.Note)
}
