package workflow

import (
	"strings"

	"github.com/skep-relay/skep/relay/feature/workflow/definition"
)

// This file notes where runs hold or repeat what somebody wrote, so that erasing that reaches them.

// newJobFor is newJob for a run that a message or a reaction starts.
func (r Rules) newJobFor(w *Workflow, t Trigger) (job, error) {
	j := r.newJob(w, string(w.On), t)
	return j, r.Store.NoteCopy(j.run.ID, t.Author, t.MessageID)
}

// failFor records such a run that could not start.
func (r Rules) failFor(w *Workflow, t Trigger, reason string) error {
	j, err := r.newJobFor(w, t)
	if err != nil {
		return err
	}
	return j.finish(Failed, reason)
}

// notePosted notes a message that the run has posted, if its definition uses the trigger's text at all.
// A webhook's run, with the call that is kept, is in turn a copy of what it has posted.
func (j job) notePosted(id string) error {
	if j.run.Origin == string(definition.Webhook) {
		return j.Store.NoteCopy(j.run.ID, id, id)
	}

	work := j.run.Work
	if work.Trigger.MessageID == "" || !strings.Contains(work.Source, "trigger.text") {
		return nil
	}
	return j.Store.NoteCopy(id, work.Trigger.Author, work.Trigger.MessageID)
}

// DropRun removes a run, finished or not, and the reports on it.
func (r Rules) DropRun(id string) error { return r.prune(&Run{ID: id}) }
