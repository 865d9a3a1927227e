package sqlstore

import (
	"maps"
	"math"
	"math/bits"
	"slices"
	"strings"

	"github.com/skep-relay/skep/relay/base/history"
)

// where is conditions on events e, each starting with AND, and their arguments.
// Callers' values only ever become arguments.
type where struct {
	text string
	args []any
}

func (w *where) and(condition string, args ...any) {
	w.text += " AND " + condition
	w.args = append(w.args, args...)
}

// in adds a condition whose one %s stands for a list.
func (w *where) in(condition string, values []any) {
	if len(values) == 0 {
		w.and("FALSE")
		return
	}
	values = padded(values)
	w.and(strings.Replace(condition, "%s", "?"+strings.Repeat(", ?", len(values)-1), 1), values...)
}

// padded repeats a list's first value up to a power of two, so that a few prepared statements
// serve every length.
func padded(values []any) []any {
	size := 1 << bits.Len(uint(len(values)-1))
	return slices.Concat(values, slices.Repeat(values[:1], size-len(values)))
}

func arguments[T, A any](values []T, convert func(T) A) []any {
	args := make([]any, len(values))
	for i, value := range values {
		args[i] = convert(value)
	}
	return args
}

func kindArguments(kinds []int) []any {
	return arguments(kinds, func(kind int) int64 { return int64(kind) })
}

func tagArguments(letter string, values []string) []any {
	return arguments(values, func(value string) []byte { return tagKey(letter, value) })
}

// hasTag is a scalar subquery, not EXISTS, so that no planner turns it into a join and
// starts from there.
const hasTag = `(SELECT 1 FROM event_tags t WHERE t.community = :community AND t.tag IN (%s)
	AND t.kind = e.kind AND t.created_at = e.created_at AND t.id = e.id LIMIT 1) = 1`

const notDeleted = " AND NOT e.deleted"

// conditions returns all that a query asks for, except its times and its cursor, and
// except access to channels if that has been checked for each.
func conditions(q history.Query, r reader, channelChecked bool) where {
	w, f := where{text: notDeleted}, q.Filter
	if f.IDs != nil {
		w.in(`e.id IN (%s)`, arguments(f.IDs, unhex))
	}
	if f.Authors != nil {
		w.in(`e.pubkey IN (%s)`, arguments(f.Authors, unhex))
	}
	if f.Kinds != nil {
		w.in(`e.kind IN (%s)`, kindArguments(f.Kinds))
	}

	for _, letter := range slices.Sorted(maps.Keys(f.Tags)) {
		if f.Tags[letter] != nil {
			w.in(hasTag, tagArguments(letter, f.Tags[letter]))
		}
	}

	if q.Timeline {
		w.and(`(e.depth = 0 OR e.broadcast)`)
	}
	if q.Root != "" {
		w.and(`e.root = ? AND e.depth <= ?`, q.Root, min(q.MaxDepth, math.MaxInt32))
	}
	if r.key != "" {
		w.visibleTo(r, q.Now, channelChecked)
	}
	return w
}

// The index of tags notes what in visibleTo could hide each event, so that most need not
// be looked up to be found visible.
const (
	guardNone int64 = iota
	guardChannel
	guardAudience // or expiry, or the channels that it cites
)

func guardOf(e *history.Entry) int64 {
	switch {
	case e.Audience != 0 || e.Expiry() != 0 || e.Cited != nil:
		return guardAudience
	case e.Channel != "":
		return guardChannel
	default:
		return guardNone
	}
}

// highestOpenGuard returns the guard up to which an event is sure to meet conditions, or
// -1 if none is: the query asks for more than that it be visible, or its reader is a guest.
func highestOpenGuard(q history.Query, r reader, channelChecked bool) int64 {
	switch {
	case conditions(q, reader{}, channelChecked).text != notDeleted:
		return -1
	case channelChecked:
		return guardChannel
	case len(r.guests) > 0:
		return -1
	default:
		return guardNone
	}
}

// span returns the times that a query covers, inclusive.
func span(q history.Query) (since, until int64) {
	since, until = q.Filter.Since, math.MaxInt64
	if q.Filter.Until != nil {
		until = *q.Filter.Until
	}
	if q.After != nil && q.Ascending {
		since = max(since, q.After.Time)
	} else if q.After != nil {
		until = min(until, q.After.Time)
	}

	return since, until
}
