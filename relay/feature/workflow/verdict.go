package workflow

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/skep-relay/skep/relay/feature/workflow/definition"
	"github.com/skep-relay/skep/relay/feature/workflow/schedule"
)

// Checked is the verdict on a definition.
type Checked struct {
	Problems  []definition.Problem `json:"problems"`
	Trigger   definition.On        `json:"trigger" ts:"| ''"`
	NextTimes []int64              `json:"next_times"`
	Timezone  string               `json:"timezone"`
}

// Check judges a definition as the workflow's next, as of a time. The zero Workflow stands for a new one.
func (w *Workflow) Check(yaml string, now time.Time) Checked {
	out := Checked{Problems: []definition.Problem{}, NextTimes: []int64{}}

	d, err := definition.Parse(yaml)
	if problems, faulty := errors.AsType[definition.Problems](err); faulty {
		out.Problems = problems
		return out
	}

	out.Trigger, out.Timezone = d.Trigger.On, w.Timezone(d)
	if s := w.Schedule(d); s != nil {
		out.NextTimes = NextTimes(s, s.Next(now))
	}
	return out
}

// Timezone returns that of the workflow's schedule, or "" if it has none.
func (w *Workflow) Timezone(d *definition.Definition) string {
	if w.Schedule(d) == nil {
		return ""
	}
	if w.KeepsBuzzTimes(d) {
		return "UTC"
	}
	return cmp.Or(d.Trigger.Timing.Timezone, "UTC")
}

// NextTimes returns a schedule's next three times in Unix seconds, given the first.
func NextTimes(s schedule.Schedule, first time.Time) []int64 {
	times := []int64{}
	for _, at := range schedule.Upcoming(s, first, 3) {
		times = append(times, at.Unix())
	}
	return times
}

// Title names the workflow in a sentence, after "the".
func (w *Workflow) Title() string {
	if w.On == definition.Webhook {
		return fmt.Sprintf("webhook %q", w.Name)
	}
	return fmt.Sprintf("workflow %q", w.Name)
}

// CheckNew is Check for a workflow that is not stored yet.
func CheckNew(yaml string, now time.Time) Checked { return new(Workflow).Check(yaml, now) }
