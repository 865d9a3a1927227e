package sqlite_test

import (
	"database/sql"
	"io/fs"
	"path/filepath"
	"testing"

	"github.com/pressly/goose/v3"
	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/migrations"
)

func TestSchedulesOfTheFirstReleaseAreMarkedToKeepTheirTimes(t *testing.T) {
	db, err := sql.Open("sqlite", filepath.Join(t.TempDir(), "skep.db"))
	require.NoError(t, err)
	t.Cleanup(func() { _ = db.Close() })

	files, err := fs.Sub(migrations.FS, "sqlite")
	require.NoError(t, err)
	provider, err := goose.NewProvider(goose.DialectSQLite3, db, files)
	require.NoError(t, err)
	_, err = provider.UpTo(t.Context(), 6)
	require.NoError(t, err)

	for _, on := range []string{"schedule", "webhook"} {
		const insert = `INSERT INTO workflows VALUES (1, ?1, '', '', '', '', ?1, 0, 1, 0, '', '', 0, 0, 0, 0, '')`
		_, err = db.ExecContext(t.Context(), insert, on)
		require.NoError(t, err)
	}
	_, err = provider.UpTo(t.Context(), 13)
	require.NoError(t, err)

	var marked string
	row := db.QueryRowContext(t.Context(), `SELECT group_concat(id) FROM workflows WHERE buzz_cron`)
	require.NoError(t, row.Scan(&marked))
	require.Equal(t, "schedule", marked)
}
