package workflow

import (
	"cmp"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/skep-relay/skep/relay/workflow/definition"
	"github.com/skep-relay/skep/relay/workflow/outbound"
)

const (
	// Lease is how long a call may go unanswered before its caller is taken for dead,
	// and it is made again.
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
	if !mayCall {
		run.DueAt = j.Now.Unix() + 1
		return nil, j.save()
	}
	if run.Work.Attempts++; run.Work.Attempts > maxAttempts {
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
		if room -= len(name) + len(value); room < 0 {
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
	return &Call{Request: request, Timeout: step.Timeout, run: run.ID, step: len(run.Trace), attempt: run.Work.Attempts}, j.save()
}

// Complete records how a call went, unless its run has gone on without it.
func (r Rules) Complete(c *Call, response outbound.Response, callErr error) error {
	run, err := r.Store.Run(c.run)
	if run == nil || run.Finished || len(run.Trace) != c.step || run.Work.Attempts != c.attempt {
		return err
	}
	if callErr != nil && r.Now.Unix() >= run.DueAt {
		return nil // the computer slept through the call, which is now due again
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
