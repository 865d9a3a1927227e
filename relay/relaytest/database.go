package relaytest

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"testing"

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
	return func() (database, error) { return sqlite.Open(context.Background(), filepath.Join(dir, "skep.db")) }
}
