package httpapi

import (
	"context"
	"errors"
	"io"
	"net/http"

	"github.com/skep-relay/skep/relay/base/admission"
	"github.com/skep-relay/skep/relay/core/ingest"
	"github.com/skep-relay/skep/relay/core/query"
	"github.com/skep-relay/skep/relay/feature/channel"
	"github.com/skep-relay/skep/relay/protocol"
)

// bridgeRoutes are Nostr over HTTP, for clients that keep no socket.
func bridgeRoutes() []route {
	return []route{
		{pattern: "POST /events", handle: (*call).postEvent},
		{pattern: "POST /query", handle: (*call).query},
		{pattern: "POST /count", handle: (*call).count},
	}
}

func (c *call) postEvent() error {
	pass, body, err := c.member(payloadOptional)
	if err != nil {
		return err
	}

	e, err := protocol.ParseEvent(body)
	if err != nil {
		return protocol.Refuse(http.StatusBadRequest, "invalid event JSON: %v", err)
	}
	if !protocol.IsEphemeral(e.Kind) {
		if err := c.Spend(c.ctx(), pass, admission.Msg); err != nil {
			return err
		}
	}

	reply, err := c.Pipeline.Submit(c.ctx(), ingest.Submission{
		Community: c.Site.ID, Caller: pass.Identity, Event: e, OverHTTP: true,
	})

	accepted := true
	if refusal := protocol.AsRefusal(err); refusal != nil && refusal.Status == http.StatusOK {
		// Buzz's apps join channels that they may be in already, and stop at anything that is not accepted.
		reply, accepted = refusal.Text, errors.Is(err, channel.ErrAlreadyMember)
	} else if err != nil {
		return err
	}

	return c.ok(map[string]any{"event_id": e.ID, "accepted": accepted, "message": reply})
}

func (c *call) requests() (query.Reader, []query.Request, error) {
	pass, body, err := c.member(payloadOptional)
	if err != nil {
		return query.Reader{}, nil, err
	}
	requests, err := query.ParseRequests(body)
	return c.Query.Reader(c.Site.ID, pass), requests, err
}

// query streams its array, so that a large answer is never in memory whole.
func (c *call) query() error {
	reader, requests, err := c.requests()
	if err != nil {
		return err
	}

	c.w.Header().Set("Content-Type", "application/json")
	next := "["
	err = reader.Query(c.ctx(), requests, func(raw []byte) error {
		_, _ = io.WriteString(c.w, next) // an error here comes again below
		next = ","
		if _, err := c.Write(raw); err != nil {
			return context.Canceled
		}
		return nil
	})

	started := next != "["
	if err != nil {
		if started { // too late for a status: a cut reply cannot pass for a whole one
			c.Report(err)
			panic(http.ErrAbortHandler)
		}
		return err
	}

	if !started {
		return c.ok([]any{})
	}

	_, _ = io.WriteString(c, "]")
	return nil
}

func (c *call) count() error {
	reader, requests, err := c.requests()
	if err != nil {
		return err
	}

	n, err := reader.Count(c.ctx(), query.Filters(requests))
	return c.answer(map[string]int{"count": n}, err)
}
