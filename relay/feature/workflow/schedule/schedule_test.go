package schedule_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/relay/feature/workflow/schedule"
)

func upcoming(t *testing.T, expression string, zone *time.Location, now time.Time, n int, layout string) string {
	t.Helper()
	s, err := schedule.ParseCron(expression, zone)
	require.NoError(t, err, expression)

	var times []string
	for _, next := range schedule.Upcoming(s, s.Next(now), n) {
		times = append(times, next.Format(layout))
	}
	return strings.Join(times, ", ")
}

// Noon UTC on a Thursday, seen from another zone.
var thursday = time.Date(2026, 1, 1, 14, 0, 0, 0, time.FixedZone("east", 2*3600))

func TestFiveFieldsMeanWhatTheyDoInCrontab(t *testing.T) {
	for expression, want := range map[string]string{
		"0 9 * * 1-5":        "Fri 2, Mon 5, Tue 6, Wed 7",
		"0 9 * * MON-Friday": "Fri 2, Mon 5, Tue 6, Wed 7",
		"0 9 * * 0":          "Sun 4, Sun 11, Sun 18, Sun 25",
		"0 9 * * 7":          "Sun 4, Sun 11, Sun 18, Sun 25",
		"0 9 * * sun-sun":    "Sun 4, Sun 11, Sun 18, Sun 25",
		"0 9 * * 5-7":        "Fri 2, Sat 3, Sun 4, Fri 9",
		"0 9 * * fri-sun":    "Fri 2, Sat 3, Sun 4, Fri 9",
		"0 9 * * */3":        "Sat 3, Sun 4, Wed 7, Sat 10",
		"0 9 13 * fri":       "Fri 2, Fri 9, Tue 13, Fri 16",  // either day field
		"0 9 */2 * fri":      "Fri 9, Fri 23, Fri 13, Fri 27", // both, as one starts with *
	} {
		require.Equal(t, want, upcoming(t, expression, time.UTC, thursday, 4, "Mon 2"), expression)
	}
}

func TestWhenTheClocksChange(t *testing.T) {
	for _, c := range []struct{ zone, expression, now, want string }{
		{"Europe/Berlin", "0 9 * * *", "2026-03-28T00:00:00Z", "28 09:00 +01, 29 09:00 +02, 30 09:00 +02"},
		{"Europe/Berlin", "30 2 * * *", "2026-03-28T00:00:00Z", "28 02:30 +01, 29 03:00 +02, 30 02:30 +02"},
		{"Europe/Berlin", "0 2,3 * * *", "2026-03-29T00:00:00Z", "29 03:00 +02, 30 02:00 +02, 30 03:00 +02"},
		{"Europe/Berlin", "30 * * * *", "2026-03-29T00:00:00Z", "29 01:30 +01, 29 03:30 +02, 29 04:30 +02"},
		{"Europe/Berlin", "30 2 * * *", "2026-10-24T00:00:00Z", "24 02:30 +02, 25 02:30 +02, 26 02:30 +01"},
		{"Europe/Berlin", "30 2 * * *", "2026-10-25T01:10:00Z", "26 02:30 +01, 27 02:30 +01, 28 02:30 +01"},
		{"Europe/Berlin", "30 * * * *", "2026-10-25T00:00:00Z", "25 02:30 +02, 25 02:30 +01, 25 03:30 +01"},
		{"Europe/Berlin", "0 9 * * *", "2040-12-30T00:00:00Z", "30 09:00 +01, 31 09:00 +01, 1 09:00 +01"},
		{"America/Santiago", "@daily", "2026-09-05T00:00:00Z", "5 00:00 -04, 6 01:00 -03, 7 00:00 -03"},
		{" america/new york ", "0 22 * * 5", "2026-01-01T00:00:00Z", "2 22:00 -05, 9 22:00 -05, 16 22:00 -05"},
	} {
		zone, err := schedule.ParseZone(c.zone)
		require.NoError(t, err)
		now, err := time.Parse(time.RFC3339, c.now)
		require.NoError(t, err)
		require.Equal(t, c.want, upcoming(t, c.expression, zone, now, 3, "2 15:04 -07"), c)
	}

	for _, name := range []string{
		"", "Local", "EST", "+01:00", "Europe/Nowhere", "./UTC", "Europe//Berlin", "right/UTC",
	} {
		_, err := schedule.ParseZone(name)
		require.ErrorContains(t, err, "a name like Europe/Berlin", name)
	}
}

func TestLongerFormsKeepBuzzMeaning(t *testing.T) {
	for expression, want := range map[string]string{
		"0 0 9 * * 1-5":         "Sun 2026-01-04 09:00:00, Mon 2026-01-05 09:00:00",
		"0 0 9 * * MON-Friday":  "Fri 2026-01-02 09:00:00, Mon 2026-01-05 09:00:00",
		"0 0 9 * * 7":           "Sat 2026-01-03 09:00:00, Sat 2026-01-10 09:00:00",
		"0 0 9 * * 2/2":         "Fri 2026-01-02 09:00:00, Mon 2026-01-05 09:00:00",
		"0 0 0 13 * fri":        "Fri 2026-02-13 00:00:00, Fri 2026-03-13 00:00:00",
		"0 0 0 29 February mon": "Mon 2044-02-29 00:00:00, Mon 2072-02-29 00:00:00",
		"10,40 * * * * *":       "Thu 2026-01-01 12:00:10, Thu 2026-01-01 12:01:10",
		"0 0 0 1 1 ? 2040":      "Sun 2040-01-01 00:00:00",
		"0 0 0 1 1 * 2020/10":   "Tue 2030-01-01 00:00:00, Sun 2040-01-01 00:00:00",
		" @weekly ":             "Sun 2026-01-04 00:00:00, Sun 2026-01-11 00:00:00",
		"0 0 30 2 *":            "",
		"0 0 0 * * * 2020-2021": "",
	} {
		require.Equal(t, want, upcoming(t, expression, time.UTC, thursday, 2, "Mon "+time.DateTime), expression)
	}
}

func TestFaultyCronSaysWhy(t *testing.T) {
	for expression, want := range map[string]string{
		"0 0 9 * * 0":      "1 (Sunday) to 7",
		"0 9 * * 8":        "0 (Sunday) to 7",
		"0 9 * * tz=utc":   "tz=utc",
		"0 9 * *":          "found 4",
		"@every 1s":        "found 2",
		"61 * * * *":       "above maximum",
		", * * * *":        "empty",
		"TZ=UTC 0 9 * * *": "tz=utc",
		"0 0 0 * * * 2101": "years run",
		"0 0 0 * * * soon": "not a year",
	} {
		_, err := schedule.ParseCron(expression, time.UTC)
		require.ErrorContains(t, err, want, expression)
	}
}

func TestParseDuration(t *testing.T) {
	for text, want := range map[string]time.Duration{
		//nolint:gocritic // the spaces are the test
		"90": 90 * time.Second, " 5 m ": 5 * time.Minute, "48h": 48 * time.Hour, "0s": 0,
	} {
		got, err := schedule.ParseDuration(text)
		require.NoError(t, err)
		require.Equal(t, want, got)
	}
	for _, text := range []string{"", "1d", "1h30m", "-1s", "1.5h", "1ms", "9999999999999h"} {
		_, err := schedule.ParseDuration(text)
		require.Error(t, err, text)
	}
}
