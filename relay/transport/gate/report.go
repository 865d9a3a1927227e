package gate

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"slices"
	"time"

	"github.com/skep-relay/skep/relay/base/disk"
	"github.com/skep-relay/skep/relay/base/monitor"
	"github.com/skep-relay/skep/relay/protocol"
)

// ErrInternal is all that a client learns of an error that is not a refusal.
var ErrInternal = protocol.Refuse(http.StatusInternalServerError, "error: internal server error")

// causeByStatus puts a refusal in the door log although it names no cause, so that no
// gate can be silent. What is left out is a fault in what was sent, not in who sent it.
var causeByStatus = map[int]protocol.Cause{
	http.StatusUnauthorized:          protocol.CauseBadAuth,
	http.StatusForbidden:             protocol.CauseForbidden,
	http.StatusRequestEntityTooLarge: protocol.CauseQuota,
	http.StatusTooManyRequests:       protocol.CauseQuota,
}

// Proved names the caller in the door log from now on.
func (v *Visit) Proved(key string) { v.key.Store(&key) }

// Report notes an error once, where the operator will look for it, and returns what
// the client may be told.
func (v *Visit) Report(err error) *protocol.Refusal {
	e, refusal := v.gate.Env, protocol.AsRefusal(err)
	if disk.IsFull(err) {
		refusal = disk.ErrFull
	}

	if refusal == nil {
		if !errors.Is(err, context.Canceled) {
			e.Log.Error("request failed", "transport", v.Transport, "error", err)
		}
		return ErrInternal
	}

	if attempt := v.attempt(refusal); attempt.Cause != "" {
		detail := cmp.Or(refusal.Detail, "It was told: "+refusal.Text+".")
		e.DoorLog.Record(attempt, detail, e.Clock.Now())
		e.Metrics.Refusals.WithLabelValues(string(attempt.Cause)).Inc()
		e.Log.Debug("refused", "cause", attempt.Cause, "key", attempt.Key, "from", attempt.Address, "detail", detail)
	}

	return refusal
}

// ReportEvent is Report for an event that was refused. Clients send presence, typing and read marks
// by themselves, so a key that may only read has not been turned away by that.
func (v *Visit) ReportEvent(e *protocol.Event, err error) *protocol.Refusal {
	unasked := []int{protocol.KindPresence, protocol.KindTyping, protocol.KindAppData}
	readOnly := []protocol.Cause{protocol.CauseScopeMissing, protocol.CausePaused, protocol.CauseTimedOut}

	refusal := protocol.AsRefusal(err)
	if refusal != nil && slices.Contains(unasked, e.Kind) && slices.Contains(readOnly, refusal.Cause) {
		return refusal
	}
	return v.Report(err)
}

// Withdraw takes back the caller's refusals of one kind, which turned out to be a step
// on the way in. Call it before Proved for those that came before the proof.
func (v *Visit) Withdraw(refusal *protocol.Refusal) { v.gate.Env.DoorLog.Forget(v.attempt(refusal)) }

func (v *Visit) attempt(refusal *protocol.Refusal) monitor.Attempt {
	attempt := monitor.Attempt{
		Cause: cmp.Or(refusal.Cause, causeByStatus[refusal.Status]),
		Key:   refusal.Key, Subject: refusal.Subject, Address: v.Peer.String(), Origin: v.Origin,
	}

	if key := v.key.Load(); key != nil {
		attempt.Key = cmp.Or(attempt.Key, *key)
	}
	if v.Site.Community != nil {
		attempt.Community = v.Site.ID
	}

	if refusal.Status == http.StatusTooManyRequests {
		e := v.gate.Env
		if _, looping := e.AgentLoops.Of(attempt.Community, attempt.Key, e.Clock.Now()); looping {
			attempt.Cause = monitor.CauseAgentLoop
		}
	}
	return attempt
}

// Left notes the end of an admitted key's socket, and reports a key that is in a loop.
func (v *Visit) Left(key string, opened time.Time) {
	e := v.gate.Env
	if run, loops := e.Loops.Left(v.Site.UUID+key, opened, e.Clock.Now()); loops {
		v.Report(new(protocol.Refusal).By(key).Because(protocol.CauseLoop,
			"It got in and dropped out again %d times in %v.", run.Sockets, run.Last.Sub(run.First).Round(time.Second)))
	}
}
