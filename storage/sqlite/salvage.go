package sqlite

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	code "modernc.org/sqlite/lib"

	"github.com/skep-relay/skep/storage/sqlstore"
)

// Salvaged says what became of a database's damaged events, by their ids.
type Salvaged struct {
	// Mended are whole again, from a spare copy.
	Mended []string `json:"mended"`
	// Lost are left out.
	Lost []string `json:"lost"`
}

// Salvage writes what is sound of a database, which may be in use, to a new one of the latest
// format, with new indexes. A damaged event comes from the first of the spare databases that
// has it whole, or is left out. Nothing else is: to lose a ban would let someone in. So damage
// to another table is an error.
func Salvage(ctx context.Context, from, to string, spares []string) (s Salvaged, err error) {
	if err := create(to); err != nil {
		return s, err
	}

	target, err := connect(to)
	if err != nil {
		return s, err
	}

	err = inspect(from, func(source *sql.DB) (err error) {
		s.Lost, err = copyRows(ctx, source, target)
		return err
	})
	if err == nil {
		err = s.mend(ctx, target, spares)
	}

	if err := errors.Join(err, target.Close()); err != nil {
		return s, err
	}

	db, err := Open(ctx, to)
	if err != nil {
		return s, err
	}

	if err := errors.Join(db.Reindex(ctx), db.Close()); err != nil {
		return s, err
	}
	return s, Check(ctx, to)
}

// copier moves rows between two transactions.
type copier struct{ from, to *sql.Tx }

// copyRows fills an empty database, and returns the ids of the events that could not be read.
func copyRows(ctx context.Context, source, target *sql.DB) (lost []string, err error) {
	var c copier
	if c.from, err = source.BeginTx(ctx, nil); err != nil {
		return nil, err
	}
	defer func() { _ = c.from.Rollback() }() // It only reads.

	if c.to, err = target.BeginTx(ctx, nil); err != nil {
		return nil, err
	}
	defer func() { _ = c.to.Rollback() }() // in case it has not committed

	// A virtual table makes its own shadow tables.
	if err := c.define(ctx,
		`type = 'table' AND name NOT IN (SELECT name FROM pragma_table_list WHERE type = 'shadow')`); err != nil {
		return nil, err
	}

	if lost, err = c.events(ctx); err != nil {
		return nil, err
	}

	tables, err := c.texts(ctx, `SELECT name FROM pragma_table_list WHERE schema = 'main' AND type = 'table'
		AND name NOT GLOB 'sqlite_*' AND name NOT IN ('events', 'event_tags', 'search_queue')`)
	if err != nil {
		return nil, err
	}

	for _, table := range tables {
		err := c.rows(ctx, table, `NOT INDEXED`)
		if isUnreadable(err) {
			return nil, &DamagedError{Detail: fmt.Sprintf("its table %s cannot be read", table)}
		}
		if err != nil {
			return nil, err
		}
	}

	if err := c.define(ctx, `type <> 'table'`); err != nil {
		return nil, err
	}
	return lost, c.to.Commit()
}

// isUnreadable holds for a row that SQLite cannot find its way through, and for one that reads as nonsense.
func isUnreadable(err error) bool { return isMalformed(err) || codeOf(err) == code.SQLITE_CONSTRAINT }

// define copies a part of the schema.
func (c copier) define(ctx context.Context, condition string) error {
	statements, err := c.texts(ctx,
		`SELECT sql FROM sqlite_schema WHERE name NOT GLOB 'sqlite_*' AND `+condition+` ORDER BY rowid`)
	if err != nil {
		return err
	}
	_, err = c.to.ExecContext(ctx, strings.Join(statements, "\n;"))
	return err
}

func (c copier) texts(ctx context.Context, query string) (texts []string, err error) {
	err = each(ctx, c.from, query, func(rows *sql.Rows) error {
		texts = append(texts, "")
		return rows.Scan(&texts[len(texts)-1])
	})
	return texts, err
}

