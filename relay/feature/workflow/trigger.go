package workflow

import (
	"cmp"
	"errors"
	"net/http"
	"strconv"
	"time"

	"github.com/google/uuid"

	"github.com/skep-relay/skep/relay/feature/channel"
	"github.com/skep-relay/skep/relay/feature/message"
	"github.com/skep-relay/skep/relay/feature/workflow/definition"
	"github.com/skep-relay/skep/relay/feature/workflow/payload"
	"github.com/skep-relay/skep/relay/protocol"
)

// marker is the tag on what the relay says for a workflow. It triggers none.
const marker = message.WorkflowMarker

var (
	errWorkflowFull = capacityExceeded("the workflow has too many unfinished runs")
	errOwnerFull    = capacityExceeded("its owner's workflows have too many unfinished runs")
)

func capacityExceeded(why string) *protocol.Refusal {
	return &protocol.Refusal{
		Status: http.StatusTooManyRequests, RetryAfter: time.Minute, Text: "rate-limited: capacity exceeded: " + why,
	}
}

// newJob makes a pending run, which the caller stores.
func (r Rules) newJob(w *Workflow, origin string, t Trigger) job {
	t.Channel = w.Channel
	now := r.Now.Unix()
	j := job{r, w, &Run{
		ID: uuid.NewString(), Workflow: w.ID, Origin: origin, CreatedAt: now,
		Status: Pending, DueAt: now, Work: &Work{Source: w.Source, Trigger: t},
	}}
	j.report(protocol.KindRunTriggered, map[string]any{"status": Pending, "origin": origin})
	return j
}

// queue stores a new run, or refuses it for lack of room.
func (j job) queue() error {
	n, err := j.Store.Unfinished(j.w.ID)
	if err != nil {
		return err
	}
	if n >= MaxUnfinished {
		return errWorkflowFull
	}

	member, err := j.authority().Member(j.w.Owner)
	if err != nil {
		return err
	}

	n, err = j.Store.UnfinishedOf(member, j.HostKey)
	if err != nil {
		return err
	}
	if n >= MaxUnfinishedPerMember {
		return errOwnerFull
	}
	return j.save()
}

// queueOrFail is queue for a trigger that has no caller to refuse.
func (j job) queueOrFail() error {
	err := j.queue()
	if errors.Is(err, errWorkflowFull) || errors.Is(err, errOwnerFull) {
		return j.finish(Failed, "capacity exceeded")
	}
	return err
}

// Trigger carries out kind 46020.
func (r Rules) Trigger() error {
	reference := cmp.Or(r.Event.Tag("d"), r.Event.Tag("e"))
	if reference == "" {
		return protocol.Invalid("missing workflow reference (d or e tag)")
	}

	id, err := uuid.Parse(reference)
	if err != nil {
		return protocol.Invalid("bad workflow_id format")
	}

	w, err := r.Store.Get(id.String())
	if w == nil {
		return cmp.Or[error](err, protocol.Invalid("workflow not found"))
	}

	switch state, _, err := r.authority().State(w); {
	case err != nil:
		return err
	case w.Owner != r.Actor || state == NoAuthority:
		return forbidden("not authorized to trigger this workflow")
	case state == Disabled:
		return forbidden("workflow is disabled or inactive")
	case state == Archived:
		return channel.ErrArchived
	}

	inputs, err := payload.Decode([]byte(r.Event.Content))
	if err != nil {
		return protocol.Invalid("workflow inputs are not JSON: %v", err)
	}

	j := r.newJob(w, Manual, Trigger{Author: r.Actor, Body: inputs.JSON()})
	r.Event.Channel = w.Channel
	r.respond(map[string]string{"run_id": j.run.ID})
	return j.queue()
}

var eventTriggers = map[int]definition.On{
	protocol.KindMessage:  definition.MessagePosted,
	protocol.KindReaction: definition.ReactionAdded,
	protocol.KindDiff:     definition.DiffPosted,
}

// Notice queues the runs that the event just stored triggers. It never refuses, and
// costs one lookup in a channel without workflows.
func (r Rules) Notice() error {
	e := r.Event
	on, triggers := eventTriggers[e.Kind]
	if !triggers || e.Channel == "" || e.PubKey == r.RelayKey && e.Tag(marker) != "" {
		return nil
	}

	listening, err := r.Store.Listening(e.Channel, on)
	if len(listening) == 0 {
		return err
	}

	_, parent := message.Ancestors(e.Event)
	t := Trigger{
		Text: e.Content, Author: message.Author(e.Event, r.RelayKey), Channel: e.Channel,
		Timestamp: strconv.FormatInt(e.Time(), 10), MessageID: e.ID, IsReply: parent != "",
	}
	if on == definition.ReactionAdded {
		t.Emoji = e.Content
		t.MessageID = message.ReactionTarget(e.Event)
	}

	for _, w := range listening {
		if err := r.noticeFor(&w, t); err != nil {
			return err
		}
	}

	return nil
}

func (r Rules) noticeFor(w *Workflow, t Trigger) error {
	match, fault := r.matches(w, t)
	if !match && fault == nil {
		return nil
	}

	if state, _, err := r.authority().State(w); state != Active {
		return err
	}
	if fault != nil { // the message is not at fault
		return r.failFor(w, t, "filter error: "+fault.Error())
	}

	switch echoes, err := r.countEcho(w); {
	case err != nil:
		return err
	case echoes <= MaxEchoes:
		j, err := r.newJobFor(w, t)
		if err != nil {
			return err
		}
		return j.queueOrFail()
	case echoes == MaxEchoes+1:
		return r.failFor(w, t, loopStopped)
	}

	return nil
}

func (r Rules) matches(w *Workflow, t Trigger) (bool, error) {
	d, err := r.Runtime.Parse(w.Source)
	switch {
	case err != nil:
		return false, err
	case d.Trigger.Emoji != nil && *d.Trigger.Emoji != t.Emoji:
		return false, nil
	case d.Trigger.Filter == nil:
		return true, nil
	}

	return d.Trigger.Filter.Holds((&scope{trigger: t}).variable)
}

// fire queues a schedule's run. The next time counts from now, so however many were
// missed make one run.
func (r Rules) fire(w *Workflow) error {
	tick := Trigger{Timestamp: strconv.FormatInt(w.NextAt, 10)}
	w.NextAt = 0
	if d, err := r.Runtime.Parse(w.Source); err == nil { // if not, the run says why
		r.plan(w, d)
	}

	if err := r.Store.Put(w); err != nil {
		return err
	}

	if state, _, err := r.authority().State(w); state != Active {
		return err
	}
	return r.newJob(w, string(w.On), tick).queueOrFail()
}
