package sqlite

import (
	"context"
	"database/sql"
	"errors"
	"time"

	"github.com/skep-relay/skep/storage/sqlstore"
)

const (
	// mergePages is how many pages of the search index one step writes. Writes wait for a step.
	mergePages = 100

	// The log is emptied in one of logTries, each of which waits for reads for a fifth of a second.
	logTries = 25
	logPause = 200 * time.Millisecond
)

var errLogInUse = errors.New("a long read, such as a backup, keeps the write-ahead log in use")

// scrub takes deleted rows out of where secure_delete does not reach: the search index and the log.
// Only rewriting the file also drops the stray copies that a row may leave as it moves between pages,
// and what was deleted without that pragma.
func scrub(ctx context.Context, db *sqlstore.DB, rewrite bool) error {
	// The first may only complete a merge that was under way, and had taken in rows before they were deleted.
	for range 2 {
		if err := mergeIndex(ctx, db); err != nil {
			return err
		}
	}

	if rewrite {
		if err := vacuum(ctx, db); err != nil {
			return err
		}
	}

	return emptyLog(ctx, db)
}

// vacuum takes as long as a copy of the database, so unlike other steps it ends with its context.
func vacuum(ctx context.Context, db *sqlstore.DB) error {
	return db.BetweenWrites(ctx, func(_ context.Context, conn *sql.Conn) error {
		_, err := conn.ExecContext(ctx, `VACUUM`)
		return err
	})
}

// mergeIndex writes the search index anew. Until then FTS5 keeps the words of deleted rows.
func mergeIndex(ctx context.Context, db *sqlstore.DB) error {
	// A negative count starts to merge all of the index, and a positive one goes on with that.
	for pages, more := -mergePages, true; more; pages = mergePages {
		err := db.BetweenWrites(ctx, func(ctx context.Context, conn *sql.Conn) error {
			var before, after int64
			if err := conn.QueryRowContext(ctx, `SELECT total_changes()`).Scan(&before); err != nil {
				return err
			}

			const merge = `INSERT INTO search (search, rank) VALUES ('merge', ?)`
			if _, err := conn.ExecContext(ctx, merge, pages); err != nil {
				return err
			}

			err := conn.QueryRowContext(ctx, `SELECT total_changes()`).Scan(&after)
			more = after-before >= 2 // as FTS5's manual says
			return err
		})
		if err != nil {
			return err
		}
	}

	return nil
}

// emptyLog cuts the write-ahead log, which has earlier versions of pages, to nothing.
func emptyLog(ctx context.Context, db *sqlstore.DB) error {
	for range logTries {
		var busy bool
		err := db.BetweenWrites(ctx, func(ctx context.Context, conn *sql.Conn) error {
			if _, err := conn.ExecContext(ctx, `PRAGMA busy_timeout(200)`); err != nil {
				return err
			}

			checkpoint := conn.QueryRowContext(ctx, `PRAGMA wal_checkpoint(TRUNCATE)`)
			if err := checkpoint.Scan(&busy, new(int), new(int)); err != nil {
				return err
			}

			_, err := conn.ExecContext(ctx, `PRAGMA `+busyTimeout)
			return err
		})
		if err != nil {
			return err
		}
		if !busy {
			return nil
		}

		time.Sleep(logPause)
	}

	return errLogInUse
}
