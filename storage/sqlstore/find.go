package sqlstore

import (
	"cmp"
	"math"
	"slices"

	"github.com/skep-relay/skep/relay/base/history"
)

const (
	// fewKinds is how many kinds are tried blindly. For more, it is cheaper to ask which there are.
	fewKinds = 3

	// The sum keeps SQLite from planning the statement anew for each limit.
	limitRows = ` LIMIT ? + 0`

	// The two orders that an index gives without sorting.
	indexForward  = ` ORDER BY @.created_at, @.id DESC`
	indexBackward = ` ORDER BY @.created_at DESC, @.id`
)

func hitRow(h *history.Hit) []any { return []any{&h.Seq, hexed{&h.ID}, &h.Time} }

// find reads one range of an index for each value and kind, each already in order and
// cut at the limit, and merges them. So its cost follows the limit, not the history.
func (s events) find(q history.Query) ([]history.Hit, error) {
	src, err := s.chooseSource(&q)
	if err != nil {
		return nil, err
	}

	if q.AcceptedOrder && q.After != nil && q.AfterSeq == 0 {
		q.AfterSeq, err = one(s.handle, column[int64], `SELECT seq`+eventByID, unhex(q.After.ID))
		if err != nil {
			return nil, err
		}
	}

	statement, args := rangeQuery(src, q)
	m := newMerge(q)
	for _, value := range src.values {
		kinds, err := s.kindsUnder(src, value, q.Filter.Kinds)
		if err != nil {
			return nil, err
		}

		for _, kind := range kinds {
			hits, err := m.readRange(func(order string, since, until int64) ([]history.Hit, error) {
				return all(s.handle, hitRow, statement+src.sql(order)+limitRows,
					slices.Concat(src.args(value), kind, []any{since, until}, args, []any{m.want})...)
			})
			if err != nil {
				return nil, err
			}

			m.add(hits)
		}
	}

	hits := m.trim()
	return hits[min(q.Skip, len(hits)):], nil
}

// rangeQuery returns the statement for one range, up to its order, and the arguments that all share.
func rangeQuery(src source, q history.Query) (string, []any) {
	ofKind := ""
	if src.column != "id" {
		ofKind, q.Filter.Kinds = ` AND @.kind = ?`, nil
	}

	w := conditions(q, src.reader, src.channels)
	if src.table == "event_tags" {
		w = where{
			text: ` AND (d.guard <= ? OR (SELECT 1 FROM events e WHERE e.seq = d.seq` + w.text + `) = 1)`,
			args: append([]any{highestOpenGuard(q, src.reader, src.channels)}, w.args...),
		}
	}

	w.pastCursor(q)
	return src.sql(`SELECT @.seq, @.id, @.created_at FROM ` + src.table + ` @ WHERE @.community = :community` +
		src.under() + ofKind + ` AND @.created_at BETWEEN ? AND ?` + w.text), w.args
}

// orderBy is Query.Compare in SQL.
func orderBy(q history.Query) string {
	switch {
	case q.AcceptedOrder && q.Ascending:
		return ` ORDER BY @.created_at, @.seq`
	case q.AcceptedOrder:
		return ` ORDER BY @.created_at DESC, @.seq DESC`
	case q.Ascending:
		return ` ORDER BY @.created_at, @.id`
	default:
		return indexBackward
	}
}

// pastCursor leaves out the part of the cursor's own second that earlier pages had.
func (w *where) pastCursor(q history.Query) {
	switch {
	case q.After == nil:
	case q.AcceptedOrder && q.Ascending:
		w.and(`(@.created_at <> ? OR @.seq > ?)`, q.After.Time, q.AfterSeq)
	case q.AcceptedOrder:
		w.and(`(@.created_at <> ? OR @.seq < ?)`, q.After.Time, cmp.Or(q.AfterSeq, math.MaxInt64))
	default:
		w.and(`(@.created_at <> ? OR @.id > ?)`, q.After.Time, unhex(q.After.ID))
	}
}

// kindsUnder returns the kind argument of each range to read under a value. An id has
// one range, which takes none.
func (s events) kindsUnder(src source, value any, wanted []int) (ranges [][]any, err error) {
	if src.column == "id" {
		return [][]any{nil}, nil
	}

	kinds := wanted
	if wanted == nil || len(wanted) > fewKinds {
		kinds, err = all(s.handle, column[int], src.kindsQuery(), src.args(value)...)
	}

	for _, kind := range kinds {
		if wanted == nil || slices.Contains(wanted, kind) {
			ranges = append(ranges, []any{kind})
		}
	}

	return ranges, err
}

// merge keeps the first hits of many ranges. Once it has enough, it narrows the times
// that the remaining ranges need to cover.
type merge struct {
	want         int
	ascending    bool
	order        string // in SQL
	compare      func(a, b history.Hit) int
	since, until int64
	hits         []history.Hit
}

func newMerge(q history.Query) *merge {
	m := &merge{want: q.Skip + q.Max, ascending: q.Ascending, order: orderBy(q), compare: q.Compare}
	m.since, m.until = span(q)
	return m
}

// readRange returns hits among which are a range's first. Asked for an order that its index
// does not have, PostgreSQL sorts the whole range. So this reads in the index's order, and
// has only the second that the limit cuts through sorted.
func (m *merge) readRange(read func(order string, since, until int64) ([]history.Hit, error)) ([]history.Hit, error) {
	order := indexBackward
	if m.ascending {
		order = indexForward
	}

	hits, err := read(order, m.since, m.until)
	if err != nil {
		return nil, err
	}
	if order == m.order || len(hits) < max(m.want, 1) {
		return hits, nil
	}

	cut := hits[len(hits)-1].Time
	rest, err := read(m.order, cut, cut)
	return append(hits, rest...), err
}

func (m *merge) add(hits []history.Hit) {
	m.hits = append(m.hits, hits...)
	if len(hits) == 0 || len(m.hits) < m.want || len(m.trim()) < m.want {
		return
	}

	if last := m.hits[m.want-1].Time; m.ascending {
		m.until = last
	} else {
		m.since = last
	}
}

func (m *merge) trim() []history.Hit {
	slices.SortFunc(m.hits, m.compare)
	m.hits = slices.CompactFunc(m.hits, func(a, b history.Hit) bool { return a.Seq == b.Seq })
	m.hits = m.hits[:min(len(m.hits), m.want)]
	return m.hits
}

func (s events) Count(q history.Query) (int, error) {
	if q.Text != nil {
		if len(*q.Text) == 0 {
			return 0, nil
		}
		w, err := s.matching(q)
		if err != nil {
			return 0, err
		}
		return one(s.handle, column[int], `SELECT count(*) FROM `+w.text, w.args...)
	}

	src, err := s.chooseSource(&q)
	if err != nil {
		return 0, err
	}

	kinds := q.Filter.Kinds
	q.Filter.Kinds = nil
	since, until := span(q)
	w := conditions(q, src.reader, src.channels)
	w.and(`@.created_at BETWEEN ? AND ?`, since, until)
	if src.column != "" {
		w.in(`@.`+src.column+` IN (%s)`, src.values)
	}
	if kinds != nil {
		w.in(`@.kind IN (%s)`, kindArguments(kinds))
	}
	return one(s.handle, column[int], src.sql(`SELECT count(DISTINCT e.seq) FROM `+src.from+w.text), w.args...)
}
