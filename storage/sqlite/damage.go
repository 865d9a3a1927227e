package sqlite

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"strings"

	driver "modernc.org/sqlite"
	code "modernc.org/sqlite/lib"

	"github.com/skep-relay/skep/storage/sqlstore"
)

const (
	// pageSize is SQLite's default, which Skep keeps.
	pageSize = 4096
	// eventsNamed is how many ids a message holds.
	eventsNamed = 10
)

// DamagedError says that a file is not, or is no longer, a sound database.
type DamagedError struct {
	Detail string
	// Events are the ids of the damaged events, as far as they are known.
	Events []string
}

func (e *DamagedError) Error() string { return "the database is damaged: " + e.Detail }

// Damage returns the damage that err tells of, or nil if it has another cause.
func Damage(err error) *DamagedError {
	switch {
	case isMalformed(err):
		return &DamagedError{Detail: "its content is malformed"}
	case codeOf(err) == code.SQLITE_NOTADB:
		return &DamagedError{Detail: "the file is not a database"}
	}

	damage, _ := errors.AsType[*DamagedError](err)
	return damage
}

// IsReadOnly reports whether err comes from a database that cannot be written to.
func IsReadOnly(err error) bool { return codeOf(err) == code.SQLITE_READONLY }

// isMalformed counts a short read, which is how SQLite reports a large row at the end of a cut file.
func isMalformed(err error) bool {
	e, ok := errors.AsType[*driver.Error](err)
	return codeOf(err) == code.SQLITE_CORRUPT || ok && e.Code() == code.SQLITE_IOERR_SHORT_READ
}

func codeOf(err error) int {
	if e, ok := errors.AsType[*driver.Error](err); ok {
		return e.Code() & 0xff // the rest refines the code
	}
	return code.SQLITE_OK
}

// NameEvents lists the first of some ids, for a message.
func NameEvents(ids []string) string {
	if more := len(ids) - eventsNamed; more > 0 {
		return fmt.Sprintf("%s and %d more", strings.Join(ids[:eventsNamed], ", "), more)
	}
	return strings.Join(ids, ", ")
}

// Check reads the structure of a whole database, which may be in use, and fails if it finds Damage.
func Check(ctx context.Context, path string) error {
	return inspect(path, func(db *sql.DB) error { return checkStructure(ctx, db) })
}

// CheckAll is Check, and also finds what SQLite does not: a cut file, and damaged events.
func CheckAll(ctx context.Context, path string) error {
	return inspect(path, func(db *sql.DB) error { return checkAll(ctx, db, path) })
}

// CopySound is Copy for a database in which CheckAll finds nothing.
func CopySound(ctx context.Context, from, to string) error {
	if err := CheckLength(from); err != nil {
		return err
	}
	if err := Copy(ctx, from, to); err != nil {
		return err
	}
	return inspect(to, func(db *sql.DB) error { return checkEvents(ctx, db) })
}

// CheckLength finds the Damage of a file that ends within a page. SQLite reads the rest as zeros.
func CheckLength(path string) error {
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	if info.Size()%pageSize != 0 {
		return &DamagedError{Detail: "the file is cut short"}
	}
	return nil
}

func checkAll(ctx context.Context, db *sql.DB, path string) error {
	err := checkStructure(ctx, db)
	if err == nil {
		err = checkEvents(ctx, db)
	}

	cut := CheckLength(path)
	short := Damage(cut)
	if short != nil {
		short.Detail += ownerOfLastPage(ctx, db, path)
	}
	if err == nil {
		return cut
	}

	if damage := Damage(err); damage != nil && short != nil {
		return &DamagedError{Detail: short.Detail + ", and " + damage.Detail, Events: damage.Events}
	}
	return err
}

// ownerOfLastPage says where a cut has struck, if that can be told.
func ownerOfLastPage(ctx context.Context, db *sql.DB, path string) (words string) {
	info, err := os.Stat(path)
	if err != nil {
		return ""
	}

	const query = `SELECT ', within ' || name FROM dbstat WHERE pageno = ?`
	_ = db.QueryRowContext(ctx, query, info.Size()/pageSize+1).Scan(&words) // The page may be free.
	return words
}

func checkStructure(ctx context.Context, db *sql.DB) error {
	var verdict, table string
	if err := db.QueryRowContext(ctx, `PRAGMA integrity_check(1)`).Scan(&verdict); err != nil {
		return err
	}
	if verdict != "ok" {
		return &DamagedError{Detail: verdict[strings.LastIndex(verdict, "\n")+1:]} // a heading may come first
	}

	err := db.QueryRowContext(ctx, `SELECT "table" FROM pragma_foreign_key_check`).Scan(&table)
	if errors.Is(err, sql.ErrNoRows) {
		return nil
	}
	if err != nil {
		return err
	}
	return &DamagedError{Detail: fmt.Sprintf("a row of %s refers to one that is gone", table)}
}

func checkEvents(ctx context.Context, db *sql.DB) error {
	damaged, err := damagedEvents(ctx, db)
	if len(damaged) == 0 {
		return err
	}

	ids := make([]string, len(damaged))
	for i, e := range damaged {
		ids[i] = e.id
	}
	return &DamagedError{Detail: "these events are not as they were stored: " + NameEvents(ids), Events: ids}
}

// eventRow names a row of the table of events.
type eventRow struct {
	seq int64
	id  string
}

// damagedEvents reads every event, in a database of any format.
func damagedEvents(ctx context.Context, db *sql.DB) (damaged []eventRow, _ error) {
	var checksum string
	err := db.QueryRowContext(ctx,
		`SELECT coalesce(max(name), 'NULL') FROM pragma_table_info('events') WHERE name = 'checksum'`).
		Scan(&checksum)
	if err != nil {
		return nil, err
	}

	query := `SELECT seq, lower(hex(id)), raw, ` + checksum + ` FROM events NOT INDEXED WHERE NOT deleted`
	err = each(ctx, db, query, func(rows *sql.Rows) error {
		var (
			row    eventRow
			stored sqlstore.Stored
		)
		if err := rows.Scan(&row.seq, &row.id, &stored.Raw, &stored.Checksum); err != nil {
			return err
		}
		if !stored.Is(row.id) {
			damaged = append(damaged, row)
		}
		return nil
	})

	return damaged, err
}

type querier interface {
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
}

// each visits the rows of a query.
func each(ctx context.Context, db querier, query string, visit func(*sql.Rows) error, args ...any) error {
	rows, err := db.QueryContext(ctx, query, args...)
	if err != nil {
		return err
	}
	defer rows.Close()

	for rows.Next() {
		if err := visit(rows); err != nil {
			return err
		}
	}

	return rows.Err()
}
