package datadir_test

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/app/host/datadir"
	"github.com/skep-relay/skep/app/problem"
)

func TestOneOwnerAtATime(t *testing.T) {
	path := t.TempDir()
	first, err := datadir.Open(path)
	require.NoError(t, err)
	_, err = datadir.Open(path)
	require.Equal(t, problem.FolderInUse, problem.From(err).Kind)

	_ = os.Remove(filepath.Join(path, "skep.lock")) // Windows refuses.
	_, err = datadir.Open(path)
	require.Equal(t, problem.FolderInUse, problem.From(err).Kind)
	require.True(t, datadir.InUse(path))

	require.NoError(t, first.Close())
	require.False(t, datadir.InUse(path))
	second, err := datadir.Open(path)
	require.NoError(t, err)
	require.NoError(t, second.Close())
}

func TestUnwritable(t *testing.T) {
	file := filepath.Join(t.TempDir(), "file")
	require.NoError(t, os.WriteFile(file, nil, 0o600))
	_, err := datadir.Open(filepath.Join(file, "data"))
	require.Equal(t, problem.FolderUnwritable, problem.From(err).Kind)
	require.ErrorContains(t, err, "--data")
}

func TestSocketIsPrivateAtAnyDepth(t *testing.T) {
	for _, name := range []string{"a", strings.Repeat("deep", 40)} {
		path := filepath.Join(t.TempDir(), name)
		dir, err := datadir.Open(path)
		require.NoError(t, err)
		l, err := dir.Listen()
		require.NoError(t, err)

		conn, err := datadir.Dial(t.Context(), path)
		require.NoError(t, err)
		require.NoError(t, conn.Close())
		folder := filepath.Dir(l.Addr().String())
		if runtime.GOOS != "windows" {
			info, err := os.Stat(folder)
			require.NoError(t, err)
			require.Equal(t, os.FileMode(0o700), info.Mode().Perm())
		}

		require.NoError(t, l.Close())
		require.NoError(t, dir.Close())
		require.NoDirExists(t, folder)
	}
}
