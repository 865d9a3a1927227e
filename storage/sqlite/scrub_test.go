package sqlite_test

import (
	"bytes"
	"database/sql"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/storage/sqlite"
)

// The rows are churned as a release without secure_delete did, which leaves copies in free pages,
// free blocks and the space before a page's cells.
func TestScrubLeavesNoDeletedRowAndEveryOther(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "skep.db")
	db, err := sqlite.Open(t.Context(), path)
	require.NoError(t, err)
	defer db.Close()

	earlier, err := sql.Open("sqlite", path)
	require.NoError(t, err)
	defer earlier.Close()

	tx, err := earlier.BeginTx(t.Context(), nil)
	require.NoError(t, err)
	exec := func(statement string, args ...any) {
		_, err := tx.ExecContext(t.Context(), statement, args...)
		require.NoError(t, err)
	}

	exec(`CREATE TABLE notes (id INTEGER PRIMARY KEY, text TEXT); CREATE INDEX notes_by_text ON notes (text)`)
	random := rand.New(rand.NewPCG(1, 2))
	for n := range 3000 {
		word := []string{"kept", "zqgone"}[n%2]
		id, text := random.IntN(1<<30), fmt.Sprint(random.Int(), strings.Repeat(" "+word, 1+random.IntN(100)))
		exec(`INSERT INTO notes VALUES (?, ?)`, id, text)
		exec(`INSERT INTO search (rowid, words) VALUES (?, ?)`, n, word)
	}
	exec(`DELETE FROM notes WHERE text LIKE '%zqgone'`)
	exec(`DELETE FROM search WHERE rowid % 2 = 1`)
	require.NoError(t, tx.Commit())

	holds := func() bool {
		file, err := os.ReadFile(path)
		require.NoError(t, err)
		log, err := os.ReadFile(path + "-wal")
		require.NoError(t, err)
		return bytes.Contains(append(file, log...), []byte("zqgone"))
	}
	state := func() (s string) {
		require.NoError(t, earlier.QueryRowContext(t.Context(), `SELECT (SELECT group_concat(id || text) FROM notes)
			|| (SELECT count(*) FROM search WHERE search MATCH 'kept')
			|| (SELECT * FROM pragma_integrity_check)`).Scan(&s))
		return s
	}

	before := state()
	require.True(t, strings.HasSuffix(before, "1500ok"))
	require.True(t, holds())

	require.NoError(t, db.Scrub(t.Context(), true))
	require.False(t, holds())
	require.Equal(t, before, state())
}
