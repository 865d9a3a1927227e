package workflow

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/skep-relay/skep/relay/feature/workflow/definition"
	"github.com/skep-relay/skep/relay/protocol"
)

// stepError is the run's own fault, and ends it. Any other error is the relay's: the
// write is undone, and tried again.
type stepError string

func (e stepError) Error() string { return string(e) }

func failure(format string, args ...any) error { return stepError(fmt.Sprintf(format, args...)) }

// Turn is what one call of Advance took up.
type Turn struct {
	Run  string // the run's id, even if the write failed; "" if it was no run
	Call *Call  // to make once the write has committed, and to hand to Complete
}

// Advance does the one thing that has been due the longest in a queue, if any still is: it
// fires a schedule, prunes a run or takes one a step further. Unless mayCall, a run that
// comes to a call moves to its owner's queue of Calls.
func (r Rules) Advance(q Queue, mayCall bool) (Turn, error) {
	if q.Of == Schedules {
		w, err := r.Store.DueSchedule(q, r.Now.Unix())
		if w == nil {
			return Turn{}, err
		}
		return Turn{}, r.fire(w)
	}

	run, err := r.Store.DueRun(q, r.Now.Unix())
	if run == nil {
		return Turn{}, err
	}

	turn := Turn{Run: run.ID}
	if run.Finished {
		return turn, r.prune(run)
	}

	j, err := r.resume(run)
	if err != nil {
		return turn, err
	}

	run.WaitsToCall = false
	turn.Call, err = j.advance(mayCall)
	return turn, j.failRunOn(err)
}

// Postpone puts a run off, so that one whose write keeps failing holds up no other.
func (r Rules) Postpone(id string, wait time.Duration) error {
	run, err := r.Store.Run(id)
	if run == nil {
		return err
	}
	run.DueAt = max(run.DueAt, r.Now.Add(wait).Unix())
	return r.Store.PutRun(run)
}

// resume takes up a run that has a workflow.
func (r Rules) resume(run *Run) (job, error) {
	w, err := r.Store.Get(run.Workflow)
	if w == nil {
		return job{}, cmp.Or(err, fmt.Errorf("run %s has no workflow", run.ID))
	}
	return job{r, w, run}, nil
}

// failRunOn fails the run if err is its own fault. Actions refuse before they change anything.
func (j job) failRunOn(err error) error {
	if refusal := protocol.AsRefusal(err); refusal != nil {
		return j.finish(Failed, strings.TrimPrefix(refusal.Text, "invalid: "))
	}
	if _, ok := errors.AsType[stepError](err); ok {
		return j.finish(Failed, err.Error())
	}
	return err
}

// definition returns the run's own definition.
func (j job) definition() (*definition.Definition, error) {
	d, err := j.Runtime.Parse(j.run.Work.Source)
	if err != nil {
		return nil, failure("%v", err)
	}
	return d, nil
}

func (j job) advance(mayCall bool) (*Call, error) {
	d, err := j.definition()
	if err != nil {
		return nil, err
	}

	// A run can wait for weeks, so its owner's authority is judged at every step.
	judged := *j.w
	judged.Source = j.run.Work.Source
	judged.CallsOut = d.CallsOut()
	if state, reason, err := j.authority().State(&judged); err != nil {
		return nil, err
	} else if state != Active {
		return nil, j.finish(Cancelled, reason)
	}

	s, err := j.run.Work.scope()
	if err != nil {
		return nil, failure("%v", err)
	}
	if j.run.open() == nil {
		return j.begin(d.Steps[len(j.run.Trace)], s, mayCall)
	}

	switch step := d.Steps[len(j.run.Trace)-1]; step.Action {
	case definition.Delay:
		return nil, j.complete(Output{"slept_secs": int(step.Wait.Seconds())}, "")
	case definition.RequestApproval:
		j.run.Approval.State = expired
		return nil, failure("nobody approved it in time")
	default: // a call that waited for others, or whose answer was lost
		return j.call(step, s, mayCall)
	}
}

func (j job) begin(step definition.Step, s *scope, mayCall bool) (*Call, error) {
	j.run.Status = Running
	j.run.Trace = append(j.run.Trace, StepTrace{ID: step.ID, Action: step.Action, Status: Running})

	holds, err := s.holds(step)
	if err != nil {
		return nil, err
	}

	if !holds {
		j.endStep(Skipped, "")
		return nil, j.proceed()
	}

	j.reportStep(protocol.KindStepStarted)
	switch step.Action {
	case definition.CallWebhook:
		return j.call(step, s, mayCall)
	case definition.Delay:
		j.wait(step.Wait)
		return nil, j.save()
	}

	f, err := s.fill(step)
	if err != nil {
		return nil, err
	}
	return nil, actions[step.Action](j, f)
}

// holds reports whether a step is to be taken.
func (s *scope) holds(step definition.Step) (bool, error) {
	if step.If == nil {
		return true, nil
	}

	holds, err := step.If.Holds(s.variable)
	if err != nil {
		return false, failure("condition error: %v", err)
	}
	return holds, nil
}

func (s *scope) fill(step definition.Step) (filled, error) {
	text, errText := step.Text.Text(s.value)
	target, errTarget := step.Target.Text(s.value)
	if err := cmp.Or(errText, errTarget); err != nil {
		return filled{}, failure("%v", err)
	}
	return filled{step, text, strings.TrimSpace(target)}, nil
}

// wait makes the run due after no less than d.
func (j job) wait(d time.Duration) {
	due := j.Now.Add(d + time.Second - 1).UTC()
	j.run.DueAt = due.Unix()
	j.run.open().Detail = "until " + due.Format("2006-01-02 15:04:05 MST")
}

// complete ends the open step well.
func (j job) complete(output Output, detail string) error {
	work := j.run.Work
	if work.Outputs == nil {
		work.Outputs = map[string]Output{}
	}
	work.Outputs[j.run.open().ID], work.Attempts = output, 0
	j.endStep(Completed, detail)
	return j.proceed()
}

// proceed leaves the run due for its next step, or finishes it. An earlier DueAt stays,
// so that a run is done before the next begins and messages keep their order.
func (j job) proceed() error {
	d, err := j.definition()
	if err != nil {
		return err
	}
	if len(j.run.Trace) == len(d.Steps) {
		return j.finish(Completed, "")
	}

	j.run.Status, j.run.DueAt = Running, min(j.run.DueAt, j.Now.Unix())
	return j.save()
}
