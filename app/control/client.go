package control

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"net/http"
	"strings"

	"github.com/skep-relay/skep/app/daemon"
	"github.com/skep-relay/skep/app/host/datadir"
	"github.com/skep-relay/skep/app/host/keychain"
	"github.com/skep-relay/skep/app/problem"
)

// Client calls the API. A refusal comes back as an *Error.
type Client struct {
	// Community is a host or id that picks a community; "" is the first.
	Community string

	transport http.RoundTripper
	close     func() error
}

// Connect returns a client of the daemon that runs on opts.Dir. If none does,
// it opens the folder itself, until Close. It never makes a new folder.
func Connect(ctx context.Context, opts daemon.Options) (*Client, error) {
	if _, err := keychain.ReadRecord(opts.Dir); errors.Is(err, fs.ErrNotExist) && !datadir.Swapping(opts.Dir) {
		return nil, &problem.Error{
			Kind:    problem.Other,
			Message: fmt.Sprintf("There is no Skep in %s.", opts.Dir),
			Fix:     `Start one there with "skep serve", or name its folder with --data.`,
		}
	}
	opts.Offline = true
	s := New(daemon.New(opts))
	err := s.Start(ctx)
	if err == nil || !inUse(err) {
		// Any other problem is the answer to the calls that it stands in the way of.
		return &Client{transport: direct{s}, close: s.Close}, nil
	}
	if !hasDoor(ctx, opts.Dir) {
		return nil, errors.Join(err, s.Close())
	}
	return &Client{transport: socketTransport(opts.Dir)}, s.Close()
}

// Client returns a client that calls s directly.
func (s *Server) Client() *Client { return &Client{transport: direct{s}} }

// Close gives up the data folder, if the client had opened it.
func (c *Client) Close() error {
	if c.close == nil {
		return nil
	}
	return c.close()
}

// Do calls a route, given by its path after Prefix. In and out may be nil.
func (c *Client) Do(ctx context.Context, method, path string, in, out any) error {
	var body bytes.Buffer
	if in != nil {
		encoder := json.NewEncoder(&body)
		encoder.SetEscapeHTML(false) // which could swell an imported event past maxBody
		if err := encoder.Encode(in); err != nil {
			return err
		}
	}
	resp, err := c.open(ctx, method, path, nil, &body)
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	if out == nil {
		return nil
	}
	return json.NewDecoder(resp.Body).Decode(out)
}

// open calls a route with any body. Unless it is refused, the caller closes the reply's.
func (c *Client) open(ctx context.Context, method, path string, header http.Header, body io.Reader) (*http.Response, error) {
	if strings.Contains(path+"/", "//") {
		return nil, errors.New("a key, id or name is empty")
	}
	req, err := http.NewRequestWithContext(ctx, method, "http://skep"+Prefix+path, body)
	if err != nil {
		return nil, err
	}
	maps.Copy(req.Header, header)
	req.Header.Set("TE", "trailers")
	if c.Community != "" {
		query := req.URL.Query()
		query.Set("community", c.Community)
		req.URL.RawQuery = query.Encode()
	}
	resp, err := c.transport.RoundTrip(req)
	if err != nil {
		return nil, fmt.Errorf("the running Skep did not answer: %w", err)
	}
	if resp.StatusCode != http.StatusOK {
		defer resp.Body.Close()
		refusal := &Error{Status: resp.StatusCode, Text: resp.Status}
		_ = json.NewDecoder(resp.Body).Decode(refusal) // the status stands in for a reply that is not ours
		return nil, refusal
	}
	resp.Body = trailed{resp.Body, resp}
	return resp, nil
}

func request[Out any](ctx context.Context, c *Client, method, path string, in any) (Out, error) {
	var out Out
	err := c.Do(ctx, method, path, in, &out)
	return out, err
}
