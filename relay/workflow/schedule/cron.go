package schedule

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/robfig/cron/v3"
)

const firstYear, lastYear = 1970, 2100

var (
	parser    = cron.NewParser(cron.Second | cron.Minute | cron.Hour | cron.Dom | cron.Month | cron.Dow)
	shorthand = map[string]string{
		"@yearly": "0 0 1 1 *", "@monthly": "0 0 1 * *", "@weekly": "0 0 * * sun",
		"@daily": "0 0 * * *", "@hourly": "0 * * * *",
	}
	longName   = regexp.MustCompile(`([a-z]{3})[a-z]+`)
	stepOrDay  = regexp.MustCompile(`/?\d+`)
	yearsRange = regexp.MustCompile(`^(?:\*|(\d{4})(?:-(\d{4}))?)(?:/([1-9]\d{0,3}))?$`)
)

type cronSchedule struct {
	spec  *cron.SpecSchedule
	years map[int]bool
}

// ParseCron reads five fields, six that start with seconds, seven that end
// with years, or a shorthand such as @hourly.
func ParseCron(expression string) (Schedule, error) {
	expression = strings.ToLower(strings.TrimSpace(expression))
	fields := strings.Fields(cmp.Or(shorthand[expression], expression))
	if len(fields) == 5 {
		fields = append([]string{"0"}, fields...)
	}
	if len(fields) == 6 {
		fields = append(fields, "*")
	}
	if len(fields) != 7 {
		return nil, fmt.Errorf("expected 5, 6 or 7 fields, found %d", len(fields))
	}
	years, err := parseYears(fields[6])
	if err != nil {
		return nil, err
	}
	if fields[5], err = weekdaysFromZero(fields[5]); err != nil {
		return nil, err
	}
	parsed, err := parser.Parse(longName.ReplaceAllString(strings.Join(fields[:6], " "), "$1"))
	if err != nil {
		return nil, err
	}
	spec := parsed.(*cron.SpecSchedule)
	if spec.Second == 0 || spec.Minute == 0 || spec.Hour == 0 || spec.Dom == 0 || spec.Month == 0 || spec.Dow == 0 {
		return nil, errors.New("a field is empty")
	}
	spec.Location = time.UTC
	spec.Second &= -spec.Second // only the first second of a minute
	spec.Dom |= 1 << 63         // the library's mark for "*", which makes it require both day fields
	return cronSchedule{spec, years}, nil
}

func (c cronSchedule) Next(t time.Time) time.Time {
	t = t.UTC()
	// The library knows no years, and gives up after five of them.
	for year := t.Year(); year <= lastYear; year++ {
		if c.years[year] {
			if next := c.spec.Next(t); next.Year() == year {
				return next
			}
		}
		t = time.Date(year, time.December, 31, 23, 59, 59, 0, time.UTC)
	}
	return time.Time{}
}

// weekdaysFromZero renumbers the days in field for the library, whose Sunday is 0.
func weekdaysFromZero(field string) (renumbered string, err error) {
	renumbered = stepOrDay.ReplaceAllStringFunc(field, func(number string) string {
		if number[0] == '/' {
			return number
		}
		day, _ := strconv.Atoi(number) // an overflow is out of range too
		if day < 1 || day > 7 {
			err = fmt.Errorf("weekdays run from 1 (Sunday) to 7 (Saturday), found %s; names such as MON-FRI work too", number)
		}
		return strconv.Itoa(day - 1)
	})
	return renumbered, err
}

func parseYears(field string) (map[int]bool, error) {
	years := map[int]bool{}
	for part := range strings.SplitSeq(field, ",") {
		match := yearsRange.FindStringSubmatch(part)
		if match == nil {
			return nil, fmt.Errorf("%q is not a year or a range of years", part)
		}
		number := func(group, fallback int) int {
			n, _ := strconv.Atoi(match[group]) // digits or nothing
			return cmp.Or(n, fallback)
		}
		from, to := number(1, firstYear), number(2, lastYear)
		if part == match[1] {
			to = from
		}
		if from < firstYear || from > to || to > lastYear {
			return nil, fmt.Errorf("years run from %d to %d, found %s", firstYear, lastYear, part)
		}
		for year := from; year <= to; year += number(3, 1) {
			years[year] = true
		}
	}
	return years, nil
}
