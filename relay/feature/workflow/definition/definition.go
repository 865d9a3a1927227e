// Package definition reads and checks the YAML that defines a workflow.
package definition

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/skep-relay/skep/relay/feature/workflow/condition"
	"github.com/skep-relay/skep/relay/feature/workflow/schedule"
	"github.com/skep-relay/skep/relay/feature/workflow/template"
)

// Limits on a definition.
const (
	MaxSize  = 64 << 10            // bytes of YAML
	MaxDepth = 32                  // levels of nesting
	MaxSteps = 100                 // steps
	MaxWait  = 30 * 24 * time.Hour // one delay or approval
)

// On names what starts a workflow.
type On string

// The triggers.
const (
	MessagePosted On = "message_posted"
	ReactionAdded On = "reaction_added"
	DiffPosted    On = "diff_posted"
	Schedule      On = "schedule"
	Webhook       On = "webhook"
)

// hasMessage reports whether a run that it starts is about a message.
func (on On) hasMessage() bool { return on != Schedule && on != Webhook }

// Action names what a step does.
type Action string

// The actions.
const (
	SendMessage     Action = "send_message"
	SendDM          Action = "send_dm"
	SetChannelTopic Action = "set_channel_topic"
	AddReaction     Action = "add_reaction"
	CallWebhook     Action = "call_webhook"
	RequestApproval Action = "request_approval"
	Delay           Action = "delay"
)

// Definition is a checked workflow. It is never changed once parsed.
type Definition struct {
	Name        string
	Description string
	Enabled     bool
	Trigger     Trigger
	Steps       []Step

	// Ignored lists the faults that Parse refuses and ParseStored passes over.
	Ignored Problems
}

// Trigger says when a workflow runs. Fields that do not apply are zero.
type Trigger struct {
	On     On
	Filter *condition.Condition
	Emoji  *string // nil matches every reaction
	Timing Timing

	Schedule schedule.Schedule
	// BuzzSchedule is what Buzz makes of a cron, if that differs: it numbers the weekdays of
	// five fields from 1, wants both day fields to match, and knows no timezone.
	BuzzSchedule schedule.Schedule
}

// Timing is a schedule as it is written.
type Timing struct {
	Cron, Timezone string
	Interval       time.Duration
}

// Step is one action with its fields. Fields that do not apply are zero.
type Step struct {
	ID      string
	Action  Action
	If      *condition.Condition
	Timeout time.Duration // of a call

	// Text is the message, the topic, the emoji, the call's body or the
	// question put to the approver.
	Text template.Template
	// Target is the channel, the recipient, the URL or the approver.
	Target  template.Template
	Method  string
	Headers map[string]template.Template
	// Wait is the delay, or how long an approval stays open.
	Wait time.Duration
	// InThread makes a message a reply to the one that triggered the run.
	InThread bool
}

// CallsOut reports whether any step calls a URL, which takes a channel's owner or admin.
func (d *Definition) CallsOut() bool {
	return slices.ContainsFunc(d.Steps, func(s Step) bool { return s.Action == CallWebhook })
}

// WritesInChannel reports whether any step needs a channel that is not archived.
func (d *Definition) WritesInChannel() bool {
	return slices.ContainsFunc(d.Steps, func(s Step) bool {
		return s.Action == SendMessage || s.Action == SetChannelTopic || s.Action == AddReaction
	})
}

// Problem is one fault in a definition. Line and Column count from 1.
type Problem struct {
	Line    int    `json:"line"`
	Column  int    `json:"column"`
	Message string `json:"message"`
	// malformed marks a fault in the YAML's shape rather than in its meaning.
	malformed bool
}

// Problems is the error that Parse returns: every fault found, at least one.
type Problems []Problem

// Error words one problem as Buzz does, taking a fault of shape first.
func (ps Problems) Error() string {
	for _, p := range ps {
		if p.malformed {
			return fmt.Sprintf("invalid YAML: %s at line %d column %d", p.Message, p.Line, p.Column)
		}
	}
	return "invalid definition: " + ps[0].Message
}

// Parse reads a new definition. Its error is always Problems.
func Parse(source string) (*Definition, error) {
	d, err := ParseStored(source)
	if err != nil {
		return nil, err
	}
	if len(d.Ignored) > 0 {
		return nil, d.Ignored
	}
	return d, nil
}

// ParseStored is Parse for a definition that may have been saved when unknown keys were
// ignored, and has to keep running.
func ParseStored(source string) (*Definition, error) {
	d, problems := read(source)
	problems = explain(source, problems)
	if d == nil {
		return nil, problems
	}

	d.Ignored = problems
	return d, nil
}

// read returns all of source's problems and, if it can run in spite of them, the definition.
func read(source string) (*Definition, Problems) {
	root, problem := load(source)
	if problem != nil {
		problem.Line, problem.Column, problem.malformed = cmp.Or(problem.Line, 1), cmp.Or(problem.Column, 1), true
		return nil, Problems{*problem}
	}

	r := &reader{lines: strings.Split(source, "\n"), outputs: map[string]any{}, steps: map[string]bool{}}
	d := r.definition(r.mapping(root, "the definition"))
	if len(r.problems) > 0 {
		// A misspelt key comes first, as it is the reason why another is missing.
		return nil, slices.Concat(r.ignored, r.problems)
	}
	return d, r.ignored
}
