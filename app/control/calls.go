package control

import (
	"github.com/skep-relay/skep/app/control/api"
	"github.com/skep-relay/skep/relay/core/store"
	"github.com/skep-relay/skep/relay/feature/workflow"
	"github.com/skep-relay/skep/relay/feature/workflow/definition"
)

func listCalls(_ *call, tx store.Tx, in api.ByID) ([]api.Call, error) {
	w, err := workflow.Find(tx.Workflows, in.ID)
	if err != nil {
		return nil, err
	}

	var text string
	if d, err := definition.ParseStored(w.Source); err == nil {
		text = workflow.MessageTemplate(d)
	}
	return describeCalls(tx, w, text)
}

func previewTemplate(_ *call, tx store.Tx, in api.Template) (api.TemplatePreview, error) {
	w, err := workflow.Find(tx.Workflows, in.ID)
	if err != nil {
		return api.TemplatePreview{}, err
	}

	yaml, err := workflow.WithMessageTemplate(w.Source, in.Text)
	if err != nil {
		return api.TemplatePreview{}, err
	}

	calls, err := describeCalls(tx, w, in.Text)
	return api.TemplatePreview{Calls: calls, YAML: yaml}, err
}

func describeCalls(tx store.Tx, w *workflow.Workflow, text string) ([]api.Call, error) {
	received, err := tx.Workflows.Received(w.ID)
	return listOf(received, func(r workflow.Received) api.Call {
		out := api.Call{At: r.At, Sender: r.Sender, RunID: r.Run, Error: r.Error, Size: r.Size, Body: r.Body}
		if r.Run == "" {
			return out
		}

		message, problem := r.Preview(w, text)
		out.Message = message
		if problem != nil {
			out.Problem = problem.Error()
		}
		return out
	}), err
}
