package relaytest

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/relay/core/store"
	"github.com/skep-relay/skep/storage/postgres"
	"github.com/skep-relay/skep/storage/postgres/postgrestest"
	"github.com/skep-relay/skep/storage/sqlite"
)

// OnPostgres reports whether relays run on PostgreSQL, which SKEP_TEST_ENGINE=postgres
// asks for, and not on a SQLite file.
func OnPostgres() bool { return os.Getenv("SKEP_TEST_ENGINE") == "postgres" }

type database interface {
	store.DB
	io.Closer
}

// newDatabase returns the way to open, and to open again, a database of the test's own.
func newDatabase(t testing.TB, dir, relayKey string) func() (database, error) {
	if OnPostgres() {
		url := postgrestest.Borrow(t)
		return func() (database, error) { return postgres.Open(context.Background(), url, relayKey) }
	}

	path := filepath.Join(dir, "skep.db")
	empty, err := emptySQLite()
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(path, empty, 0o600))
	return func() (database, error) { return sqlite.Open(context.Background(), path) }
}

// emptySQLite is the content of a file that has Skep's tables, and no rows. Tests copy it,
// as making the tables costs more than most tests.
var emptySQLite = sync.OnceValues(func() ([]byte, error) {
	dir, err := os.MkdirTemp("", "skep")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)

	path := filepath.Join(dir, "skep.db")
	db, err := sqlite.Open(context.Background(), path)
	if err != nil {
		return nil, err
	}
	if err := db.Close(); err != nil {
		return nil, err
	}
	return os.ReadFile(path)
})
