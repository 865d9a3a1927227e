package schedule_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/relay/workflow/schedule"
)

func TestCronKeepsBuzzMeaning(t *testing.T) {
	// Noon UTC on a Thursday, seen from another zone.
	now := time.Date(2026, 1, 1, 14, 0, 0, 0, time.FixedZone("east", 2*3600))
	for expression, want := range map[string]string{
		"0 9 * * 1-5":           "Sun 2026-01-04 09:00:00, Mon 2026-01-05 09:00:00",
		"0 9 * * MON-Friday":    "Fri 2026-01-02 09:00:00, Mon 2026-01-05 09:00:00",
		"0 9 * * 7":             "Sat 2026-01-03 09:00:00, Sat 2026-01-10 09:00:00",
		"0 9 * * 2/2":           "Fri 2026-01-02 09:00:00, Mon 2026-01-05 09:00:00",
		"0 0 13 * fri":          "Fri 2026-02-13 00:00:00, Fri 2026-03-13 00:00:00",
		"0 0 29 February mon":   "Mon 2044-02-29 00:00:00, Mon 2072-02-29 00:00:00",
		"10,40 * * * * *":       "Thu 2026-01-01 12:00:10, Thu 2026-01-01 12:01:10",
		"0 0 0 1 1 ? 2040":      "Sun 2040-01-01 00:00:00",
		"0 0 0 1 1 * 2020/10":   "Tue 2030-01-01 00:00:00, Sun 2040-01-01 00:00:00",
		" @weekly ":             "Sun 2026-01-04 00:00:00, Sun 2026-01-11 00:00:00",
		"0 0 30 2 *":            "",
		"0 0 0 * * * 2020-2021": "",
	} {
		s, err := schedule.ParseCron(expression)
		require.NoError(t, err, expression)
		var got []string
		for _, next := range schedule.Upcoming(s, s.Next(now), 2) {
			got = append(got, next.Format("Mon "+time.DateTime))
		}
		require.Equal(t, want, strings.Join(got, ", "), expression)
	}
}

func TestFaultyCronSaysWhy(t *testing.T) {
	for expression, want := range map[string]string{
		"0 9 * * 0":        "1 (Sunday) to 7",
		"0 9 * *":          "found 4",
		"@every 1s":        "found 2",
		"61 * * * *":       "above maximum",
		", * * * *":        "empty",
		"TZ=UTC 0 9 * * *": "tz=utc",
		"0 0 0 * * * 2101": "years run",
		"0 0 0 * * * soon": "not a year",
	} {
		_, err := schedule.ParseCron(expression)
		require.ErrorContains(t, err, want, expression)
	}
}

func TestParseDuration(t *testing.T) {
	for text, want := range map[string]time.Duration{"90": 90 * time.Second, " 5 m ": 5 * time.Minute, "48h": 48 * time.Hour, "0s": 0} { //nolint:gocritic // the spaces are the test
		got, err := schedule.ParseDuration(text)
		require.NoError(t, err)
		require.Equal(t, want, got)
	}
	for _, text := range []string{"", "1d", "1h30m", "-1s", "1.5h", "1ms", "9999999999999h"} {
		_, err := schedule.ParseDuration(text)
		require.Error(t, err, text)
	}
}
