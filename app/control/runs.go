package control

import (
	"net/http"
	"slices"
	"strings"

	"github.com/google/uuid"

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
	id, err := findRun(tx.Tx, in.ID)
	if err != nil {
		return nil, err
	}

	return nil, tx.WorkflowRules().Decide(id, in.Approved, in.Note)
}

// findRun takes a run's id, or the name of a workflow of which one run waits for approval.
func findRun(tx store.Tx, nameOrID string) (string, error) {
	if id, err := uuid.Parse(strings.TrimSpace(nameOrID)); err == nil {
		return id.String(), nil
	}

	w, err := workflow.Find(tx.Workflows, nameOrID)
	if err != nil {
		return "", err
	}

	waiting, err := tx.Workflows.Waiting(w.ID)
	switch {
	case err != nil:
		return "", err
	case len(waiting) == 0:
		return "", refuse(http.StatusNotFound, "no run of %q waits for approval", w.Name)
	case len(waiting) > 1:
		const text = `%d runs of %q wait for approval; give the id of one, from "skep webhook runs"`
		return "", refuse(http.StatusConflict, text, len(waiting), w.Name)
	}

	return waiting[0].ID, nil
}
