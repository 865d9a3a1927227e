package sqlite

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/storage/sqlstore"
)

func TestTheFileIsTheOneNamedAndPrivate(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has neither these names nor these modes")
	}
	dir := filepath.Join(t.TempDir(), "a?b#c%41 d")
	require.NoError(t, os.Mkdir(dir, 0o700))
	db, err := Open(t.Context(), filepath.Join(dir, "skep.db"))
	require.NoError(t, err)
	defer db.Close()
	files, err := os.ReadDir(dir)
	require.NoError(t, err)
	require.Len(t, files, 3, "the database, its log and the log's index")
	for _, file := range files {
		info, err := file.Info()
		require.NoError(t, err)
		require.Equal(t, os.FileMode(0o600), info.Mode().Perm(), file.Name())
	}
}

func TestTheWriterSyncsEachCommit(t *testing.T) {
	db, err := connect(filepath.Join(t.TempDir(), "skep.db"), writePragmas...)
	require.NoError(t, err)
	defer db.Close()
	for pragma, want := range map[string]string{"journal_mode": "wal", "synchronous": "2", "fullfsync": "1"} {
		var got string
		require.NoError(t, db.QueryRowContext(t.Context(), "PRAGMA "+pragma).Scan(&got))
		require.Equal(t, want, got, pragma)
	}
}

func TestADatabaseFromANewerSkepIsLeftUntouched(t *testing.T) {
	path := filepath.Join(t.TempDir(), "skep.db")
	db, err := Open(t.Context(), path)
	require.NoError(t, err)
	require.NoError(t, db.Close())
	later, err := connect(path)
	require.NoError(t, err)
	_, err = later.ExecContext(t.Context(), "INSERT INTO goose_db_version (version_id, is_applied) VALUES (9999, 1)")
	require.NoError(t, errors.Join(err, later.Close()))
	before, err := os.ReadFile(path)
	require.NoError(t, err)

	_, err = Open(t.Context(), path)
	require.ErrorAs(t, err, new(*sqlstore.TooNewError))
	after, err := os.ReadFile(path)
	require.NoError(t, err)
	require.Equal(t, before, after)
}
