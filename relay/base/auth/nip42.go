package auth

import (
	"crypto/rand"
	"encoding/hex"
	"net/http"
	"time"

	"github.com/skep-relay/skep/relay/protocol"
)

// ErrVerification is the one text that a client gets for any fault in its AUTH.
var ErrVerification = protocol.Refuse(http.StatusUnauthorized, "auth-required: verification failed")

// NewChallenge returns a fresh NIP-42 challenge.
func NewChallenge() string {
	var random [32]byte
	rand.Read(random[:])
	return hex.EncodeToString(random[:])
}

// VerifyChallenge checks the NIP-42 answer to a challenge that was sent on a
// socket at relayURL. The loopback names count as one there, because Buzz
// Desktop signs for one and dials another.
func VerifyChallenge(e *protocol.Event, challenge, relayURL string, now time.Time) (Identity, error) {
	if e.Kind != protocol.KindSocketAuth {
		return Identity{}, ErrVerification.Because(protocol.CauseBadAuth,
			"Its AUTH event has kind %d, not %d.", e.Kind, protocol.KindSocketAuth)
	}
	if e.Verify() != nil {
		return Identity{}, ErrVerification.Because(protocol.CauseBadAuth, "Its AUTH event has a bad id or signature.")
	}

	refusal := ErrVerification.By(e.PubKey)
	if e.Tag("challenge") != challenge {
		return Identity{}, refusal.Because(protocol.CauseBadAuth, "It answered another challenge than this socket's.")
	}
	if signed := e.Tag("relay"); !sameURL(signed, relayURL, true) {
		return Identity{}, blameURL(refusal, signed, relayURL)
	}

	if seconds, tooFar := skew(e, now); tooFar {
		return Identity{}, refusal.ClockOff(seconds)
	}
	return Identify(e.PubKey, OwnerTag(e)), nil
}

// Answer returns what a client signs to answer a challenge.
func Answer(challenge, relayURL string, more ...protocol.Tag) protocol.Draft {
	tags := protocol.Tags{{"relay", relayURL}, {"challenge", challenge}}
	return protocol.Draft{Kind: protocol.KindSocketAuth, Tags: append(tags, more...)}
}
