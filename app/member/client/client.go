// Package client is a member's side of the wire, for "skep join", "send", "tail" and
// "mcp". It asks and writes over the HTTP bridge and listens on a socket, as Buzz's
// clients do, so it works with Buzz's relay too. It takes the relay's word for events' signatures.
package client

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
	"github.com/jonboulle/clockwork"
	"github.com/tidwall/gjson"

	"github.com/skep-relay/skep/app/reach/lan"
	"github.com/skep-relay/skep/relay/base/auth"
	"github.com/skep-relay/skep/relay/protocol"
)

const (
	// answerTimeout is how long the relay gets for one answer.
	answerTimeout = 30 * time.Second
	// pageSize is how many events are asked for at once.
	pageSize = 500
	// maxRefusalBytes bounds what is read of a reply that is not a success.
	maxRefusalBytes = 1024
)

// Client talks to one relay as one identity. Goroutines may share it.
type Client struct {
	Identity

	clock  clockwork.Clock
	http   *http.Client
	labels *lru.Cache[string, label]
}

// New returns a client. It connects when it is first used.
func New(id Identity, clock clockwork.Clock) *Client {
	labels, _ := lru.New[string, label](maxLabels) // it fails only for a size below 1
	return &Client{Identity: id, clock: clock, labels: labels, http: &http.Client{
		Timeout: answerTimeout,
		// A kept connection would be dead after a sleep, and a POST is not tried twice.
		Transport: &http.Transport{
			DialContext: lan.DialContext, DisableKeepAlives: true, ExpectContinueTimeout: time.Second,
		},
		// A token is signed for one URL.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
}

// call makes a signed request, a GET if in is nil, and decodes the reply into out. It
// waits out rate limits.
func (c *Client) call(ctx context.Context, path string, in, out any) error {
	return c.withBackoff(ctx, func() error { return c.try(ctx, path, in, out) })
}

func (c *Client) try(ctx context.Context, path string, in, out any) error {
	method, address, body := http.MethodGet, c.Relay.HTTP()+path, []byte(nil)
	if in != nil {
		method, body = http.MethodPost, []byte(protocol.JSON(in))
	}

	req, err := http.NewRequestWithContext(ctx, method, address, bytes.NewReader(body))
	if err != nil {
		return err
	}
	req.Header.Set("Content-Type", "application/json")
	return c.do(c.http, req, c.sign(auth.Token(method, address, body)), c.decodeInto(out))
}

// do sends a request with a token, and has the body of a success read.
func (c *Client) do(by *http.Client, req *http.Request, token *protocol.Event, read func(io.Reader) error) error {
	req.Header.Set("Authorization", auth.Header(token))
	if c.Tag != nil {
		req.Header.Set("X-Auth-Tag", protocol.JSON(c.Tag))
	}

	resp, err := by.Do(req)
	if err != nil {
		return c.unreachable(err)
	}
	defer resp.Body.Close()

	if resp.StatusCode != http.StatusOK {
		return refusalIn(resp)
	}
	return read(resp.Body)
}

func (c *Client) decodeInto(out any) func(io.Reader) error {
	return func(body io.Reader) error {
		if err := json.NewDecoder(body).Decode(out); err != nil {
			return fmt.Errorf("%s %w: %w", c.Relay, errNoRelay, err)
		}
		return nil
	}
}

func (c *Client) sign(draft protocol.Draft) *protocol.Event { return c.Key.Sign(draft, c.clock.Now()) }

func (c *Client) unreachable(err error) error {
	if wrapper, ok := errors.AsType[*url.Error](err); ok {
		err = wrapper.Err
	}
	return fmt.Errorf("%w at %s: %w", errUnreachable, c.Relay, err)
}

func refusalIn(resp *http.Response) error {
	body, _ := io.ReadAll(io.LimitReader(resp.Body, maxRefusalBytes)) // the status says enough without it
	return refused(resp.StatusCode, cmp.Or(gjson.GetBytes(body, "error").Str, resp.Status))
}

// post sends an event. If its effect is there already, that is a success.
func (c *Client) post(ctx context.Context, e *protocol.Event) error {
	return c.call(ctx, "/events", e, &struct{}{})
}

// publish signs and sends an event.
func (c *Client) publish(ctx context.Context, kind int, content string, tags protocol.Tags) error {
	return c.post(ctx, c.sign(protocol.Draft{Kind: kind, Content: content, Tags: tags}))
}

// filter is a NIP-01 filter, with the bridge's further fields.
type filter map[string]any

// query asks for the events of one second in the order in which the relay accepted them.
// Buzz's relay passes over that field.
func (c *Client) query(ctx context.Context, filters ...filter) (events []*protocol.Event, err error) {
	for _, f := range filters {
		f["accepted_order"] = true
	}

	err = c.call(ctx, "/query", filters, &events)
	return events, err
}

// all returns every event that matches, the newest first.
func (c *Client) all(ctx context.Context, f filter) (events []*protocol.Event, err error) {
	f = maps.Clone(f)
	f["limit"] = pageSize
	for {
		page, err := c.query(ctx, f)
		if err != nil {
			return events, err
		}

		events = append(events, page...)
		if len(page) < pageSize {
			return events, nil
		}
		f.before(page[len(page)-1])
	}
}

// distinct returns each of some values once, sorted.
func distinct(values []string) []string { return slices.Compact(slices.Sorted(slices.Values(values))) }

// before narrows the filter to what follows an event, in the order of newest first.
func (f filter) before(e *protocol.Event) { f["until"], f["before_id"] = e.Time(), e.ID }
