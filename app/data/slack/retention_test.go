package slack_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/app/control/api"
	"github.com/skep-relay/skep/relay/feature/erasure"
)

func TestThePreviewCountsWhatRetentionWillDelete(t *testing.T) {
	s, ctx := start(t), t.Context()
	keep := func(channel string, days int) int {
		require.NoError(t, api.SetRetention.Do(ctx, s, api.RetentionChange{Channel: channel, Days: &days}))
		preview, err := s.ImportSlack(ctx, fixture, true)
		require.NoError(t, err)
		return preview.Expired
	}

	require.Zero(t, keep("", erasure.MaxDays))
	require.Equal(t, whole.Messages, keep("", 30))

	// Slack's general goes into the one that is here, and so is kept as that is.
	outsideGeneral := len(adaAndBobs) - len(public) + len(inCafe)
	require.Equal(t, outsideGeneral, keep("general", 0))
	require.Equal(t, outsideGeneral, s.take(readFixture(t)).Expired)
}
