package sqlite

import (
	"context"
	"database/sql"
	"errors"
	"io/fs"
	"os"
	"strings"
)

// ErrOutdated refuses to dump a database that an earlier Skep was the last to open.
var ErrOutdated = errors.New(`the database is from an earlier Skep: run "skep status", which upgrades it`)

// Dump reads a database's tables for another engine, and writes nothing.
type Dump struct {
	db   *sql.DB
	path string
}

// OpenDump opens a database that no process will write to until Close.
func OpenDump(ctx context.Context, path string) (*Dump, error) {
	name, err := dsn(path)
	if err != nil {
		return nil, err
	}

	name += "&mode=ro"
	if _, err := os.Stat(path + "-wal"); errors.Is(err, fs.ErrNotExist) {
		name += "&immutable=1" // or even a reader would leave a log behind
	}

	db, err := sql.Open("sqlite", name)
	if err != nil {
		return nil, err
	}

	db.SetMaxOpenConns(1) // the one that has the temporary table
	if err := prepareDump(ctx, db); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return &Dump{db, path}, nil
}

func prepareDump(ctx context.Context, db *sql.DB) error {
	outdated, err := isOutdated(ctx, db)
	if err != nil {
		return err
	}
	if outdated {
		return ErrOutdated
	}

	_, err = db.ExecContext(ctx, `CREATE VIRTUAL TABLE temp.search_words USING fts5vocab (main, search, instance)`)
	return err
}

// Check is CheckAll.
func (d *Dump) Check(ctx context.Context) error { return checkAll(ctx, d.db, d.path) }

// Counts returns how many rows each table has.
func (d *Dump) Counts(ctx context.Context) (map[string]int64, error) {
	var names string
	err := d.db.QueryRowContext(ctx, `SELECT group_concat(name, ' ') FROM pragma_table_list
		WHERE schema = 'main' AND type IN ('table', 'virtual') AND name NOT GLOB 'sqlite_*'
		AND name <> 'goose_db_version'`).Scan(&names)
	if err != nil {
		return nil, err
	}

	counts := map[string]int64{}
	for table := range strings.FieldsSeq(names) {
		var count int64
		if err := d.db.QueryRowContext(ctx, `SELECT count(*) FROM `+quoted(table)).Scan(&count); err != nil {
			return nil, err
		}
		counts[table] = count
	}

	return counts, nil
}

// Rows returns all of a table. The search index keeps no text, so its rows are put
// together again: a seq, and its words in order with a space on each side of each.
func (d *Dump) Rows(ctx context.Context, table string) (*sql.Rows, error) {
	if table == "search" {
		return d.db.QueryContext(ctx,
			`SELECT doc AS seq, ' ' || group_concat(term, ' ' ORDER BY "offset") || ' ' AS words FROM search_words
				GROUP BY doc`)
	}
	return d.db.QueryContext(ctx, `SELECT * FROM `+quoted(table))
}

// Close closes the database.
func (d *Dump) Close() error { return d.db.Close() }

func quoted(name string) string { return `"` + strings.ReplaceAll(name, `"`, `""`) + `"` }
