// Package engine is the clock behind workflows: it makes the write for each step when
// it is due, and the calls that lie between writes. All state is in the database and
// each step is claimed inside its write, so any number of engines may share one.
//
// Members take turns, each with their agents, so that no one's backlog delays another's.
package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/skep-relay/skep/relay/base/community"
	"github.com/skep-relay/skep/relay/base/settings"
	"github.com/skep-relay/skep/relay/core/env"
	"github.com/skep-relay/skep/relay/core/ingest"
	"github.com/skep-relay/skep/relay/core/store"
	"github.com/skep-relay/skep/relay/feature/workflow"
	"github.com/skep-relay/skep/relay/feature/workflow/outbound"
)

const (
	// retry is the pause after a write that failed.
	retry = 5 * time.Second
	// nap is the longest that a timer is trusted. Timers stand still while a laptop
	// sleeps, so the engine then looks at the wall clock, and at nothing else.
	nap = 30 * time.Second
)

// Engine runs one relay's workflows.
type Engine struct {
	env      *env.Env
	pipeline *ingest.Pipeline
	calls    calls
}

// New returns an engine that writes through the pipeline.
func New(e *env.Env, p *ingest.Pipeline) *Engine {
	return &Engine{env: e, pipeline: p, calls: calls{held: map[string]int{}}}
}

// Run works until ctx ends, and then waits for the calls under way, so that a clean
// stop repeats none.
func (e *Engine) Run(ctx context.Context) error {
	defer e.calls.wait()

	for ctx.Err() == nil {
		var next time.Time
		for _, c := range e.env.Directory.All() {
			if due := e.round(ctx, c.ID); !due.IsZero() && (next.IsZero() || due.Before(next)) {
				next = due
			}
		}
		e.sleep(ctx, next)
	}

	return nil
}

// round does one thing from each of a community's queues, and returns when to come back;
// zero for never.
func (e *Engine) round(ctx context.Context, id community.ID) time.Time {
	now := e.env.Clock.Now().Round(0)
	work, err := store.Get(ctx, e.env.DB, id, func(tx store.Tx) (workflow.DueWork, error) {
		return workflow.Authority{
			Membership: e.env.Membership(tx.Members, now), Channels: tx.Channels,
		}.DueWork(tx.Workflows)
	})

	var next time.Time
	if work.Next != 0 {
		next = time.Unix(work.Next, 0)
	}

	// When calls are scarce, the next goes to whoever has the fewest.
	held := e.calls.byMember()
	slices.SortStableFunc(work.Due, func(a, b workflow.Queue) int {
		return cmp.Compare(held[a.Member], held[b.Member])
	})

	for _, q := range work.Due {
		mayCall := e.calls.hasRoom(q.Member)
		if q.Of == workflow.Calls && !mayCall {
			continue // the end of a call wakes the engine
		}
		err = errors.Join(err, e.advance(ctx, id, q, mayCall))
		next = now
	}

	if err != nil {
		if ctx.Err() == nil {
			e.env.Log.Error("running workflows failed", "error", err)
		}
		return now.Add(retry)
	}

	return next
}

func (e *Engine) advance(ctx context.Context, id community.ID, q workflow.Queue, mayCall bool) error {
	var turn workflow.Turn
	err := e.write(ctx, id, func(rules workflow.Rules) (err error) {
		turn, err = rules.Advance(q, mayCall)
		return err
	})
	if err != nil {
		if turn.Run != "" {
			// If this fails too, the database is at fault and no run is held up by another.
			_ = e.write(ctx, id, func(rules workflow.Rules) error { return rules.Postpone(turn.Run, 2*retry) })
		}
		return err
	}

	if turn.Call != nil {
		call := func() { e.call(context.WithoutCancel(ctx), id, turn.Call) }
		e.calls.start(q.Member, call, e.pipeline.Workflows.Wake)
	}
	return nil
}

func (e *Engine) call(ctx context.Context, id community.ID, call *workflow.Call) {
	limited, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)

	late := fmt.Errorf("no answer came within %.0f seconds", call.Timeout.Seconds())
	timer := e.env.Clock.AfterFunc(call.Timeout, func() { cancel(late) })
	defer timer.Stop()

	response, callErr := outbound.Call(limited, call.Request, settings.WorkflowHosts.Get(e.env.Settings.Load()))
	if err := e.write(ctx, id, func(rules workflow.Rules) error {
		return rules.Complete(call, response, callErr)
	}); err != nil {
		e.env.Log.Error("recording a workflow's call failed", "error", err)
	}
}

func (e *Engine) write(ctx context.Context, id community.ID, f func(workflow.Rules) error) error {
	return e.pipeline.Maintain(ctx, id, func(tx *ingest.Tx) error { return f(tx.WorkflowRules()) })
}

// sleep returns at a time by the wall clock, unless that is zero, or when woken.
func (e *Engine) sleep(ctx context.Context, until time.Time) {
	for until.IsZero() || e.env.Clock.Now().Before(until) {
		var alarm <-chan time.Time
		if !until.IsZero() {
			alarm = e.env.Clock.After(min(e.env.Clock.Until(until), nap))
			if !e.env.Clock.Now().Before(until) { // the clock jumped while the timer was being set
				return
			}
		}

		select {
		case <-alarm:
		case <-e.pipeline.Workflows.Woken():
			return
		case <-ctx.Done():
			return
		}
	}
}
