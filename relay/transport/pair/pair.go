// Package pair is the meeting point for NIP-AB device pairing.
//
// Two devices, each with a throwaway key, pass a few encrypted events through
// it. It asks for no membership, so it shares nothing with the relay: it has no
// store, and an event goes to the one socket that waits for it or nowhere.
package pair

import (
	"encoding/base64"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/skep-relay/skep/relay/protocol"
)

// A pairing takes three events each way, so these leave no room to use it as a relay.
const (
	maxFrameBytes = 4096
	maxFrames     = 32 // from one socket
	maxSent       = 6  // events from one socket
	maxReceived   = 12 // events to one socket
	lifetime      = 120 * time.Second
	freshness     = 120 * time.Second
	writeTimeout  = 5 * time.Second
)

// awaited returns the key whose events a subscription asks for.
func awaited(filters []protocol.Filter) (string, error) {
	if len(filters) != 1 {
		return "", errors.New("multiple filters not supported")
	}

	filter := filters[0]
	if filter.Kinds != nil && !slices.Equal(filter.Kinds, []int{protocol.KindPairing}) {
		return "", fmt.Errorf("kinds must be [%d]", protocol.KindPairing)
	}

	keys := filter.Tags["p"]
	if len(keys) != 1 || !protocol.IsID(keys[0]) {
		return "", errors.New("#p must have exactly one value")
	}
	if filter.IDs != nil || filter.Authors != nil || len(filter.Tags) > 1 {
		return "", errors.New("unsupported filter field")
	}
	return keys[0], nil
}

// addressee checks an event and returns the key that it is for.
func addressee(event *protocol.Event, now time.Time) (string, error) {
	key := event.Tag("p")
	switch {
	case event.Kind != protocol.KindPairing:
		return "", fmt.Errorf("kind must be %d", protocol.KindPairing)
	case now.Sub(event.CreatedAt.Time()).Abs() > freshness:
		return "", errors.New("created_at outside freshness window")
	case len(event.Tags) != 1 || len(event.Tags[0]) != 2 || !protocol.IsID(key):
		return "", errors.New("event must have exactly one p tag")
	case !looksLikeNIP44(event.Content):
		return "", errors.New("content is not NIP-44 v2")
	}

	return key, event.Verify()
}

func looksLikeNIP44(content string) bool {
	const shortest, version = 99, 2
	payload, err := base64.StdEncoding.DecodeString(content)
	if err != nil {
		return false
	}
	return len(payload) >= shortest && payload[0] == version
}
