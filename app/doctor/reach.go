package doctor

import (
	"cmp"
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/coder/websocket"

	"github.com/skep-relay/skep/app/config"
	"github.com/skep-relay/skep/app/daemon"
	"github.com/skep-relay/skep/app/problem"
	"github.com/skep-relay/skep/app/reach/lan"
	"github.com/skep-relay/skep/relay/base/auth"
	"github.com/skep-relay/skep/relay/base/community"
	"github.com/skep-relay/skep/relay/protocol"
)

const (
	reachTimeout = 10 * time.Second
	// maxInfoBytes leaves room for a community's icon.
	maxInfoBytes = 1 << 20
)

// Reach is an address that was found to lead back to this relay.
type Reach struct {
	URL string `json:"url"`
	// Secure means wss://, which Buzz's phone app needs.
	Secure bool `json:"secure"`
}

// TestAddress calls one of the relay's addresses, or with "" the public URL, as a
// client would. The error says at which step it does not lead back here.
func (d *Doctor) TestAddress(typed string) (Reach, error) {
	address, err := d.addressToTest(typed)
	if err != nil {
		return Reach{}, err
	}

	ctx, cancel := context.WithTimeout(d.ctx, reachTimeout)
	defer cancel()
	p := probe{ctx, d.Instance, address, &http.Client{
		Transport:     &http.Transport{DialContext: lan.DialContext, DisableKeepAlives: true},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}

	for _, step := range []func() error{p.sameRelay, p.signedCall, p.socket} {
		if err := step(); err != nil {
			return Reach{}, protocol.Refuse(http.StatusBadGateway, "%s %v", address, err)
		}
	}
	return Reach{URL: address.HTTP(), Secure: address.Secure}, nil
}

func (d *Doctor) addressToTest(typed string) (address community.Address, err error) {
	text := cmp.Or(strings.TrimSpace(typed), config.PublicURL.Get(d.Config()))
	if text == "" {
		return address, protocol.Invalid(`there is no public URL to test; add one with "skep share public URL"`)
	}

	address, err = community.ParseAddress(text)
	if err != nil {
		return address, protocol.Invalid("%v", err)
	}

	site, known := d.Directory.Lookup(address.Host)
	switch {
	case d.Offline():
		return address, protocol.Refuse(http.StatusServiceUnavailable,
			"the relay is not running, so %s cannot be tested", address.Host)
	case !known:
		return address, protocol.Refuse(http.StatusConflict,
			"%s is not one of this relay's addresses: add it first", address.Host)
	case !strings.Contains(text, "://"):
		return site.Address, nil
	}
	return address, nil
}

// probe calls the relay at one address. The error of each step completes a sentence
// that starts with that address.
type probe struct {
	ctx     context.Context
	relay   *daemon.Instance
	address community.Address
	client  *http.Client
}

func (p probe) send(method, path, body string, header http.Header) (*http.Response, error) {
	req, err := http.NewRequestWithContext(p.ctx, method, p.address.HTTP()+path, strings.NewReader(body))
	if err != nil {
		return nil, err
	}
	req.Header = header

	resp, err := p.client.Do(req)
	if failure, ok := errors.AsType[*url.Error](err); ok {
		err = failure.Err
	}

	if _, ok := errors.AsType[*net.DNSError](err); ok {
		return nil, errors.New("is not a name that DNS knows; a new record can take some minutes")
	}

	if bad, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return nil, fmt.Errorf("has a certificate that clients will refuse: %w", bad.Err)
	}
	if err != nil {
		return nil, fmt.Errorf("does not answer, so check that the proxy or tunnel runs: %w", problem.InWords(err))
	}
	return resp, nil
}

func (p probe) sameRelay() error {
	resp, err := p.send(http.MethodGet, "/", "", http.Header{"Accept": {"application/nostr+json"}})
	if err != nil {
		return err
	}
	defer resp.Body.Close()

	var info struct{ Self string }
	_ = json.NewDecoder(io.LimitReader(resp.Body, maxInfoBytes)).Decode(&info) // What is no relay has no key.
	switch to, _ := resp.Location(); {
	case to != nil:
		return fmt.Errorf("redirects to %s://%.200s, which clients do not follow: "+
			"use that address, or turn off any login page", to.Scheme, to.Host)
	case resp.StatusCode != http.StatusOK:
		return fmt.Errorf("answers with status %d: check that the proxy passes every path on to port %d",
			resp.StatusCode, p.relay.Port())
	case info.Self != p.relay.Keys.Relay.Public():
		return fmt.Errorf("leads to another server, not to this relay: point it at port %d", p.relay.Port())
	}
	return nil
}

// signedCall shows that the relay sees the address that clients sign for. Whoever
// answers there can use the token for nothing but this one empty query.
func (p probe) signedCall() error {
	const path, query = "/query", `[{"kinds":[0],"limit":0}]`
	draft := auth.Token(http.MethodPost, p.address.HTTP()+path, []byte(query))
	token := p.relay.Keys.Host.Sign(draft, p.relay.Clock.Now())

	resp, err := p.send(http.MethodPost, path, query, http.Header{"Authorization": {auth.Header(token)}})
	if err != nil {
		return err
	}
	defer resp.Body.Close()

	switch resp.StatusCode {
	case http.StatusOK:
		return nil
	case http.StatusUnauthorized, http.StatusNotFound:
		return errors.New("leads here, but signatures fail: " +
			"have the proxy pass on the Host and Authorization headers unchanged")
	}
	return fmt.Errorf("leads here, but a signed call gets status %d", resp.StatusCode)
}

func (p probe) socket() error {
	options := &websocket.DialOptions{HTTPClient: p.client}
	ws, _, err := websocket.Dial(p.ctx, p.address.WS(), options) //nolint:bodyclose // Dial closes it
	if err == nil {
		defer ws.CloseNow()
		_, _, err = ws.Read(p.ctx) // the relay's challenge
	}
	if err != nil {
		return errors.New("leads here, but WebSockets do not get through: " +
			"have the proxy pass on the Upgrade and Connection headers")
	}
	return nil
}
