package redis

import (
	"context"
	"time"

	redigo "github.com/gomodule/redigo/redis"

	"github.com/skep-relay/skep/relay/base/admission"
)

// Limiter is an admission.Limiter. It stores each bucket as the time when it will be full.
type Limiter struct{ *Client }

var _ admission.Limiter = Limiter{}

// Take implements admission.Limiter.
func (l Limiter) Take(ctx context.Context, bucket admission.Bucket) (time.Duration, error) {
	return l.try(ctx, bucket, true)
}

// Peek implements admission.Limiter.
func (l Limiter) Peek(ctx context.Context, bucket admission.Bucket) (time.Duration, error) {
	return l.try(ctx, bucket, false)
}

// tryScript counts in microseconds, which Lua's numbers hold exactly. A bucket is never
// emptier than empty, even if the clock was set back.
var tryScript = redigo.NewScript(1, `
local now, interval, depth = tonumber(ARGV[1]), tonumber(ARGV[2]), tonumber(ARGV[3])
local full = tonumber(redis.call('GET', KEYS[1])) or now
local owed = math.min(math.max(full - now, 0), depth) + interval
if owed > depth then
	return owed - depth
end
if ARGV[4] == '1' then
	redis.call('SET', KEYS[1], string.format('%.0f', now + owed), 'PX', math.ceil(depth / 1000))
end
return 0`)

func (l Limiter) try(ctx context.Context, bucket admission.Bucket, take bool) (time.Duration, error) {
	wait, err := redigo.Int64(l.do(ctx, func(ctx context.Context, conn redigo.Conn) (any, error) {
		return tryScript.DoContext(ctx, conn, bucket.Name(),
			l.clock.Now().UnixMicro(), bucket.Rate.Interval().Microseconds(), bucket.Rate.Depth().Microseconds(), take)
	}))
	return time.Duration(wait) * time.Microsecond, err
}
