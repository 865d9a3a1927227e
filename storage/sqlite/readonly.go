package sqlite

import (
	"context"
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

	read, readErr := connectReadOnly(path)
	write, writeErr := connectReadOnly(path)
	if err := errors.Join(readErr, writeErr); err != nil {
		return nil, err
	}
	return sqlstore.New(read, write, dialect), nil
}
