// Package client calls the control API from Go: that of a running Skep, or of a data folder that it opens itself.
package client

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/url"
	"os"

	"github.com/skep-relay/skep/app/control/api"
	"github.com/skep-relay/skep/app/control/transport"
	"github.com/skep-relay/skep/app/daemon"
	"github.com/skep-relay/skep/app/host/datadir"
	"github.com/skep-relay/skep/app/host/keychain"
	"github.com/skep-relay/skep/app/problem"
)

// Client carries calls of the API to a Skep. It is an api.Client.
type Client struct {
	// Community is a host or id that picks a community; "" is the first.
	Community string

	via   http.RoundTripper
	close func() error
}

// Of returns a client that calls a server of this process, or its window's handler.
func Of(server http.Handler) *Client { return &Client{via: transport.Direct{Handler: server}} }

// ShowOtherWindow asks a window that is already open on a data folder to show itself, and reports whether there is one.
func ShowOtherWindow(ctx context.Context, dir string) bool {
	holder := &Client{via: transport.Socket(dir)}
	return datadir.InUse(dir) && api.ShowWindow.Do(ctx, holder, nil) == nil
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
	s := transport.New(daemon.New(opts))

	err = s.Start(ctx)
	if !transport.InUse(err) {
		// Any other problem is the answer to the calls that it stands in the way of.
		return &Client{via: transport.Direct{Handler: s}, close: s.Close}, nil
	}
	if !transport.SocketAnswers(ctx, opts.Dir) {
		return nil, errors.Join(err, s.Close())
	}

	return &Client{via: transport.Socket(opts.Dir)}, s.Close()
}

// ConnectToRestore is Connect for a folder that may not exist yet, or whose keys or
// database may be lost. Unless a daemon runs there, the client can only restore.
func ConnectToRestore(ctx context.Context, opts daemon.Options) *Client {
	if datadir.InUse(opts.Dir) && transport.SocketAnswers(ctx, opts.Dir) {
		return &Client{via: transport.Socket(opts.Dir)}
	}

	_, err := os.Stat(opts.Dir)
	isNew := errors.Is(err, fs.ErrNotExist)

	opts.Offline = true
	s := transport.New(daemon.New(opts))

	return &Client{via: transport.Direct{Handler: s}, close: func() error {
		if isNew {
			defer datadir.RemoveUnused(opts.Dir)
		}
		return s.Close()
	}}
}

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

	resp, err := c.via.RoundTrip(r)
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

// trailed is a reply's body, which ends with the error in its trailer if there is one.
type trailed struct {
	io.ReadCloser
	resp *http.Response
}

func (t trailed) Read(p []byte) (int, error) {
	n, err := t.ReadCloser.Read(p)
	if errors.Is(err, io.EOF) && t.resp.Trailer.Get(api.ErrorTrailer) != "" {
		text, _ := url.PathUnescape(t.resp.Trailer.Get(api.ErrorTrailer)) // The server escaped it.
		err = &api.Error{Status: http.StatusInternalServerError, Text: text}
	}
	return n, err
}
