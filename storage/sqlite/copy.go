package sqlite

import (
	"context"
	"database/sql"
	"errors"
	"io/fs"
	"os"
	"time"

	"github.com/pressly/goose/v3"

	"github.com/skep-relay/skep/migrations"
	"github.com/skep-relay/skep/storage/sqlstore"
)

// smallestPage is the least that a database's file can hold.
const smallestPage = 512

// Files are the names of a database's file and of those that belong to it.
func Files(name string) []string {
	return []string{name, name + "-wal", name + "-shm", name + "-journal"}
}

// inspect runs f on a read-only connection.
func inspect(path string, f func(*sql.DB) error) error {
	db, err := connectReadOnly(path)
	if err != nil {
		return err
	}
	return errors.Join(f(db), db.Close())
}

// connectReadOnly never makes, mends or migrates a database.
func connectReadOnly(path string) (*sql.DB, error) {
	// SQLite takes a file this short for a new database, and deletes its log.
	switch info, err := os.Stat(path); {
	case errors.Is(err, fs.ErrNotExist):
		return nil, &DamagedError{Detail: "the file is missing"}
	case err != nil:
		return nil, err
	case info.Size() < smallestPage:
		return nil, &DamagedError{Detail: "the file is empty"}
	}

	name, err := dsn(path)
	if err != nil {
		return nil, err
	}
	return sql.Open("sqlite", name+"&mode=ro")
}

// Outdated reports whether Open would migrate a database that has been in use. It fails
// for one that is from a newer Skep, or has the Damage of having lost its schema.
func Outdated(ctx context.Context, path string) (outdated bool, err error) {
	err = inspect(path, func(db *sql.DB) (err error) {
		outdated, err = isOutdated(ctx, db)
		return err
	})
	return outdated, err
}

// Format returns the number of the last migration that a database has had, or 0.
func Format(ctx context.Context, path string) (found int64, err error) {
	err = inspect(path, func(db *sql.DB) (err error) {
		found, err = formatOf(ctx, db)
		return err
	})
	return found, err
}

func formatOf(ctx context.Context, db *sql.DB) (found int64, err error) {
	err = db.QueryRowContext(ctx, `SELECT count(*) FROM sqlite_schema WHERE name = 'goose_db_version'`).Scan(&found)
	if err != nil {
		return 0, err
	}
	if found == 0 {
		return 0, nil
	}

	err = db.QueryRowContext(ctx, `SELECT coalesce(max(version_id), 0) FROM goose_db_version`).Scan(&found)
	return found, err
}

func isOutdated(ctx context.Context, db *sql.DB) (bool, error) {
	found, err := formatOf(ctx, db)
	if err != nil {
		return false, err
	}

	known, err := newestFormat()
	switch {
	case err != nil:
	case found == 0:
		err = &DamagedError{Detail: "the file holds none of Skep's tables"}
	case found > known:
		err = &sqlstore.TooNewError{Found: found, Known: known}
	}

	return found < known, err
}

// newestFormat returns the number of the last migration.
func newestFormat() (int64, error) {
	names, err := fs.Glob(migrations.FS, "sqlite/*.sql")
	if err != nil {
		return 0, err
	}
	return goose.NumericComponent(names[len(names)-1])
}

// Copy writes a database, as it is at one moment, to a new file. Writers do not wait
// for it. The copy is checked and on disk when Copy returns.
func Copy(ctx context.Context, from, to string) error {
	file, err := os.OpenFile(to, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600) //nolint:gosec // the caller's own path
	if err != nil {
		return err
	}

	err = inspect(from, func(db *sql.DB) error {
		_, err := db.ExecContext(ctx, `VACUUM INTO ?`, to)
		return err
	})

	if err := errors.Join(err, file.Sync(), file.Close()); err != nil {
		return err
	}
	return Check(ctx, to)
}

// ChangedAt returns the time of the last write to a database's files.
func ChangedAt(path string) (time.Time, error) {
	file, err := os.Stat(path)
	if err != nil {
		return time.Time{}, err
	}

	changed := file.ModTime()
	if log, err := os.Stat(path + "-wal"); err == nil {
		// Opening the database makes an empty log, which is no change.
		if log.Size() > 0 && log.ModTime().After(changed) {
			changed = log.ModTime()
		}
	}

	return changed, nil
}
