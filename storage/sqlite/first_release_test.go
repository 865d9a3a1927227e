package sqlite_test

import (
	"database/sql"
	"io/fs"
	"path/filepath"
	"testing"

	"github.com/pressly/goose/v3"
	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/migrations"
	"github.com/skep-relay/skep/relay/base/auth"
)

// firstRelease returns an empty database as the first release left it, and its migrations.
func firstRelease(t *testing.T) (*sql.DB, *goose.Provider) {
	db, err := sql.Open("sqlite", filepath.Join(t.TempDir(), "skep.db"))
	require.NoError(t, err)
	t.Cleanup(func() { _ = db.Close() })

	files, err := fs.Sub(migrations.FS, "sqlite")
	require.NoError(t, err)
	provider, err := goose.NewProvider(goose.DialectSQLite3, db, files)
	require.NoError(t, err)
	_, err = provider.UpTo(t.Context(), 6)
	require.NoError(t, err)

	return db, provider
}

func TestNamesOfKeysThatWentInTheFirstReleaseAreFreed(t *testing.T) {
	db, provider := firstRelease(t)
	_, err := db.ExecContext(t.Context(), `
		CREATE TEMP TABLE people AS SELECT column1 AS name, printf('%64s', column1) AS pubkey,
			column2 AS role, column3 AS retired, column4 AS ban_until, column5 AS was_removed
		FROM (VALUES ('back', 'member', 0, 0, 1), ('guest', '', 0, 0, 0), ('suspended', 'member', 0, 9, 0),
			('removed', '', 0, 0, 1), ('retired', '', 1, 0, 0), ('banned', 'member', 0, ?, 0));
		INSERT INTO standings SELECT 1, pubkey, role, '', '', 0, '', NULL, 0, 0, retired, ban_until, '', 0, '', '', 0
		FROM people;
		INSERT INTO handles SELECT 1, name, pubkey FROM people;
		INSERT INTO audit_log SELECT 1, rowid, 0, 'member_removed', '', 1, pubkey, '', '' FROM people
		WHERE was_removed`,
		auth.Forever)
	require.NoError(t, err)
	_, err = provider.UpTo(t.Context(), 12)
	require.NoError(t, err)

	var kept string
	row := db.QueryRowContext(t.Context(), `SELECT group_concat(handle, ' ' ORDER BY handle) FROM handles`)
	require.NoError(t, row.Scan(&kept))
	require.Equal(t, "back guest suspended", kept)
}

func TestWhoRejoinedInTheFirstReleaseSucceedsTheirLostKey(t *testing.T) {
	db, provider := firstRelease(t)
	_, err := db.ExecContext(t.Context(), `
		INSERT INTO standings
		SELECT 1, printf('%64s', column1), '', '', '', 0, '', NULL, 0, 0, column2, 0, '', 0, '', '', 0
		FROM (VALUES ('lost', 1), ('lost too', 1), ('added again', 0), ('rotated', 1));
		INSERT INTO audit_log
		SELECT 1, column1, 0, 'member_rejoined', '', 0, printf('%64s', column2), 'as ' || column3, ''
		FROM (VALUES (1, 'lost', 'lost too'), (2, 'lost too', 'present'), (3, 'added again', 'other'))`)
	require.NoError(t, err)
	_, err = provider.UpTo(t.Context(), 12)
	require.NoError(t, err)

	var successions string
	row := db.QueryRowContext(t.Context(), `
		SELECT group_concat(trim(pubkey) || ' > ' || successor, ', ' ORDER BY trim(pubkey))
		FROM standings WHERE successor <> ''`)
	require.NoError(t, row.Scan(&successions))
	require.Equal(t, "lost > lost too, lost too > present", successions)
}

func TestSchedulesOfTheFirstReleaseAreMarkedToKeepTheirTimes(t *testing.T) {
	db, provider := firstRelease(t)
	for _, on := range []string{"schedule", "webhook"} {
		const insert = `INSERT INTO workflows VALUES (1, ?1, '', '', '', '', ?1, 0, 1, 0, '', '', 0, 0, 0, 0, '')`
		_, err := db.ExecContext(t.Context(), insert, on)
		require.NoError(t, err)
	}
	_, err := provider.UpTo(t.Context(), 13)
	require.NoError(t, err)

	var marked string
	row := db.QueryRowContext(t.Context(), `SELECT group_concat(id) FROM workflows WHERE buzz_cron`)
	require.NoError(t, row.Scan(&marked))
	require.Equal(t, "schedule", marked)
}
