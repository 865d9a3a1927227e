// Package redis keeps the gates' state in Redis, under Buzz's key names. Each step is
// one atomic command, and fails rather than guesses when Redis does not answer.
package redis

import (
	"context"
	"fmt"
	"log/slog"
	"sync"
	"time"

	redigo "github.com/gomodule/redigo/redis"
	"github.com/jonboulle/clockwork"
)

const (
	// DefaultTimeout is how long a gate waits for Redis before it refuses.
	DefaultTimeout = 1500 * time.Millisecond
	// rest is how long calls fail at once after one has timed out. Without it each of a
	// socket's queued frames, and each gate of a request, would wait its own turn.
	rest = time.Second
	// connections is the size of the pool.
	connections = 32
)

// Client is a pool of connections to one Redis.
type Client struct {
	// Timeout may be changed before the first call.
	Timeout time.Duration

	endpoint endpoint
	pool     *redigo.Pool
	clock    clockwork.Clock
	log      *slog.Logger

	mu      sync.Mutex // guards what follows
	failure error      // of the latest call
	failed  time.Time  // when a call last failed, in real time: it is about the network
	resting time.Time  // until when
}

// Open returns a client for a redis, rediss or unix URL. It connects when first used,
// and again after any failure. Neither its errors nor its log hold the password.
func Open(address string, clock clockwork.Clock, log *slog.Logger) (*Client, error) {
	e, err := parse(address)
	if err != nil {
		return nil, err
	}

	c := &Client{Timeout: DefaultTimeout, endpoint: e, clock: clock, log: log.With("address", e.address)}
	c.pool = &redigo.Pool{
		DialContext: c.dial, TestOnBorrowContext: c.test, MaxIdle: connections, MaxActive: connections, Wait: true,
	}

	return c, nil
}

func (c *Client) dial(ctx context.Context) (redigo.Conn, error) {
	return redigo.DialContext(ctx, c.endpoint.network, c.endpoint.address, c.endpoint.options...)
}

// test tries a connection that Redis may have dropped while it lay idle. The command
// itself is never sent again: it would spend two tokens, or find its own mark.
func (c *Client) test(ctx context.Context, conn redigo.Conn, used time.Time) (err error) {
	c.mu.Lock()
	failed := c.failed
	c.mu.Unlock()
	if used.Before(failed) || time.Since(used) > time.Second {
		_, err = redigo.DoContext(conn, ctx, "PING")
	}
	return err
}

// Close ends the connections.
func (c *Client) Close() error { return c.pool.Close() }

// Ping reports whether Redis answers.
func (c *Client) Ping(ctx context.Context) error {
	_, err := c.command(ctx, "PING")
	return err
}

func (c *Client) command(ctx context.Context, name string, args ...any) (any, error) {
	return c.do(ctx, func(ctx context.Context, conn redigo.Conn) (any, error) {
		return redigo.DoContext(conn, ctx, name, args...)
	})
}

// do runs a command within Timeout. It outlives a caller who hangs up, so that an
// error always says something about Redis.
func (c *Client) do(ctx context.Context, command func(context.Context, redigo.Conn) (any, error)) (reply any, _ error) {
	c.mu.Lock()
	failure, resting := c.failure, time.Now().Before(c.resting)
	c.mu.Unlock()
	if failure != nil && resting {
		return nil, failure
	}

	deadline := time.Now().Add(c.Timeout)
	ctx, cancel := context.WithDeadline(context.WithoutCancel(ctx), deadline)
	defer cancel()

	conn, err := c.pool.GetContext(ctx)
	if err == nil {
		reply, err = command(ctx, conn)
		_ = conn.Close()
	}

	c.mu.Lock()
	defer c.mu.Unlock()

	if err == nil {
		if c.failure != nil {
			c.log.Info("Redis is back")
		}
		c.failure = nil
		return reply, nil
	}

	if c.failure == nil {
		c.log.Error("Redis is unavailable, so the gates refuse until it is back", "error", err)
	}

	c.failure = fmt.Errorf("asking Redis: %w", err)
	c.failed = time.Now()
	if !c.failed.Before(deadline) {
		c.resting = c.failed.Add(rest)
	}
	return reply, c.failure
}
