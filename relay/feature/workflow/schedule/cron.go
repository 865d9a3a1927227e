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

// star is the library's mark for "*". On either day field, it makes a day have to match both.
const star = 1 << 63

var (
	parser    = cron.NewParser(cron.Second | cron.Minute | cron.Hour | cron.Dom | cron.Month | cron.Dow)
	shorthand = map[string]string{
		"@yearly": "0 0 1 1 *", "@annually": "0 0 1 1 *", "@monthly": "0 0 1 * *", "@weekly": "0 0 * * sun",
		"@daily": "0 0 * * *", "@midnight": "0 0 * * *", "@hourly": "0 * * * *",
	}
	longName   = regexp.MustCompile(`([a-z]{3})[a-z]+`)
	yearsRange = regexp.MustCompile(`^(?:\*|(\d{4})(?:-(\d{4}))?)(?:/([1-9]\d{0,3}))?$`)
)

// Cron is a schedule by the calendar and the clock of one time zone. It fires at most once a minute.
type Cron struct {
	spec  *cron.SpecSchedule // in UTC, which stands for a clock that is never changed
	years map[int]bool
	zone  *time.Location
	// timesOfDay is set if neither minute nor hour starts with "*".
	timesOfDay bool
}

// ParseCron reads five fields or a shorthand such as @hourly as crontab does. It reads
// six that start with seconds, and seven that end with years, as Buzz does.
func ParseCron(expression string, zone *time.Location) (*Cron, error) {
	fields := split(expression)
	if len(fields) != 5 {
		return parseLong(fields, zone)
	}

	weekdays, err := crontabWeekdays(fields[4])
	if err != nil {
		return nil, err
	}

	c, err := parseLong([]string{"0", fields[0], fields[1], fields[2], fields[3], "*"}, zone)
	if err != nil {
		return nil, err
	}

	c.spec.Dow = weekdays
	if !isWild(fields[2]) && !isWild(fields[4]) {
		c.spec.Dom &^= star
	}
	return c, nil
}

// AsBuzzReads returns the expression that means here what this one means on Buzz, which
// reads five fields like the longer forms.
func AsBuzzReads(expression string) string {
	fields := strings.Fields(expression)
	if len(fields) != 5 {
		return expression
	}
	return "0 " + strings.Join(fields, " ")
}

// SameDays reports whether c and other pick the same days of a month.
func (c *Cron) SameDays(other *Cron) bool {
	for day := 1; day <= 31; day++ {
		for weekday := range 7 {
			if c.picks(day, weekday) != other.picks(day, weekday) {
				return false
			}
		}
	}
	return true
}

func (c *Cron) picks(day, weekday int) bool {
	byDay := c.spec.Dom&(1<<day) != 0
	byWeekday := c.spec.Dow&(1<<weekday) != 0
	if c.spec.Dom&star != 0 {
		return byDay && byWeekday
	}
	return byDay || byWeekday
}

func split(expression string) []string {
	expression = strings.ToLower(strings.TrimSpace(expression))
	expression = cmp.Or(shorthand[expression], expression)
	return strings.Fields(longName.ReplaceAllString(expression, "$1"))
}

func isWild(field string) bool { return field[0] == '*' || field[0] == '?' }

func parseLong(fields []string, zone *time.Location) (*Cron, error) {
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

	fields[5], err = buzzWeekdays(fields[5])
	if err != nil {
		return nil, err
	}

	parsed, err := parser.Parse(strings.Join(fields[:6], " "))
	if err != nil {
		return nil, err
	}

	spec := parsed.(*cron.SpecSchedule)
	if spec.Second == 0 || spec.Minute == 0 || spec.Hour == 0 || spec.Dom == 0 || spec.Month == 0 || spec.Dow == 0 {
		return nil, errEmptyField
	}

	spec.Location = time.UTC
	spec.Second &= -spec.Second // only the first second of a minute
	spec.Dom |= star
	return &Cron{spec: spec, years: years, zone: zone, timesOfDay: !isWild(fields[1]) && !isWild(fields[2])}, nil
}

var errEmptyField = errors.New("a field is empty")

// nextReading returns the first reading of the clock after t that matches, or the zero time.
func (c *Cron) nextReading(t time.Time) time.Time {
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
