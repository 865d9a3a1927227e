package sqlite_test

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/relay/core/store"
	"github.com/skep-relay/skep/storage/sqlite"
	"github.com/skep-relay/skep/storage/storagetest"
)

func TestContract(t *testing.T) {
	storagetest.Database(t, func(t *testing.T) store.DB {
		db, err := sqlite.Open(t.Context(), filepath.Join(t.TempDir(), "skep.db"))
		require.NoError(t, err)
		t.Cleanup(func() { require.NoError(t, db.Close()) })
		return db
	})
}
