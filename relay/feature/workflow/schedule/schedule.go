// Package schedule reads durations, cron expressions and time zones, and says when a
// schedule fires.
package schedule

import (
	"fmt"
	"strconv"
	"strings"
	"time"
)

// Schedule says when a workflow fires.
type Schedule interface {
	// Next returns the first time after t, or the zero time if there is none.
	Next(t time.Time) time.Time
}

// Every is a schedule that fires at a fixed interval.
type Every time.Duration

// Next implements Schedule. It counts from the whole second, so that the
// moment it takes to fire does not add up.
func (e Every) Next(t time.Time) time.Time {
	return t.UTC().Truncate(time.Second).Add(time.Duration(e))
}

// Upcoming lists up to n times of s, starting with first.
func Upcoming(s Schedule, first time.Time, n int) []time.Time {
	var times []time.Time
	for t := first; len(times) < n && !t.IsZero(); t = s.Next(t) {
		times = append(times, t)
	}
	return times
}

// ParseDuration reads a whole number followed by h, m, s or, for seconds, nothing.
func ParseDuration(text string) (time.Duration, error) {
	const longest = 100 * 365 * 24 * time.Hour // well within time.Duration
	number, unit := strings.TrimSpace(text), time.Second
	for suffix, length := range map[string]time.Duration{"h": time.Hour, "m": time.Minute, "s": time.Second} {
		if before, ok := strings.CutSuffix(strings.TrimSpace(text), suffix); ok {
			number, unit = strings.TrimSpace(before), length
		}
	}

	const invalid = "'%s': expected a duration like '30m', '1h', or '60s'"
	n, err := strconv.ParseInt(number, 10, 64)
	if err != nil {
		return 0, fmt.Errorf(invalid, text)
	}
	if n < 0 || n > int64(longest/unit) {
		return 0, fmt.Errorf(invalid, text)
	}
	return time.Duration(n) * unit, nil
}
