package control

import (
	"net/http"
	"time"

	"github.com/skep-relay/skep/app/control/api"
	"github.com/skep-relay/skep/app/daemon"
	"github.com/skep-relay/skep/relay/core/ingest"
	"github.com/skep-relay/skep/relay/core/store"
	"github.com/skep-relay/skep/relay/feature/channel"
	"github.com/skep-relay/skep/relay/feature/workflow"
	"github.com/skep-relay/skep/relay/feature/workflow/definition"
)

var workflowRoutes = []Route{
	uses(api.ListWorkflows, parserOf, listWorkflows),
	uses(api.GetWorkflow, parserOf, getWorkflow),
	writes(api.CreateWorkflow, createWorkflow),
	answers(api.CheckWorkflow, checkWorkflow),
	writes(api.EditWorkflow, editWorkflow),
	reads(api.CheckEdit, checkEdit),
	writes(api.EnableWorkflow, enableWorkflow),
	writes(api.TakeOverWorkflow, takeOverWorkflow),
	writes(api.DeleteWorkflow, deleteWorkflow),
	writes(api.CreateWebhook, createWebhook),
	writes(api.RotateWebhook, rotateWebhook),
	reads(api.ListCalls, listCalls),
	reads(api.PreviewTemplate, previewTemplate),
}

// parser reads a stored definition as the relay does.
type parser func(source string) (*definition.Definition, error)

func parserOf(_ *call, relay *daemon.Instance) parser { return relay.Pipeline.Workflows.Parse }

func listWorkflows(c *call, parse parser, _ api.None) ([]api.Workflow, error) {
	return read(c, func(tx store.Tx) ([]api.Workflow, error) {
		all, err := tx.Workflows.All()
		if err != nil {
			return nil, err
		}

		return collect(all, func(w workflow.Workflow) (api.Workflow, error) {
			return describeWorkflow(c, parse, tx, &w)
		})
	})
}

func getWorkflow(c *call, parse parser, in api.ByID) (api.Workflow, error) {
	return read(c, func(tx store.Tx) (api.Workflow, error) {
		w, err := workflow.Find(tx.Workflows, in.ID)
		if err != nil {
			return api.Workflow{}, err
		}

		return describeWorkflow(c, parse, tx, w)
	})
}

func describeWorkflow(c *call, parse parser, tx store.Tx, w *workflow.Workflow) (out api.Workflow, err error) {
	out = api.Workflow{
		ID: w.ID, Name: w.Name, Trigger: w.On, ChannelID: w.Channel,
		Enabled: !w.Suspended, YAML: w.Source, NextTimes: []int64{},
	}
	if w.On == definition.Webhook {
		out.URL = hookURL(c.address(), w.ID)
	}
	if w.SecretInURLAt != 0 {
		out.SecretInURLAt = &w.SecretInURLAt
	}
	addDefinition(parse, w, &out)

	if out.Owner, err = person(tx, w.Owner); err != nil {
		return out, err
	}
	if out.ChannelName, err = channelName(tx, w.Channel); err != nil {
		return out, err
	}

	authority := workflow.Authority{Membership: c.membership(tx), Channels: tx.Channels}
	if out.State, out.Reason, err = authority.State(w); err != nil {
		return out, err
	}

	last, err := tx.Workflows.Runs(w.ID, 1)
	if err != nil {
		return out, err
	}
	if len(last) > 0 {
		out.LastRunAt, out.LastRunStatus = &last[0].CreatedAt, last[0].Status
	}

	waiting, err := tx.Workflows.Waiting(w.ID)
	out.Waiting = len(waiting)
	return out, err
}

// addDefinition adds what follows from the YAML. One that does not parse is a warning: the
// operator has to see it to mend it.
func addDefinition(parse parser, w *workflow.Workflow, out *api.Workflow) {
	d, err := parse(w.Source)
	if err != nil {
		out.Warnings = []string{err.Error()}
		return
	}

	out.Warnings, out.Timezone = w.Warnings(d), w.Timezone(d)
	out.Template = workflow.MessageTemplate(d)
	if w.NextAt != 0 {
		out.NextTimes = workflow.NextTimes(w.Schedule(d), time.Unix(w.NextAt, 0))
	}
}

func createWorkflow(c *call, tx *ingest.Tx, in api.NewWorkflow) (api.Saved, error) {
	ch, err := channel.Find(tx.Channels, in.Channel)
	if err != nil {
		return api.Saved{}, err
	}

	saved, err := tx.WorkflowRules().Create(ch.ID, in.YAML)
	return describeSaved(c, saved), err
}

func editWorkflow(c *call, tx *ingest.Tx, in api.WorkflowEdit) (api.Saved, error) {
	w, err := workflow.Find(tx.Workflows, in.ID)
	if err != nil {
		return api.Saved{}, err
	}
	if in.Replaces != "" && in.Replaces != w.Source {
		return api.Saved{}, refuse(http.StatusConflict, "its definition has just been changed: look at that first")
	}

	saved, err := tx.WorkflowRules().Edit(w, in.YAML)
	return describeSaved(c, saved), err
}

func takeOverWorkflow(c *call, tx *ingest.Tx, in api.ByID) (api.Saved, error) {
	w, err := workflow.Find(tx.Workflows, in.ID)
	if err != nil {
		return api.Saved{}, err
	}

	saved, err := tx.WorkflowRules().Edit(w, w.Source)
	return describeSaved(c, saved), err
}

func enableWorkflow(_ *call, tx *ingest.Tx, in api.WorkflowSwitch) (api.None, error) {
	w, err := workflow.Find(tx.Workflows, in.ID)
	if err != nil {
		return nil, err
	}

	return nil, tx.WorkflowRules().Suspend(w, !in.Enabled)
}

func deleteWorkflow(_ *call, tx *ingest.Tx, in api.ByID) (api.None, error) {
	w, err := workflow.Find(tx.Workflows, in.ID)
	if err != nil {
		return nil, err
	}

	return nil, tx.WorkflowRules().Delete(w)
}

func checkWorkflow(c *call, in api.Definition) (workflow.Checked, error) {
	return workflow.CheckNew(in.YAML, c.now), nil
}

func checkEdit(c *call, tx store.Tx, in api.WorkflowEdit) (workflow.Checked, error) {
	w, err := workflow.Find(tx.Workflows, in.ID)
	if err != nil {
		return workflow.Checked{}, err
	}

	return w.Check(in.YAML, c.now), nil
}