// events copies the table as far as it can be read in one go, and then asks for each row
// that the index of ids knows of besides.
func (c copier) events(ctx context.Context) (lost []string, _ error) {
	tableErr := c.rows(ctx, "events", `NOT INDEXED`)
	if err := unlessUnreadable(tableErr); err != nil {
		return nil, err
	}

	const index = `SELECT seq, lower(hex(id)) FROM events INDEXED BY sqlite_autoindex_events_1 ORDER BY community, id`
	err := each(ctx, c.from, index, func(rows *sql.Rows) error {
		var row eventRow
		if err := rows.Scan(&row.seq, &row.id); err != nil {
			return err
		}

		copied, err := c.event(ctx, row.seq)
		if !copied {
			lost = append(lost, row.id)
		}
		return err
	})
	if tableErr != nil {
		return lost, err
	}
	if Damage(err) != nil {
		return nil, nil //nolint:nilerr // only the index is damaged
	}
	return lost, err
}

func unlessUnreadable(err error) error {
	if isUnreadable(err) {
		return nil
	}
	return err
}

// event copies a row unless that has been done, and reports whether the copy has it.
func (c copier) event(ctx context.Context, seq int64) (copied bool, _ error) {
	const present = `SELECT count(*) FROM events WHERE seq = ?`
	if err := c.to.QueryRowContext(ctx, present, seq).Scan(&copied); err != nil {
		return false, err
	}
	if copied {
		return true, nil
	}

	if err := unlessUnreadable(c.rows(ctx, "events", `WHERE seq = ?`, seq)); err != nil {
		return false, err
	}

	err := c.to.QueryRowContext(ctx, present, seq).Scan(&copied)
	return copied, err
}

// rows copies those of a table that a clause picks.
func (c copier) rows(ctx context.Context, table, clause string, args ...any) error {
	var insert *sql.Stmt // closed with its transaction
	return each(ctx, c.from, `SELECT * FROM `+quoted(table)+` `+clause, func(rows *sql.Rows) error {
		values, err := valuesOf(rows)
		if err != nil {
			return err
		}

		if insert == nil {
			places := `?` + strings.Repeat(", ?", len(values)-1)
			insert, err = c.to.PrepareContext(ctx, `INSERT INTO `+quoted(table)+` VALUES (`+places+`)`)
			if err != nil {
				return err
			}
		}

		_, err = insert.ExecContext(context.WithoutCancel(ctx), values...)
		return err
	}, args...)
}

func valuesOf(rows *sql.Rows) ([]any, error) {
	columns, err := rows.Columns()
	if err != nil {
		return nil, err
	}

	values := make([]any, len(columns))
	into := make([]any, len(columns))
	for i := range values {
		into[i] = &values[i]
	}

	err = rows.Scan(into...)
	for i, value := range values {
		if blob, is := value.([]byte); is && blob == nil {
			values[i] = []byte{} // which the driver would take for NULL
		}
	}

	return values, err
}

// mend puts each damaged event right or removes it, id and all, so that it can be sent again.
func (s *Salvaged) mend(ctx context.Context, db *sql.DB, spares []string) error {
	damaged, err := damagedEvents(ctx, db)
	if err != nil {
		return err
	}

	for _, row := range damaged {
		if raw := spareOf(ctx, row.id, spares); raw != nil {
			s.Mended = append(s.Mended, row.id)
			_, err = db.ExecContext(ctx, `UPDATE events SET raw = ? WHERE seq = ?`, raw, row.seq)
		} else {
			s.Lost = append(s.Lost, row.id)
			_, err = db.ExecContext(ctx, `DELETE FROM events WHERE seq = ?`, row.seq)
		}
		if err != nil {
			return err
		}
	}

	slices.Sort(s.Lost)
	return nil
}

// spareOf returns an event's JSON from the first database that has it whole, or nil.
func spareOf(ctx context.Context, id string, spares []string) []byte {
	const query = `SELECT raw FROM events WHERE community IN (SELECT id
		FROM communities) AND id = unhex(?) AND NOT deleted`
	for _, path := range spares {
		var stored sqlstore.Stored
		err := inspect(path, func(db *sql.DB) error { return db.QueryRowContext(ctx, query, id).Scan(&stored.Raw) })
		if err != nil {
			continue
		}
		if stored.Is(id) {
			return stored.Raw
		}
	}

	return nil
}

// create makes an empty file unless there is one. SQLite would make it readable by all, and
// its log copies the file's mode.
func create(path string) error {
	file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL, 0o600) //nolint:gosec // the caller's own path
	if errors.Is(err, os.ErrExist) {
		return nil
	}
	if err != nil {
		return err
	}
	return file.Close()
}
