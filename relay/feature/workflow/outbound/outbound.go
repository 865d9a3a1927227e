// Package outbound makes the HTTP calls of workflows and of Web Push, and keeps them away from
// this computer and its network unless the operator allows a host by name.
package outbound

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"syscall"
	"time"
)

const (
	// Timeout is the longest that a call may take.
	Timeout = 10 * time.Second
	// MaxResponse is the largest response body, in bytes.
	MaxResponse = 1 << 20
)

// Request is a call with its templates filled.
type Request struct {
	Method, URL, Body string
	Header            http.Header
}

// Response is the answer to a call, whatever its status.
type Response struct {
	Status int
	Body   string
}

// Call sends r, with no proxy and following no redirect, and waits until ctx ends. Its errors
// never quote the URL's path or query, where services put their secrets.
func Call(ctx context.Context, r Request, allowed Allowed) (Response, error) {
	response, err := call(ctx, r, allowed)
	if err == nil {
		return response, nil
	}

	if blocked, ok := errors.AsType[*blockedError](err); ok {
		err = fmt.Errorf("%w; the operator can allow it with the setting workflow-hosts", blocked)
	} else if ctx.Err() != nil {
		err = context.Cause(ctx)
	} else if withURL, ok := errors.AsType[*url.Error](err); ok {
		err = withURL.Err
	}

	return Response{}, fmt.Errorf("webhook error: %w", err)
}

func call(ctx context.Context, r Request, allowed Allowed) (Response, error) {
	request, err := http.NewRequestWithContext(ctx, r.Method, strings.TrimSpace(r.URL), strings.NewReader(r.Body))
	if err != nil {
		return Response{}, err
	}

	request.Header, request.Host = r.Header, r.Header.Get("Host")
	response, err := Client(allowed).Do(request)
	if err != nil {
		return Response{}, err
	}
	defer func() { _ = response.Body.Close() }()

	body, err := io.ReadAll(io.LimitReader(response.Body, MaxResponse+1))
	if err != nil {
		return Response{}, err
	}
	if len(body) > MaxResponse {
		return Response{}, fmt.Errorf("the response exceeds %d bytes", MaxResponse)
	}
	return Response{Status: response.StatusCode, Body: string(body)}, nil
}

// Client returns a client that reaches only public and allowed hosts, with no proxy and
// following no redirect.
func Client(allowed Allowed) *http.Client {
	return &http.Client{
		// A kept connection would outlive the leave under which it was dialled.
		Transport: &http.Transport{
			DialContext: allowed.dial, DisableKeepAlives: true, MaxResponseHeaderBytes: 64 << 10,
		},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
}

// dial judges the address at the moment of connecting, so a name cannot
// resolve one way for the check and another for the call.
func (a Allowed) dial(ctx context.Context, network, address string) (net.Conn, error) {
	host, port, err := net.SplitHostPort(address)
	if err != nil {
		return nil, err
	}

	dialer := net.Dialer{Timeout: Timeout, Control: func(_, resolved string, _ syscall.RawConn) error {
		target, err := netip.ParseAddrPort(resolved)
		if err != nil {
			return err
		}
		if !IsPublic(target.Addr()) && !a.Has(host, port) {
			return &blockedError{host, target.Addr()}
		}
		return nil
	}}
	return dialer.DialContext(ctx, network, address)
}

type blockedError struct {
	host string
	addr netip.Addr
}

func (e *blockedError) Error() string {
	return fmt.Sprintf("%s is on this computer or a private network, at %s", e.host, e.addr)
}
