package server

import (
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"github.com/jonboulle/clockwork"
)

// certificateTTL is how soon renewed files are noticed.
const certificateTTL = time.Second

// certificate serves a key pair from files that a renewal may replace.
type certificate struct {
	certFile, keyFile string
	clock             clockwork.Clock
	log               *slog.Logger

	mu      sync.Mutex
	pair    *tls.Certificate
	readAt  time.Time
	failing bool
}

// TLSConfig serves a key pair from files. It returns nil if neither file is named.
func TLSConfig(certFile, keyFile string, clock clockwork.Clock, log *slog.Logger) (*tls.Config, error) {
	if certFile == "" && keyFile == "" {
		return nil, nil
	}
	if certFile == "" || keyFile == "" {
		return nil, errors.New("tls-cert and tls-key go together: set both or neither")
	}

	c := &certificate{certFile: certFile, keyFile: keyFile, clock: clock, log: log}
	if err := c.read(); err != nil {
		return nil, fmt.Errorf("tls-cert and tls-key: %w", err)
	}
	return &tls.Config{GetCertificate: c.get}, nil
}

func (c *certificate) read() error {
	c.readAt = c.clock.Now()
	pair, err := tls.LoadX509KeyPair(c.certFile, c.keyFile)
	if err == nil {
		c.pair = &pair
	}
	return err
}

// get keeps the last good pair while the files do not match, as they will not
// halfway through a renewal.
func (c *certificate) get(*tls.ClientHelloInfo) (*tls.Certificate, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.clock.Since(c.readAt) < certificateTTL {
		return c.pair, nil
	}

	failedBefore := c.failing
	err := c.read()
	c.failing = err != nil
	if c.failing && !failedBefore {
		c.log.Warn("keeping the earlier TLS certificate", "error", err)
	}
	return c.pair, nil
}
