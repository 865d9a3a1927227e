package auth

import (
	"context"
	"net/http"
	"time"

	"github.com/skep-relay/skep/relay/protocol"
)

// ReplayTTL is how long a used token is remembered. Tolerance is inclusive and
// counted in whole seconds, so a token can be valid for almost a second more
// than twice it.
const ReplayTTL = 2*Tolerance + 2*time.Second

// Use is one use of a NIP-98 token.
type Use struct {
	Community string // its UUID
	Token     string // the event's id
	Key       string // that signed it
	SignedAt  int64  // its created_at
	// Trusted is set for a member within quota. A store with bounded room keeps a
	// share for these that no other use can fill.
	Trusted bool
}

// Name returns the use's name in a shared store, as Buzz spells it.
func (u Use) Name() string { return "buzz:" + u.Community + ":nip98:" + u.Token }

// ReplayStore remembers used tokens.
type ReplayStore interface {
	// Mark atomically records a use for ttl, and reports whether it is the token's
	// first. A store that is full or unreachable returns an error; it never forgets.
	Mark(ctx context.Context, use Use, ttl time.Duration) (first bool, err error)
}

// The refusals of the replay check.
var (
	ErrReplay = protocol.Refuse(http.StatusUnauthorized, "NIP-98: replay detected").Because(protocol.CauseReplay,
		"It sent a token that was already used. A client must sign each request anew.")
	// ErrSignedBeforeCrash is Mark's error for a token that a store can no longer vouch for.
	ErrSignedBeforeCrash = ErrReplay.Because(protocol.CauseReplay,
		"Its token is dated before the relay came back from a crash, so it may have been used. Its clock may be slow.")
	ErrReplayUnavailable = protocol.Refuse(http.StatusUnauthorized, "NIP-98: replay check unavailable")
)
