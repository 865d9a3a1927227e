package settings_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/relay/base/settings"
)

func TestChoosingLeavesTheEarlierValuesAsTheyWere(t *testing.T) {
	defaults := new(settings.Values)
	open := defaults.Choose(settings.Open.To(true))
	tight := open.Choose(settings.MessagesPerMin.To(1))

	require.False(t, settings.Open.Get(defaults))
	require.Equal(t, 60, settings.MessagesPerMin.Get(open))
	require.True(t, settings.Open.Get(tight))
	require.Equal(t, 1, settings.MessagesPerMin.Get(tight))
}

func TestReadingAllocatesNothing(t *testing.T) {
	values := new(settings.Values).Choose(settings.CORSOrigins.To([]string{"*"}))
	require.Zero(t, testing.AllocsPerRun(10, func() {
		settings.CORSOrigins.Get(values)
		settings.MaxConnections.Get(values)
	}))
}
