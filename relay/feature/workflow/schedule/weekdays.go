package schedule

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/robfig/cron/v3"
)

var (
	stepOrDay  = regexp.MustCompile(`/?\d+`)
	upToSunday = regexp.MustCompile(`([1-6])-0\b`)
	dayNumbers = strings.NewReplacer("sun", "0", "mon", "1", "tue", "2", "wed", "3", "thu", "4", "fri", "5", "sat", "6")
)

// crontabWeekdays reads a field in which both 0 and 7 are Sunday, and returns a bit for each day.
func crontabWeekdays(field string) (uint64, error) {
	field = upToSunday.ReplaceAllString(dayNumbers.Replace(field), "$1-7")
	if day, found := dayOutside(field, 0, 7); found {
		return 0, fmt.Errorf("weekdays run from 0 (Sunday) to 7 (Sunday again), found %s", day)
	}

	// The library's weekdays end at 6, so it is asked to read them as hours.
	parsed, err := cron.NewParser(cron.Hour).Parse(field)
	if err != nil {
		return 0, err
	}

	const week = 1<<7 - 1
	hours := parsed.(*cron.SpecSchedule).Hour
	if hours == 0 {
		return 0, errEmptyField
	}
	return hours&week | hours>>7&1, nil
}

// buzzWeekdays renumbers a field in which Sunday is 1 for the library, whose Sunday is 0.
func buzzWeekdays(field string) (string, error) {
	if day, found := dayOutside(field, 1, 7); found {
		return "", fmt.Errorf("with 6 or 7 fields, weekdays run from 1 (Sunday) to 7 (Saturday), found %s; "+
			"names such as MON-FRI work too", day)
	}

	return stepOrDay.ReplaceAllStringFunc(field, func(number string) string {
		if number[0] == '/' {
			return number
		}
		day, _ := strconv.Atoi(number) // checked above
		return strconv.Itoa(day - 1)
	}), nil
}

func dayOutside(field string, first, last int) (string, bool) {
	for _, number := range stepOrDay.FindAllString(field, -1) {
		day, _ := strconv.Atoi(number) // an overflow is out of range too
		if number[0] != '/' && (day < first || day > last) {
			return number, true
		}
	}
	return "", false
}
