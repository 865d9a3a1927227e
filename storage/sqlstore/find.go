package sqlstore

import (
	"slices"

	"github.com/skep-relay/skep/relay/history"
)

const (
	// fewKinds is how many kinds are tried blindly. For more, it is cheaper to ask which there are.
	fewKinds = 3

	// The sum keeps SQLite from planning the statement anew for each limit.
	limitRows = ` LIMIT ? + 0`
)

func hitRow(h *history.Hit) []any { return []any{&h.Seq, hexed{&h.ID}, &h.Time} }

func (s events) Find(q history.Query) ([]history.Hit, error) {
	find := s.find
	if q.Text != nil {
		find = s.search
	}
	hits, err := find(q)
	if err != nil {
		return nil, err
	}
	return hits, s.load(hits)
}

// find reads one range of an index for each value and kind, each already in order and
// cut at the limit, and merges them. So its cost follows the limit, not the history.
func (s events) find(q history.Query) ([]history.Hit, error) {
	src, err := s.chooseSource(&q)
	if err != nil {
		return nil, err
	}
	statement, args := rangeQuery(src, q)
	m := newMerge(q)
	for _, value := range src.values {
		kinds, err := s.kindsUnder(src, value, q.Filter.Kinds)
		if err != nil {
			return nil, err
		}
		for _, kind := range kinds {
			hits, err := all(s.handle, hitRow, statement,
				slices.Concat(src.args(value), kind, []any{m.since, m.until}, args, []any{m.want})...)
			if err != nil {
				return nil, err
			}
			m.add(hits)
		}
	}
	hits := m.trim()
	return hits[min(q.Skip, len(hits)):], nil
}

// rangeQuery returns the statement for one range, and the arguments that all share.
func rangeQuery(src source, q history.Query) (string, []any) {
	ofKind, order := "", ` ORDER BY @.created_at DESC, @.id`
	if src.column != "id" {
		ofKind, q.Filter.Kinds = ` AND @.kind = ?`, nil
	}
	if q.Ascending {
		order = ` ORDER BY @.created_at, @.id`
	}
	w := conditions(q, src.channels)
	if src.table == "event_tags" {
		w = where{
			text: ` AND (d.guard <= ? OR (SELECT 1 FROM events e WHERE e.seq = d.seq` + w.text + `) = 1)`,
			args: append([]any{highestOpenGuard(q, src.channels)}, w.args...),
		}
	}
	if q.After != nil {
		w.and(`(@.created_at <> ? OR @.id > ?)`, q.After.Time, unhex(q.After.ID))
	}
	return src.sql(`SELECT @.seq, @.id, @.created_at FROM ` + src.table + ` @ WHERE @.community = :community` +
		src.under() + ofKind + ` AND @.created_at BETWEEN ? AND ?` + w.text + order + limitRows), w.args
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
	since, until int64
	hits         []history.Hit
}

func newMerge(q history.Query) *merge {
	m := &merge{want: q.Skip + q.Max, ascending: q.Ascending}
	m.since, m.until = span(q)
	return m
}

func (m *merge) add(hits []history.Hit) {
	if m.hits = append(m.hits, hits...); len(hits) == 0 || len(m.hits) < m.want || len(m.trim()) < m.want {
		return
	}
	if last := m.hits[m.want-1].Time; m.ascending {
		m.until = last
	} else {
		m.since = last
	}
}

func (m *merge) trim() []history.Hit {
	order := history.Newest
	if m.ascending {
		order = history.Oldest
	}
	slices.SortFunc(m.hits, func(a, b history.Hit) int { return order(a.Position, b.Position) })
	m.hits = slices.CompactFunc(m.hits, func(a, b history.Hit) bool { return a.Seq == b.Seq })
	m.hits = m.hits[:min(len(m.hits), m.want)]
	return m.hits
}

func (s events) Count(q history.Query) (int, error) {
	if q.Text != nil {
		if len(*q.Text) == 0 {
			return 0, nil
		}
		w := s.matching(q)
		return one(s.handle, column[int], `SELECT count(*) FROM `+w.text, w.args...)
	}
	src, err := s.chooseSource(&q)
	if err != nil {
		return 0, err
	}
	kinds := q.Filter.Kinds
	q.Filter.Kinds = nil
	since, until := span(q)
	w := conditions(q, src.channels)
	w.and(`@.created_at BETWEEN ? AND ?`, since, until)
	if src.column != "" {
		w.in(`@.`+src.column+` IN (%s)`, src.values)
	}
	if kinds != nil {
		w.in(`@.kind IN (%s)`, kindArguments(kinds))
	}
	return one(s.handle, column[int], src.sql(`SELECT count(DISTINCT e.seq) FROM `+src.from+w.text), w.args...)
}
