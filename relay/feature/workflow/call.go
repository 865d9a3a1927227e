package workflow

import (
	"cmp"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/skep-relay/skep/relay/feature/workflow/definition"
	"github.com/skep-relay/skep/relay/feature/workflow/outbound"
)

const (
	// Lease is how long a call may go unanswered before its caller is taken for dead.
	Lease       = 3 * outbound.Timeout
	maxAttempts = 3
	// maxBodies bounds the response bodies that one run carries, in bytes.
	maxBodies = 4 * outbound.MaxResponse
	// maxHeaders bounds a call's filled headers together, each of which could repeat a whole body.
	maxHeaders = 64 << 10
)

// Call is a step's request, claimed by one caller for the length of a Lease.
type Call struct {
	outbound.Request
	Timeout time.Duration

	run           string
	step, attempt int
}

func (j job) call(step definition.Step, s *scope, mayCall bool) (*Call, error) {
	run := j.run
	if run.Work.Attempts > 0 && !repeatable(step) {
		return nil, failure(
			"the relay was interrupted during the call, which may have arrived and so is not made again")
	}

	if !mayCall {
		run.WaitsToCall = true
		return nil, j.save()
	}

	run.Work.Attempts++
	if run.Work.Attempts > maxAttempts {
		return nil, failure("the relay was interrupted during each of %d calls", maxAttempts)
	}

	// The key lets the service tell a call made again from a new one.
	request := outbound.Request{Method: step.Method, Header: http.Header{"Idempotency-Key": {run.ID + ":" + step.ID}}}
	room := maxHeaders
	for name, t := range step.Headers {
		value, err := t.Header(s.value)
		if err != nil {
			return nil, failure("%v", err)
		}

		room -= len(name) + len(value)
		if room < 0 {
			return nil, failure("the headers exceed %d bytes", maxHeaders)
		}

		request.Header.Set(name, strings.TrimSpace(value)) // a YAML block ends in a line break
	}

	var errURL, errBody error
	request.URL, errURL = step.Target.URL(s.value)
	request.Body, errBody = step.Text.Body(request.Header.Get("Content-Type"), s.value)
	if err := cmp.Or(errURL, errBody); err != nil {
		return nil, failure("%v", err)
	}

	run.DueAt = j.Now.Add(Lease).Unix()
	return &Call{
		Request: request, Timeout: step.Timeout, run: run.ID, step: len(run.Trace), attempt: run.Work.Attempts,
	}, j.save()
}

// repeatable reports whether a call does no more if it arrives twice: HTTP says so of its
// method, or its author knows that the service heeds an Idempotency-Key.
func repeatable(step definition.Step) bool {
	for name := range step.Headers {
		if strings.EqualFold(name, "Idempotency-Key") {
			return true
		}
	}

	switch step.Method {
	case http.MethodGet, http.MethodHead, http.MethodOptions, http.MethodPut, http.MethodDelete:
		return true
	}
	return false
}

// Complete records how a call went, unless its run has gone on without it.
func (r Rules) Complete(c *Call, response outbound.Response, callErr error) error {
	run, err := r.Store.Run(c.run)
	if run == nil || run.Finished || len(run.Trace) != c.step || run.Work.Attempts != c.attempt {
		return err
	}
	if callErr != nil {
		if r.Now.Unix() >= run.DueAt {
			return nil // the computer slept through the call, and the run is due again
		}
	}

	j, err := r.resume(run)
	if err != nil {
		return err
	}

	carried := len(response.Body)
	for _, output := range run.Work.Outputs {
		body, _ := output["body"].(string)
		carried += len(body)
	}

	switch {
	case callErr != nil:
		return j.finish(Failed, callErr.Error())
	case carried > maxBodies:
		return j.finish(Failed, fmt.Sprintf("the run's responses exceed %d bytes", maxBodies))
	}

	return j.complete(Output{"status": response.Status, "body": response.Body}, fmt.Sprintf("HTTP %d", response.Status))
}
