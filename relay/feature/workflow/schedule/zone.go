package schedule

import (
	"fmt"
	"regexp"
	"strings"
	"time"
	_ "time/tzdata" // Windows and small containers have no zones of their own
)

var (
	wordStart = regexp.MustCompile(`(?:^|[/_-])[a-z]`)
	// zoneName leaves out the other paths that one system's folder of zones would open.
	zoneName = regexp.MustCompile(`^[A-Z]\w+(?:/[\w+-]+){1,2}$`)
)

// ParseZone reads UTC or a name such as Europe/Berlin. An abbreviation is refused: EST
// would be an hour off all summer.
func ParseZone(name string) (*time.Location, error) {
	name = strings.ReplaceAll(strings.TrimSpace(name), " ", "_")
	if strings.EqualFold(name, "UTC") {
		return time.UTC, nil
	}

	capitalized := wordStart.ReplaceAllStringFunc(strings.ToLower(name), strings.ToUpper)
	for _, spelling := range []string{capitalized, name} {
		if !zoneName.MatchString(spelling) {
			continue
		}
		if zone, err := time.LoadLocation(spelling); err == nil {
			return zone, nil
		}
	}

	return nil, fmt.Errorf("'%s': expected UTC or a name like Europe/Berlin or America/New_York", name)
}

// Next implements Schedule. When the clocks change it does as crontab does: a time of day
// that is skipped fires at the change, and one that is repeated fires the first time. A
// schedule with "*" for its minute or hour just follows the clock.
func (c *Cron) Next(t time.Time) time.Time {
	from := t.In(c.zone).Truncate(time.Second).Add(time.Second)

	// Each turn searches one stretch of time in which the clocks do not change.
	for {
		start, end := from.ZoneBounds()
		if !end.IsZero() && !end.After(from) { // Go ends a far leap year's last stretch a day early
			end = from.Add(24 * time.Hour)
		}

		passed := reading(from).Add(-time.Second)
		if c.timesOfDay && !start.IsZero() {
			beforeChange := reading(start.Add(-time.Second))
			if from.Equal(start) || beforeChange.After(passed) {
				passed = beforeChange
			}
		}

		match := c.nextReading(passed)
		if match.IsZero() {
			return match
		}

		next := from.Add(max(match.Sub(reading(from)), 0))
		if end.IsZero() || next.Before(end) {
			return next
		}

		from = end
	}
}

// reading returns what the clocks of t's zone show at t, as a time in UTC.
func reading(t time.Time) time.Time {
	_, offset := t.Zone()
	return t.UTC().Add(time.Duration(offset) * time.Second)
}
