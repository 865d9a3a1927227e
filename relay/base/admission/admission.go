// Package admission says how much a caller may do and hold. A rate is a token bucket,
// which a Limiter keeps; what members hold at once is counted by a Pool.
package admission

import (
	"context"
	"math"
	"net/http"
	"time"

	"github.com/skep-relay/skep/relay/base/settings"
	"github.com/skep-relay/skep/relay/protocol"
)

// Type is what a bucket counts. Its value ends the bucket's name.
type Type string

// The types of limit.
const (
	Msg   Type = "msg"   // stored events, by key
	API   Type = "api"   // calls to the HTTP bridge, by key
	WS    Type = "ws"    // subscriptions, counts and ephemeral events, by key
	Conn  Type = "conn"  // new sockets and failed claims, by address
	Claim Type = "claim" // invite claims, by key
)

// Rate is a bucket of Burst tokens that refills evenly over Per.
type Rate struct {
	Burst int
	Per   time.Duration
}

// Interval returns the time in which one token comes back. It is at least a
// microsecond, so a huge Burst saturates at a million tokens a second.
func (r Rate) Interval() time.Duration {
	return max(r.Per/time.Duration(max(r.Burst, 1)), time.Microsecond)
}

// Depth returns the time that an empty bucket takes to fill: Per, less rounding.
func (r Rate) Depth() time.Duration {
	tokens := min(int64(r.Burst), int64(r.Per/r.Interval()))
	return time.Duration(tokens) * r.Interval()
}

// AgentsTogether is how many times one agent's rate a member's agents have between them.
// A member can make any number of agents, so a rate for each alone would bound nothing.
const AgentsTogether = 10

// ClaimRate is the limit on one key's invite claims.
var ClaimRate = Rate{Burst: 10, Per: time.Minute}

// Bucket identifies one caller's tokens of one type.
type Bucket struct {
	Type      Type
	Community string // its UUID; "" for a limit that spans communities
	Subject   string // a key, an address or a webhook's id
	Rate      Rate
}

// Name returns the bucket's name in a shared store, as Buzz spells it.
func (b Bucket) Name() string {
	if b.Community == "" {
		return "buzz:ratelimit:ip:" + b.Subject + ":" + string(b.Type)
	}
	return "buzz:" + b.Community + ":ratelimit:" + b.Subject + ":" + string(b.Type)
}

// ForAgentsOf returns the bucket that all of a member's agents spend besides their own.
func (b Bucket) ForAgentsOf(member string) Bucket {
	b.Subject = "agents:" + member
	b.Rate.Burst = min(b.Rate.Burst, math.MaxInt/AgentsTogether) * AgentsTogether
	return b
}

// Limiter keeps buckets. Each method returns 0 if the bucket has a token, and
// otherwise the wait until it will. An error means that nothing is known, and
// the caller must refuse.
type Limiter interface {
	// Take removes a token, atomically, if there is one.
	Take(ctx context.Context, bucket Bucket) (wait time.Duration, err error)
	// Peek removes nothing.
	Peek(ctx context.Context, bucket Bucket) (wait time.Duration, err error)
}

// Rate returns the operator's rate for Msg, API, WS or Conn, for a person or an agent.
func (t Type) Rate(s *settings.Values, agent bool) Rate {
	const wsBurstSeconds = 5
	switch {
	case t == WS:
		perSecond := min(settings.WSEventsPerSec.Get(s), math.MaxInt/wsBurstSeconds)
		return Rate{perSecond * wsBurstSeconds, wsBurstSeconds * time.Second}
	case t == API:
		return Rate{settings.APICallsPerMin.Get(s), time.Minute}
	case t == Conn:
		return Rate{settings.ConnectionsPerMin.Get(s), time.Minute}
	case agent:
		return Rate{settings.AgentMessagesPerMin.Get(s), time.Minute}
	default:
		return Rate{settings.MessagesPerMin.Get(s), time.Minute}
	}
}

// ErrUnavailable refuses a caller whose quota cannot be checked.
var ErrUnavailable = protocol.Refuse(http.StatusServiceUnavailable, "rate-limited: shared admission unavailable")

// Exceeded refuses a caller whose bucket is empty. Buzz's clients parse the wait
// out of the text.
func Exceeded(bucket Bucket, wait time.Duration) *protocol.Refusal {
	seconds := int64((wait + time.Second - 1) / time.Second)
	refusal := protocol.Refuse(http.StatusTooManyRequests, "rate-limited: quota exceeded; retry in %ds", seconds)
	refusal.RetryAfter = time.Duration(seconds) * time.Second
	return refusal.About(string(bucket.Type)).Because(protocol.CauseQuota,
		"It went over the %s limit of %d in %.0f seconds.", bucket.Type, bucket.Rate.Burst, bucket.Rate.Per.Seconds())
}
