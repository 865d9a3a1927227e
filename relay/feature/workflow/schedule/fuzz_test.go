package schedule_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/relay/feature/workflow/schedule"
)

// A schedule only moves forward, by a minute or more, even as the clocks go back.
func FuzzParseCron(f *testing.F) {
	zone, err := schedule.ParseZone("Europe/Berlin")
	require.NoError(f, err)
	f.Add("*/15 2 * * sunday,6-7")
	f.Add("@hourly")
	f.Add("* * * * * * 2026-2030/2")
	f.Add("0 0 30 feb ?")
	f.Add("TZ=UTC , * * *")

	f.Fuzz(func(t *testing.T, expression string) {
		cron, err := schedule.ParseCron(expression, zone)
		if err != nil {
			return
		}

		start := time.Date(2026, time.October, 25, 0, 57, 0, 0, time.UTC)
		times := schedule.Upcoming(cron, cron.Next(start), 5)
		for i, at := range times {
			require.True(t, at.After(start))
			if i > 0 {
				require.GreaterOrEqual(t, at.Sub(times[i-1]), time.Minute)
			}
		}
	})
}

// No duration overflows, and each means the same in seconds.
func FuzzParseDuration(f *testing.F) {
	f.Add(" 30 m ")
	f.Add("60")
	f.Add("9223372036854775807h")

	f.Fuzz(func(t *testing.T, text string) {
		duration, err := schedule.ParseDuration(text)
		if err != nil {
			return
		}

		again, err := schedule.ParseDuration(fmt.Sprintf("%ds", duration/time.Second))
		require.NoError(t, err)
		require.Equal(t, duration, again)
	})
}
