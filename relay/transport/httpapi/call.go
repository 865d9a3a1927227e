package httpapi

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"strconv"
	"time"

	"github.com/skep-relay/skep/relay/core/store"
	"github.com/skep-relay/skep/relay/feature/member"
	"github.com/skep-relay/skep/relay/protocol"
	"github.com/skep-relay/skep/relay/transport/gate"
)

// patience is how long a client may take to send a JSON body, or to take a part of a reply.
const patience = 30 * time.Second

// call is one request on its way through a route.
type call struct {
	*API
	*gate.Visit
	w http.ResponseWriter
	r *http.Request
}

func (c *call) ctx() context.Context { return c.r.Context() }

// read runs f on a snapshot of the request's community.
func (c *call) read(f func(store.Tx) error) error { return c.Env.DB.Read(c.ctx(), c.Site.ID, f) }

// get is read for a function that returns a value.
func get[T any](c *call, f func(store.Tx) (T, error)) (T, error) {
	return store.Get(c.ctx(), c.Env.DB, c.Site.ID, f)
}

// decode reads a JSON body into a value; what names it in the refusal.
func decode(body []byte, into any, what string) error {
	if err := json.Unmarshal(body, into); err != nil {
		return protocol.Refuse(http.StatusBadRequest, "invalid %s JSON: %v", what, err)
	}
	return nil
}

// ok answers 200 with a JSON value.
func (c *call) ok(value any) error { return c.reply(http.StatusOK, value) }

// answer is ok for the outcome of a step that may have failed.
func (c *call) answer(value any, err error) error {
	if err != nil {
		return err
	}
	return c.ok(value)
}

// text is reply for plain text.
func (c *call) text(status int, text string) error {
	c.w.Header().Set("Content-Type", "text/plain; charset=utf-8")
	c.w.WriteHeader(status)
	_, _ = io.WriteString(c, text)
	return nil
}

// reply answers with a JSON value. It returns nil, so that a route can end with it:
// a client that has gone away is nobody's error.
func (c *call) reply(status int, value any) error {
	c.w.Header().Set("Content-Type", "application/json")
	c.w.Header().Set("Cache-Control", "no-store")
	c.w.WriteHeader(status)
	_, _ = c.Write([]byte(protocol.JSON(value)))
	return nil
}

// Write sends a part of the reply, and gives up on a client that does not take it.
func (c *call) Write(p []byte) (int, error) {
	_ = http.NewResponseController(c.w).SetWriteDeadline(time.Now().Add(patience))
	return c.w.Write(p)
}

// fail reports an error and answers it in Buzz's words.
func (c *call) fail(err error, plain bool) {
	refusal := c.Report(err)
	if refusal.RetryAfter > 0 {
		c.w.Header().Set("Retry-After", strconv.Itoa(int(refusal.RetryAfter.Seconds())))
	}

	body := map[string]string{"error": refusal.Text}
	if refusal == gate.ErrInternal {
		body["error"] = "internal server error"
	}

	if plain {
		_ = c.text(refusal.Status, body["error"])
		return
	}

	if errors.Is(refusal, member.ErrNotMember) {
		body = map[string]string{
			"error": "relay_membership_required", "message": "You must be a relay member to access this relay",
		}
	}

	_ = c.reply(refusal.Status, body)
}
