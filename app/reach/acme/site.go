// Package acme serves the relay over TLS under one name, with a certificate that it gets and renews.
package acme

import (
	"context"
	"crypto/tls"
	"net"
	"slices"
	"sync"

	"github.com/caddyserver/certmagic"
	"github.com/mholt/acmez/v3"
	"go.uber.org/zap"

	"github.com/skep-relay/skep/app/reach"
)

// Site is a name that is being served.
type Site struct {
	name     string
	listener net.Listener
	cache    *certmagic.Cache
	ctx      context.Context // of the way
	cancel   context.CancelFunc
	changed  chan struct{}
	ended    chan struct{}
	err      error // why it ended

	mu      sync.Mutex
	failure error // of the last request for a certificate
}

// Open answers on l as name. It proves that the name is its own with dns or, if that is nil, on l
// itself, which the authority must then reach at port 443.
func Open(ctx context.Context, opts reach.Options, name string, l net.Listener, dns acmez.Solver) (*Site, error) {
	s := &Site{name: name, listener: l, ctx: ctx, changed: make(chan struct{}, 1), ended: make(chan struct{})}
	quiet := zap.NewNop()

	var config *certmagic.Config
	s.cache = certmagic.NewCache(certmagic.CacheOptions{
		GetConfigForCert: func(certmagic.Certificate) (*certmagic.Config, error) { return config, nil },
		Logger:           quiet,
	})
	config = certmagic.New(s.cache, certmagic.Config{
		Storage: &storage{file: opts.Secrets}, DisableStorageCheck: true,
		OCSP:    certmagic.OCSPConfig{DisableStapling: true},
		OnEvent: s.notice, Logger: quiet,
	})
	config.Issuers = []certmagic.Issuer{certmagic.NewACMEIssuer(config, certmagic.ACMEIssuer{
		CA: opts.Authority, Agreed: true, DNS01Solver: dns, DisableHTTPChallenge: true, Logger: quiet,
	})}

	secure := config.TLSConfig()
	secure.NextProtos = slices.Insert(secure.NextProtos, 0, "http/1.1")
	go func() {
		defer close(s.ended)
		s.err = opts.Serve(tls.NewListener(l, secure), name)
	}()

	managing, cancel := context.WithCancel(ctx)
	s.cancel = cancel
	if err := config.ManageAsync(managing, []string{name}); err != nil {
		s.Close()
		return nil, err
	}

	return s, nil
}

func (s *Site) notice(_ context.Context, event string, data map[string]any) error {
	s.mu.Lock()
	defer s.mu.Unlock()

	switch event {
	case "cert_failed":
		s.failure, _ = data["error"].(error)
	case "cert_obtained":
		s.failure = nil
	case "cached_managed_cert":
	default:
		return nil
	}

	select {
	case s.changed <- struct{}{}:
	default:
	}

	return nil
}

// Changed delivers when State may be another. It does not when a renewed certificate takes the
// place of one that had expired.
func (s *Site) Changed() <-chan struct{} { return s.changed }

// Ended is closed once the site no longer answers. Err then says why.
func (s *Site) Ended() <-chan struct{} { return s.ended }

// Err returns why the site has ended.
func (s *Site) Err() error { return s.err }

// State says whether there is a certificate, and what is in the way of the next.
func (s *Site) State() reach.State {
	valid := func(c certmagic.Certificate) bool { return !c.Expired() }
	state := reach.State{
		URL:   "https://" + s.name,
		Ready: slices.ContainsFunc(s.cache.AllMatchingCertificates(s.name), valid),
	}

	s.mu.Lock()
	defer s.mu.Unlock()

	switch {
	case s.failure != nil:
		state.Step = explain(s.name, s.failure, state.Ready)
	case !state.Ready:
		state.Step = &reach.Step{Cause: "Getting a certificate for " + s.name + ". That can take a minute."}
	}

	return state
}

// Close ends the site. If the way's context has ended, requests in progress finish first.
func (s *Site) Close() {
	s.cancel()
	if s.ctx.Err() == nil {
		_ = s.listener.Close()
	}

	<-s.ended
	_ = s.listener.Close()
	s.cache.Stop()
}
