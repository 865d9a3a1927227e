// Package redis keeps the gates' state in Redis, under Buzz's key names. Each step is
// one atomic command, and fails rather than guesses when Redis does not answer.
package redis

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/url"
	"sync"
	"time"

	"github.com/jonboulle/clockwork"
	goredis "github.com/redis/go-redis/v9"
	"github.com/redis/go-redis/v9/logging"
	"github.com/redis/go-redis/v9/maintnotifications"
)

const (
	// DefaultTimeout is how long a gate waits for Redis before it refuses.
	DefaultTimeout = 1500 * time.Millisecond
	// rest is how long calls fail at once after one has timed out. Without it each of a
	// socket's queued frames, and each gate of a request, would wait its own turn.
	rest = time.Second
)

// Client is a pool of connections to one Redis.
type Client struct {
	// Timeout may be changed before the first call.
	Timeout time.Duration

	pool  *goredis.Client
	clock clockwork.Clock
	log   *slog.Logger

	mu      sync.Mutex // guards what follows
	failure error      // of the latest call
	resting time.Time  // until when, in real time: it is about the network
}

// The library would write to stderr on each failed dial; do logs each outage once.
var silence = sync.OnceFunc(logging.Disable)

// Open returns a client for a redis, rediss or unix URL. It connects when first used,
// and again after any failure. Neither its errors nor its log hold the password.
func Open(address string, clock clockwork.Clock, log *slog.Logger) (*Client, error) {
	options, err := parse(address)
	if err != nil {
		return nil, err
	}
	silence()
	// A command that is sent twice would spend two tokens, or find its own mark.
	options.MaxRetries, options.DialerRetries = -1, 1
	options.ContextTimeoutEnabled, options.ReadTimeout, options.WriteTimeout = true, -1, -1
	options.MaintNotificationsConfig = &maintnotifications.Config{Mode: maintnotifications.ModeDisabled}
	return &Client{Timeout: DefaultTimeout, pool: goredis.NewClient(options), clock: clock, log: log.With("address", options.Addr)}, nil
}

// CheckURL returns the error that Open would.
func CheckURL(address string) error {
	_, err := parse(address)
	return err
}

// parse does not pass on the library's errors, which quote the URL.
func parse(address string) (*goredis.Options, error) {
	options, err := goredis.ParseURL(address)
	// A # in a password ends the host early, and makes the password's start the port.
	if u, _ := url.Parse(address); err != nil || u.Fragment != "" || u.Opaque != "" {
		return nil, errors.New("must be a URL like redis://:password@localhost:6379/0, with any punctuation in the password percent-encoded")
	}
	return options, nil
}

// Close ends the connections.
func (c *Client) Close() error { return c.pool.Close() }

// Ping reports whether Redis answers.
func (c *Client) Ping(ctx context.Context) error {
	return c.do(ctx, func(ctx context.Context) error { return c.pool.Ping(ctx).Err() })
}

// do runs a command within Timeout. It outlives a caller who hangs up, so that an
// error always says something about Redis.
func (c *Client) do(ctx context.Context, command func(context.Context) error) error {
	c.mu.Lock()
	failure, resting := c.failure, time.Now().Before(c.resting)
	c.mu.Unlock()
	if failure != nil && resting {
		return failure
	}
	deadline := time.Now().Add(c.Timeout)
	ctx, cancel := context.WithDeadline(context.WithoutCancel(ctx), deadline)
	defer cancel()
	err := command(ctx)

	c.mu.Lock()
	defer c.mu.Unlock()
	switch {
	case err != nil && c.failure == nil:
		c.log.Error("Redis is unavailable, so the gates refuse until it is back", "error", err)
	case err == nil && c.failure != nil:
		c.log.Info("Redis is back")
	}
	if c.failure = nil; err != nil {
		c.failure = fmt.Errorf("asking Redis: %w", err)
		if now := time.Now(); !now.Before(deadline) {
			c.resting = now.Add(rest)
		}
	}
	return c.failure
}
