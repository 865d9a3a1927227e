package postgres

import (
	"database/sql/driver"
	"errors"
	"io"
	"regexp"
	"strconv"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
)

// statement is SQL as package sqlstore writes it. pgx prepares it on its first trip.
type statement struct {
	*conn
	source string
	text   string // for PostgreSQL, from the first use on
}

var literalOrPlaceholder = regexp.MustCompile(`'[^']*'|\?`)

// translate numbers a statement's placeholders. It types those of integers, which
// PostgreSQL would otherwise take for 32 bits, or for text, wherever no column says.
func translate(source string, args []driver.Value) string {
	n := 0
	return literalOrPlaceholder.ReplaceAllStringFunc(source, func(match string) string {
		if match != "?" || n == len(args) {
			return match
		}

		n++
		if _, integer := args[n-1].(int64); integer {
			return "$" + strconv.Itoa(n) + "::bigint"
		}
		return "$" + strconv.Itoa(n)
	})
}

func (s *statement) queue(values []driver.Value) (last *pgx.QueuedQuery) {
	if s.text == "" {
		s.text = translate(s.source, values)
	}

	args := make([]any, len(values))
	for i, value := range values {
		args[i] = stored(value)
	}

	if len(args) > 0 {
		return s.hold(s.text, args)
	}

	for text := range strings.SplitSeq(s.text, ";") {
		last = s.hold(text, nil)
	}
	return last
}

func (s *statement) Exec(args []driver.Value) (driver.Result, error) {
	r := &result{conn: s.conn}
	s.queue(args).Exec(func(tag pgconn.CommandTag) error {
		if s.text == "COMMIT" && tag.String() != "COMMIT" {
			return pgx.ErrTxCommitRollback
		}
		r.rows = tag.RowsAffected()
		return nil
	})

	r.trip = s.held
	if r.trip.Len() >= maxHeld {
		return r, s.send()
	}
	return r, nil
}

func (s *statement) Query(args []driver.Value) (driver.Rows, error) {
	r := new(rows)
	s.queue(args).Query(func(from pgx.Rows) (err error) {
		if err := from.Err(); err != nil { // such rows panic if asked for their fields
			return err
		}

		for _, field := range from.FieldDescriptions() {
			r.columns = append(r.columns, field.Name)
		}

		r.values, err = pgx.CollectRows(from, pgx.CollectableRow.Values)
		return err
	})

	return r, s.send()
}

func (*statement) NumInput() int { return -1 }

func (*statement) Close() error { return nil }

// result is the count of a statement that may still be held.
type result struct {
	conn *conn
	trip *trip
	rows int64
}

func (r *result) RowsAffected() (int64, error) {
	if r.trip == r.conn.held {
		_ = r.conn.send() // the trip keeps its error
	}
	return r.rows, r.conn.lost(r.trip.err)
}

func (*result) LastInsertId() (int64, error) { return 0, errors.ErrUnsupported }

// rows is a whole answer, as package sqlstore never reads part of one.
type rows struct {
	columns []string
	values  [][]any
}

func (r *rows) Columns() []string { return r.columns }

func (r *rows) Next(into []driver.Value) (err error) {
	if len(r.values) == 0 {
		return io.EOF
	}

	for i, value := range r.values[0] {
		if text, is := value.(string); is {
			value = unescape(text)
		}
		if into[i], err = driver.DefaultParameterConverter.ConvertValue(value); err != nil {
			return err
		}
	}

	r.values = r.values[1:]
	return nil
}

func (*rows) Close() error { return nil }
