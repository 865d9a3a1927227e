package ingest

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/relay/feature/erasure"
	"github.com/skep-relay/skep/relay/protocol"
)

// lastingKinds are those of a channel's content that its retention leaves alone.
var lastingKinds = []int{
	protocol.KindScheduledMessage, protocol.KindMessageReminder, protocol.KindCanvas,
	protocol.KindHuddleStarted, protocol.KindHuddleJoined, protocol.KindHuddleLeft, protocol.KindHuddleEnded,
	protocol.KindHuddleGuidelines,
}

func TestEachKindOfAChannelsContentExpiresOrLasts(t *testing.T) {
	for _, row := range messageKinds() {
		for _, kind := range row.Kinds {
			expires, lasts := slices.Contains(erasure.ExpiringKinds, kind), slices.Contains(lastingKinds, kind)
			require.NotEqual(t, expires, lasts, "list kind %d in erasure.ExpiringKinds, or in lastingKinds", kind)
		}
	}
}
