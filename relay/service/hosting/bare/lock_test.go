package bare

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/relay/relaytest/gittest"
)

// Two Folders on one directory stand for two replicas: they share nothing but files.
func TestReplicasTakeTurnsOnASharedVolume(t *testing.T) {
	gittest.Require(t)
	dir := t.TempDir()
	open := func() *Repository {
		r, err := NewFolder(dir).Open(t.Context(), "id")
		require.NoError(t, err)
		return r
	}
	first, gitsLock := open(), filepath.Join(dir, "id.git", "packed-refs.lock")
	push, err := first.newQuarantine()
	require.NoError(t, err)
	var second *Repository
	require.NoError(t, first.locked(func() error {
		require.NoError(t, os.WriteFile(gitsLock, nil, 0o600))
		second = open()
		require.DirExists(t, push.dir, "a replica that starts leaves another's push alone")
		require.FileExists(t, gitsLock)
		lock, _ := fileLock(second.dir)
		free, err := lock.TryLock()
		require.False(t, free)
		return err
	}))

	// As if the first had died.
	require.NoError(t, push.lock.Close())
	require.NoError(t, second.Tidy(t.Context()))
	require.NoFileExists(t, gitsLock)
	open()
	require.NoDirExists(t, push.dir)
}
