package sqlstore

import (
	"context"
	"database/sql"
	"fmt"
	"io/fs"

	"github.com/pressly/goose/v3"

	"github.com/skep-relay/skep/migrations"
)

// TooNewError refuses a database that a later Skep has migrated.
type TooNewError struct{ Found, Known int64 }

func (e *TooNewError) Error() string {
	return fmt.Sprintf("the database is from a newer Skep (format %d; "+
		"this one knows up to %d) and was left untouched: update Skep", e.Found, e.Known)
}

// Migrate brings a database up to the schema in a folder of package migrations.
func Migrate(
	ctx context.Context, db *sql.DB, engine goose.Dialect, folder string, options ...goose.ProviderOption,
) error {
	files, err := fs.Sub(migrations.FS, folder)
	if err != nil {
		return err
	}

	provider, err := goose.NewProvider(engine, db, files, options...)
	if err != nil {
		return err
	}

	found, known, err := provider.GetVersions(ctx)
	if err != nil {
		return err
	}
	if found > known {
		return &TooNewError{Found: found, Known: known}
	}

	_, err = provider.Up(ctx)
	return err
}
