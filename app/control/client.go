package control

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"

	"github.com/skep-relay/skep/app/control/api"
	"github.com/skep-relay/skep/app/daemon"
	"github.com/skep-relay/skep/app/host/datadir"
	"github.com/skep-relay/skep/app/host/keychain"
	"github.com/skep-relay/skep/app/problem"
)

// Client carries calls of the API to a Skep. It is an api.Client.
type Client struct {
	// Community is a host or id that picks a community; "" is the first.
	Community string

	transport http.RoundTripper
	close     func() error
}

// Connect returns a client of the daemon that runs on opts.Dir. If none does,
// it opens the folder itself, until Close. It never makes a new folder.
func Connect(ctx context.Context, opts daemon.Options) (*Client, error) {
	_, err := keychain.ReadRecord(opts.Dir)
	if errors.Is(err, fs.ErrNotExist) && !datadir.Swapping(opts.Dir) {
		return nil, &problem.Error{
			Kind:    problem.Other,
			Message: fmt.Sprintf("There is no Skep in %s.", opts.Dir),
			Fix:     `Start one there with "skep serve", or name its folder with --data.`,
		}
	}

	opts.Offline = true
	s := New(daemon.New(opts))

	err = s.Start(ctx)
	if !inUse(err) {
		// Any other problem is the answer to the calls that it stands in the way of.
		return &Client{transport: direct{s}, close: s.Close}, nil
	}
	if !socketAnswers(ctx, opts.Dir) {
		return nil, errors.Join(err, s.Close())
	}

	return &Client{transport: socketTransport(opts.Dir)}, s.Close()
}

// ConnectToRestore is Connect for a folder that may not exist yet, or whose keys or
// database may be lost. Unless a daemon runs there, the client can only restore.
func ConnectToRestore(ctx context.Context, opts daemon.Options) *Client {
	if datadir.InUse(opts.Dir) && socketAnswers(ctx, opts.Dir) {
		return &Client{transport: socketTransport(opts.Dir)}
	}

	_, err := os.Stat(opts.Dir)
	isNew := errors.Is(err, fs.ErrNotExist)

	opts.Offline = true
	s := New(daemon.New(opts))

	return &Client{transport: direct{s}, close: func() error {
		if isNew {
			defer datadir.RemoveUnused(opts.Dir)
		}
		return s.Close()
	}}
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

// Send returns the body of the reply, which the caller closes, or a refusal as an *api.Error.
func (c *Client) Send(r *http.Request) (io.ReadCloser, error) {
	r.Header.Set("TE", "trailers")
	if c.Community != "" {
		query := r.URL.Query()
		query.Set("community", c.Community)
		r.URL.RawQuery = query.Encode()
	}

	resp, err := c.transport.RoundTrip(r)
	if err != nil {
		return nil, fmt.Errorf("the running Skep did not answer: %w", err)
	}
	if resp.StatusCode == http.StatusOK {
		return trailed{resp.Body, resp}, nil
	}
	defer resp.Body.Close()

	refusal := &api.Error{Status: resp.StatusCode, Text: resp.Status}
	_ = json.NewDecoder(resp.Body).Decode(refusal) // the status stands in for a reply that is not ours
	return nil, refusal
}
