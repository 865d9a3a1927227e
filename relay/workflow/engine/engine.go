// Package engine is the clock behind workflows: it makes the write for each step when
// it is due, and the calls that lie between writes. All state is in the database and
// each step is claimed inside its write, so any number of engines may share one.
package engine

import (
	"context"
	"sync"
	"time"

	"github.com/skep-relay/skep/relay/community"
	"github.com/skep-relay/skep/relay/env"
	"github.com/skep-relay/skep/relay/ingest"
	"github.com/skep-relay/skep/relay/store"
	"github.com/skep-relay/skep/relay/workflow"
	"github.com/skep-relay/skep/relay/workflow/outbound"
)

const (
	// MaxCalls is how many calls may be under way at once.
	MaxCalls = 16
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
	lines    chan struct{} // holds a token for each call under way; only Run's goroutine sends
	calls    sync.WaitGroup
}

// New returns an engine that writes through the pipeline.
func New(e *env.Env, p *ingest.Pipeline) *Engine {
	return &Engine{env: e, pipeline: p, lines: make(chan struct{}, MaxCalls)}
}

// Run works until ctx ends, and then waits for the calls under way, so that a clean
// stop repeats none.
func (e *Engine) Run(ctx context.Context) error {
	defer e.calls.Wait()
	for ctx.Err() == nil {
		var next time.Time
		for _, c := range e.env.Directory.All() {
			if due := e.turn(ctx, c.ID); !due.IsZero() && (next.IsZero() || due.Before(next)) {
				next = due
			}
		}
		e.sleep(ctx, next)
	}
	return nil
}

// turn does one due thing in a community, and returns when to come back; zero for never.
func (e *Engine) turn(ctx context.Context, id community.ID) time.Time {
	due, err := store.Get(ctx, e.env.DB, id, func(tx store.Tx) (int64, error) { return tx.Workflows.NextDue() })
	if err == nil && due == 0 {
		return time.Time{}
	}
	if err == nil && due <= e.env.Clock.Now().Unix() {
		err = e.advance(ctx, id)
	}
	if err != nil && ctx.Err() == nil {
		e.env.Log.Error("running workflows failed", "error", err)
		return e.env.Clock.Now().Add(retry).Round(0)
	}
	return time.Unix(due, 0)
}

func (e *Engine) advance(ctx context.Context, id community.ID) error {
	var turn workflow.Turn
	err := e.write(ctx, id, func(rules workflow.Rules) (err error) {
		turn, err = rules.Advance(len(e.lines) < MaxCalls)
		return err
	})
	if err != nil && turn.Run != "" {
		// If this fails too, the database is at fault and no run is held up by another.
		_ = e.write(ctx, id, func(rules workflow.Rules) error { return rules.Postpone(turn.Run, 2*retry) })
	}
	if err == nil && turn.Call != nil {
		e.lines <- struct{}{}
		e.calls.Go(func() {
			defer func() { <-e.lines }()
			e.call(context.WithoutCancel(ctx), id, turn.Call)
		})
	}
	return err
}

func (e *Engine) call(ctx context.Context, id community.ID, call *workflow.Call) {
	limited, cancel := context.WithTimeout(ctx, call.Timeout)
	defer cancel()
	response, callErr := outbound.Call(limited, call.Request, e.env.Settings.Load().WorkflowHosts)
	if err := e.write(ctx, id, func(rules workflow.Rules) error { return rules.Complete(call, response, callErr) }); err != nil {
		e.env.Log.Error("recording a workflow's call failed; it will be made again", "error", err)
	}
}

func (e *Engine) write(ctx context.Context, id community.ID, f func(workflow.Rules) error) error {
	return e.pipeline.Do(ctx, id, e.env.RelayKey.Public(), func(tx *ingest.Tx) error { return f(tx.WorkflowRules()) })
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
