package reach

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/skep-relay/skep/app/reach/secrets"
)

// RetryAfter is how soon a Way that has failed is run again.
const RetryAfter = 15 * time.Second

// Runner keeps one Way running, and remembers its address.
type Runner struct {
	way     Way
	opts    Options
	key     string // of the address, in opts.Secrets
	changed func()

	mu    sync.Mutex
	state State
}

// NewRunner returns a Runner that knows the address which the named way had last. It calls
// changed when the way gets another.
func NewRunner(name string, way Way, opts Options, changed func()) *Runner {
	r := &Runner{way: way, opts: opts, key: addressKey(name), changed: changed}
	r.opts.Report = r.report
	r.state.URL = LastAddress(opts.Secrets, name)

	return r
}

// LastAddress returns the URL that the named way had last, or "" if it has never answered.
func LastAddress(file *secrets.File, name string) string {
	url, _ := file.Get(addressKey(name))

	return string(url)
}

func addressKey(name string) string { return "addresses/" + name }

// State returns how far the way has come. For a nil Runner, which is a way that is off, it is nil.
func (r *Runner) State() *State {
	if r == nil {
		return nil
	}

	r.mu.Lock()
	defer r.mu.Unlock()

	return new(r.state)
}

// Run runs the way until ctx ends. It returns nil, since the relay has other addresses.
func (r *Runner) Run(ctx context.Context) error {
	for {
		err := r.way(ctx, r.opts)
		if ctx.Err() != nil {
			return nil //nolint:nilerr // it was told to stop
		}

		step, explained := errors.AsType[*Step](err)
		if !explained {
			step = &Step{
				Cause: fmt.Sprintf("The secure address has stopped: %v.", err),
				Fix:   "Skep keeps trying. If this lasts, restart it.",
			}
		}
		r.report(State{Step: step})

		select {
		case <-r.opts.Clock.After(RetryAfter):
		case <-ctx.Done():
			return nil
		}
	}
}

func (r *Runner) report(next State) {
	r.mu.Lock()
	before := r.state
	if !next.Ready {
		next.URL = before.URL
	}
	r.state = next
	r.mu.Unlock()

	if next.URL != before.URL {
		r.changed()
		if err := r.opts.Secrets.Set(r.key, []byte(next.URL)); err != nil {
			r.opts.Log.Warn("the secure address was not saved", "error", err)
		}
	}

	r.logChange(before, next)
}

func (r *Runner) logChange(before, next State) {
	if next.Ready && !before.Ready {
		r.opts.Log.Info("the secure address answers", "url", next.URL)
	}

	if next.Step == nil || next.Step.Fix == "" {
		return
	}
	if before.Step == nil || before.Step.Cause != next.Step.Cause {
		r.opts.Log.Warn(`the secure address needs attention; "skep share" has the fix`, "cause", next.Step.Cause)
	}
}
