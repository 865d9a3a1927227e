package storagetest

import (
	"errors"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/relay/base/community"
	"github.com/skep-relay/skep/relay/core/store"
)

var errRefused = errors.New("refused")

// Database checks an engine's transactions, text and search. Each call of open gives an
// empty database. The features' stores are checked over the wire, on each engine.
func Database(t *testing.T, open func(*testing.T) store.DB) {
	for name, check := range map[string]func(*testing.T, store.DB){
		"a step that fails halfway spoils its batch": checkSteps,
		"a failed write is undone alone":             checkSavepoints,
		"a read sees one moment":                     checkSnapshots,
		"any string comes back as it went in":        checkText,
		"search finds what the query means":          checkSearch,
		"expecting events changes no answer":         checkExpect,
	} {
		t.Run(name, func(t *testing.T) { check(t, open(t)) })
	}
}

func begin(t *testing.T, db store.DB) store.Batch {
	t.Helper()
	batch, err := db.Begin(t.Context())
	require.NoError(t, err)
	return batch
}

// write commits f, in the first community.
func write(t *testing.T, db store.DB, f func(store.Tx) error) {
	t.Helper()
	batch := begin(t, db)
	require.NoError(t,
		errors.Join(batch.Atomically(func() error { return f(batch.In(community.First)) }), batch.Commit()))
}

func found(tx store.Tx, uuid string) error {
	_, err := tx.Communities.Create(uuid)
	return err
}

func uuids(t *testing.T, tx store.Tx) (list []string) {
	t.Helper()
	all, err := tx.Communities.All()
	require.NoError(t, err)
	for _, c := range all {
		list = append(list, c.UUID)
	}
	return list
}

func read(t *testing.T, db store.DB, f func(store.Tx)) {
	t.Helper()
	require.NoError(t, db.Read(t.Context(), community.First, func(tx store.Tx) error {
		f(tx)
		return nil
	}))
}

func checkSteps(t *testing.T, db store.DB) {
	attempt := func(uuid string, halfway bool) error {
		batch := begin(t, db)
		require.NoError(t, batch.Step(func() error { return found(batch.In(0), uuid) }))
		require.ErrorIs(t, batch.Step(func() error {
			if halfway {
				require.NoError(t, found(batch.In(0), "halfway"))
			}
			return errRefused
		}), errRefused)
		return batch.Commit()
	}

	require.ErrorIs(t, attempt("lost", true), errRefused)
	require.NoError(t, attempt("kept", false))
	read(t, db, func(tx store.Tx) { require.Equal(t, []string{"kept"}, uuids(t, tx)) })
}

func checkSavepoints(t *testing.T, db store.DB) {
	batch := begin(t, db)
	tx := batch.In(0)
	require.NoError(t, batch.Atomically(func() error { return found(tx, "before") }))
	require.ErrorIs(t, batch.Atomically(func() error { return errors.Join(found(tx, "refused"), errRefused) }),
		errRefused)
	require.Error(t, batch.Atomically(func() error { return errors.Join(found(tx, "twice"), found(tx, "twice")) }),
		"the engine refuses")
	require.NoError(t, batch.Atomically(func() error { return found(tx, "after") }))
	require.NoError(t, batch.Commit())
	read(t, db, func(tx store.Tx) { require.Equal(t, []string{"before", "after"}, uuids(t, tx)) })
}

func checkSnapshots(t *testing.T, db store.DB) {
	batch := begin(t, db)
	require.NoError(t, batch.Atomically(func() error { return found(batch.In(0), "new") }))
	require.Equal(t, []string{"new"}, uuids(t, batch.In(0)), "a batch sees its own writes")
	read(t, db, func(tx store.Tx) {
		require.Empty(t, uuids(t, tx))
		require.NoError(t, batch.Commit())
		require.Empty(t, uuids(t, tx))
	})

	read(t, db, func(tx store.Tx) { require.Equal(t, []string{"new"}, uuids(t, tx)) })
}

func checkText(t *testing.T, db store.DB) {
	texts := []string{"a\x00b", "\x01", "\x0100", "\xff\xc3", "\uFFFD", "é 🐝", `'; -- ? $1 \ %`, "ends with a space "}
	for _, text := range texts {
		write(t, db, func(tx store.Tx) error { return found(tx, text) })
	}
	read(t, db, func(tx store.Tx) { require.Equal(t, texts, uuids(t, tx)) })
}
