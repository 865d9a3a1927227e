package sqlstore

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"math/bits"
	"slices"
	"strings"
)

// gatherRows is how many rows one statement inserts at most. It is a power of two.
const gatherRows = 64

// insert is a statement whose one row of values may be repeated.
type insert string

func (i insert) times(rows int) string {
	head, rest, _ := strings.Cut(string(i), "VALUES ")
	row, _, _ := strings.Cut(rest, ")")
	return head + "VALUES " + strings.Repeat(row+"), ", rows-1) + rest
}

// gathered are rows that wait to share a statement.
type gathered struct {
	handle
	insert insert
	rows   [][]any
}

// gather is post for one row of a table that no other refers to. For an engine across a network,
// where a statement costs more than its row, it keeps rows until any other statement is run.
func (h handle) gather(i insert, row ...any) error {
	if !h.dialect.Remote || h.failure != nil {
		return h.post(string(i), row...)
	}

	at := slices.IndexFunc(h.gathered, func(g gathered) bool { return g.insert == i && g.handle == h })
	if at < 0 {
		at = len(h.gathered)
		h.gathered = append(h.gathered, gathered{handle: h, insert: i})
	}

	h.gathered[at].rows = append(h.gathered[at].rows, row)
	h.results = append(h.results, driver.RowsAffected(1))
	if len(h.gathered[at].rows) == gatherRows {
		h.flush()
	}
	return h.failure
}

// flush posts the gathered rows, and returns the last result or nil. The rows may be those of
// earlier writes, so they do not count among the current one's results.
func (s *session) flush() (last sql.Result) {
	waiting := s.gathered
	s.gathered = nil

	for _, g := range waiting {
		for rows := g.rows; len(rows) > 0; {
			count := 1 << (bits.Len(uint(len(rows))) - 1) // so that a few prepared statements serve
			err := g.run(g.insert.times(count), func(stmt *sql.Stmt) (err error) {
				last, err = stmt.ExecContext(context.Background(), slices.Concat(rows[:count]...)...)
				return err
			})
			if err != nil {
				s.failure = err
				return nil
			}

			rows = rows[count:]
		}
	}

	return last
}
