package client

import (
	"context"
	"fmt"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/skep-relay/skep/relay/protocol"
)

const (
	// longestRetry is the longest wait between two tries of Retry.
	longestRetry = 10 * time.Second
	// maxBackoff is how long one request waits for rate limits, in all.
	maxBackoff = 2 * time.Minute
	// defaultBackoff is the wait after a rate limit that names none.
	defaultBackoff = 5 * time.Second
)

// Retry tries something until it succeeds, its error is not temporary, or ctx ends. Waiting is told
// of the first error.
func (c *Client) Retry(ctx context.Context, waiting func(error), try func() error) error {
	for wait := firstRetry; ; wait = min(2*wait, longestRetry) {
		err := try()
		if !isTemporary(err) {
			return err
		}
		if wait == firstRetry && ctx.Err() == nil {
			waiting(err)
		}

		if err := c.sleep(ctx, wait); err != nil {
			return err
		}
	}
}

// withBackoff makes a request again for as long as it meets rate limits that are worth the wait.
func (c *Client) withBackoff(ctx context.Context, request func() error) error {
	for waited := time.Duration(0); ; {
		err := request()
		wait := retryAfter(err)
		waited += wait
		if wait == 0 || waited > maxBackoff {
			return err
		}

		if c.sleep(ctx, wait) != nil {
			return fmt.Errorf("%w: %w", ctx.Err(), err)
		}
	}
}

// sleep fails only if ctx ends first.
func (c *Client) sleep(ctx context.Context, wait time.Duration) error {
	select {
	case <-c.clock.After(wait):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

var retryPattern = regexp.MustCompile(`retry in (\d{1,4})s`)

// retryAfter returns how long a rate limit asks the client to wait, or 0 for any other outcome.
func retryAfter(err error) time.Duration {
	refusal := protocol.AsRefusal(err)
	if refusal == nil {
		return 0
	}
	if refusal.Status != http.StatusTooManyRequests && !strings.HasPrefix(refusal.Text, "rate-limited:") {
		return 0
	}

	if found := retryPattern.FindStringSubmatch(refusal.Text); found != nil {
		seconds, _ := strconv.Atoi(found[1]) // the pattern has checked it
		return time.Duration(max(seconds, 1)) * time.Second
	}
	return defaultBackoff
}
