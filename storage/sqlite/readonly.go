package sqlite

import (
	"context"
	"database/sql"
	"errors"

	"github.com/skep-relay/skep/storage/sqlstore"
)

// OpenReadOnly opens a database, which may be damaged, and leaves it as it is. One that
// Open would migrate is ErrOutdated.
func OpenReadOnly(ctx context.Context, path string) (*sqlstore.DB, error) {
	outdated, err := Outdated(ctx, path)
	if err != nil {
		return nil, err
	}
	if outdated {
		return nil, ErrOutdated
	}

	name, err := dsn(path)
	if err != nil {
		return nil, err
	}

	read, readErr := sql.Open("sqlite", name+"&mode=ro")
	write, writeErr := sql.Open("sqlite", name+"&mode=ro")
	if err := errors.Join(readErr, writeErr); err != nil {
		return nil, err
	}
	return sqlstore.New(read, write, dialect), nil
}
