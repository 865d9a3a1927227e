// Package memory keeps the gates' state inside the process, in tables of bounded size.
package memory

import (
	"context"
	"strings"
	"sync"
	"time"

	"github.com/hashicorp/golang-lru/v2/simplelru"
	"github.com/jonboulle/clockwork"

	"github.com/skep-relay/skep/relay/base/admission"
)

// MaxBuckets is how many buckets of each type a Limiter keeps. Past it the one that was
// used longest ago is forgotten, which refills it; since each type has its own table, a
// flood of strangers never resets a member's quota.
const MaxBuckets = 50_000

// Limiter is an admission.Limiter. It stores each bucket as the time when it will be full.
type Limiter struct {
	clock clockwork.Clock

	mu     sync.Mutex
	tables map[admission.Type]*simplelru.LRU[bucketKey, time.Time]
}

type bucketKey struct{ community, subject string }

var _ admission.Limiter = (*Limiter)(nil)

// NewLimiter returns a limiter whose buckets are all full.
func NewLimiter(clock clockwork.Clock) *Limiter {
	return &Limiter{clock: clock, tables: map[admission.Type]*simplelru.LRU[bucketKey, time.Time]{}}
}

// Take implements admission.Limiter.
func (l *Limiter) Take(_ context.Context, bucket admission.Bucket) (time.Duration, error) {
	return l.try(bucket, true), nil
}

// Peek implements admission.Limiter.
func (l *Limiter) Peek(_ context.Context, bucket admission.Bucket) (time.Duration, error) {
	return l.try(bucket, false), nil
}

func (l *Limiter) try(bucket admission.Bucket, take bool) (wait time.Duration) {
	l.mu.Lock()
	defer l.mu.Unlock()

	table := l.tables[bucket.Type]
	if table == nil {
		table, _ = simplelru.NewLRU[bucketKey, time.Time](MaxBuckets, nil)
		l.tables[bucket.Type] = table
	}

	key := bucketKey{bucket.Community, bucket.Subject}
	now := l.clock.Now()
	full, _ := table.Get(key)
	owed := max(full.Sub(now), 0) + bucket.Rate.Interval()
	wait = max(owed-bucket.Rate.Depth(), 0)
	if wait == 0 && take {
		// The subject may be a slice of a large frame, which the table must not pin.
		table.Add(bucketKey{key.community, strings.Clone(key.subject)}, now.Add(owed))
	}
	return wait
}
