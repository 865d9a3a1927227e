package redis

import (
	"context"
	"time"

	"github.com/skep-relay/skep/relay/base/auth"
)

// The bounds of a mark's life, which are Buzz's.
const (
	minTTL = 2 * time.Minute
	maxTTL = time.Hour
)

// Replay is an auth.ReplayStore. Its room is Redis's memory, so it keeps no shares.
type Replay struct{ *Client }

var _ auth.ReplayStore = Replay{}

// Mark implements auth.ReplayStore, with ttl clamped to between two minutes and an hour.
func (r Replay) Mark(ctx context.Context, use auth.Use, ttl time.Duration) (first bool, err error) {
	set, err := r.command(ctx, "SET", use.Name(), 1, "NX", "PX", min(max(ttl, minTTL), maxTTL).Milliseconds())
	if err != nil {
		return false, err
	}
	return set != nil, nil
}
