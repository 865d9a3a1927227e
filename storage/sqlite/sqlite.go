// Package sqlite keeps a relay's data in one SQLite file.
package sqlite

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"strings"

	"github.com/pressly/goose/v3"
	_ "modernc.org/sqlite" // registers the driver

	"github.com/skep-relay/skep/storage/sqlstore"
)

var dialect = &sqlstore.Dialect{
	BeginRead:   "BEGIN",
	BeginWrite:  "BEGIN IMMEDIATE",
	IsFull:      isFull,
	IsMalformed: isMalformed,
	PutText:     "INSERT OR REPLACE INTO search (rowid, words) VALUES (?, ?)",
	DropText:    "DELETE FROM search WHERE rowid = ?",
	Matching:    matching,
	MatchOrder:  " ORDER BY search.rowid DESC",
	Document:    document,
	Bytes:       "?",
	AuthorInHex: "lower(hex(e.pubkey))",

	CommunityTables: `SELECT t.name FROM sqlite_schema t, pragma_table_info(t.name) c
		WHERE t.type = 'table' AND c.name = 'community'`,
	DropCommunityText: "DELETE FROM search WHERE rowid IN (SELECT seq FROM events WHERE community = :community)",
}

const busyTimeout = "busy_timeout(5000)"

var writePragmas = []string{
	"journal_mode(WAL)",
	// A commit returns only once it is on the disk itself; on macOS that takes fullfsync.
	"synchronous(FULL)", "fullfsync(1)",
	"foreign_keys(1)",
	"secure_delete(1)",  // a deleted row is overwritten with zeros
	"cache_size(-8192)", // 8 MiB, which holds the pages of a full batch
	// A checkpoint costs two more syncs, and copies a page once however often it changed.
	"wal_autocheckpoint(4000)",
	"journal_size_limit(67108864)", // a log that has grown is cut back to 64 MiB
}

// Open opens the database at a path, creating or migrating it as needed. One from a
// newer Skep is a *sqlstore.TooNewError.
func Open(ctx context.Context, path string) (*sqlstore.DB, error) {
	if err := create(path); err != nil {
		return nil, err
	}

	write, err := connect(path, writePragmas...)
	if err != nil {
		return nil, err
	}

	if err := sqlstore.Migrate(ctx, write, goose.DialectSQLite3, "sqlite"); err != nil {
		return nil, errors.Join(fmt.Errorf("opening %s: %w", path, err), write.Close())
	}

	// SQLite opens a file that it may only read without a word.
	if _, err := write.ExecContext(ctx, `BEGIN; PRAGMA user_version = 0; ROLLBACK`); err != nil {
		return nil, errors.Join(fmt.Errorf("opening %s: %w", path, err), write.Close())
	}

	read, err := connect(path, "query_only(1)")
	if err != nil {
		return nil, errors.Join(err, write.Close())
	}

	db := sqlstore.New(read, write, dialect)
	db.Upkeep = limitLog(db, path, MaxLog)
	db.Scrubber = func(ctx context.Context, rewrite bool) error { return scrub(ctx, db, rewrite) }
	return db, nil
}

// Reopen is Open for a database that has been in use. It refuses what Outdated does, and calls
// beforeMigrating if there is anything to migrate.
func Reopen(ctx context.Context, path string, beforeMigrating func() error) (*sqlstore.DB, error) {
	// This stays open meanwhile, or SQLite would read the log that a crash has left a second time.
	inspector, err := connectReadOnly(path)
	if err != nil {
		return nil, fmt.Errorf("opening %s: %w", path, err)
	}
	defer inspector.Close()

	outdated, err := isOutdated(ctx, inspector)
	if err != nil {
		return nil, fmt.Errorf("opening %s: %w", path, err)
	}

	if outdated {
		if err := beforeMigrating(); err != nil {
			return nil, err
		}
	}
	return Open(ctx, path)
}

func connect(path string, pragmas ...string) (*sql.DB, error) {
	name, err := dsn(path, pragmas...)
	if err != nil {
		return nil, err
	}
	return sql.Open("sqlite", name)
}

// dsn is a URL, because a bare path with ? or # in it would name another file.
func dsn(path string, pragmas ...string) (string, error) {
	path, err := filepath.Abs(path)
	name := url.URL{
		Scheme:   "file",
		Path:     "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"),
		RawQuery: url.Values{"_pragma": append([]string{busyTimeout}, pragmas...)}.Encode(),
	}
	return name.String(), err
}
