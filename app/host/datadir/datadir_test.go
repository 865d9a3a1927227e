package datadir_test

import (
	"io"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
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

		go func() { // A pipe takes no caller until then.
			if conn, err := l.Accept(); err == nil {
				_, _ = io.Copy(io.Discard, conn)
				_ = conn.Close()
			}
		}()
		conn, err := datadir.Dial(t.Context(), path)
		require.NoError(t, err)
		require.NoError(t, conn.Close())
		folder := filepath.Dir(l.Addr().String())
		if runtime.GOOS != "windows" {
			info, err := os.Stat(folder)
			require.NoError(t, err)
			require.Equal(t, os.FileMode(0o700), info.Mode().Perm())
			defer require.NoDirExists(t, folder)
		}

		require.NoError(t, l.Close())
		require.NoError(t, dir.Close())
		_, err = datadir.Dial(t.Context(), path)
		require.Error(t, err)
	}
}

func TestTheLogIsBoundedAndNeedsNoStandardError(t *testing.T) {
	defer debug.SetCrashOutput(nil, debug.CrashOptions{}) //nolint:errcheck // Windows removes no open file.
	path := filepath.Join(t.TempDir(), "new")
	log := datadir.NewLog(path, (*os.File)(nil))
	require.NoDirExists(t, path)

	long := strings.Repeat("x", 4<<20)
	for _, line := range []string{"first\n", long, "second\n", long, "third\n"} {
		_, err := io.WriteString(log, line)
		require.NoError(t, err)
	}

	for name, want := range map[string]string{"skep.log": "third\n", "skep.log.old": "second\n" + long} {
		kept, err := os.ReadFile(filepath.Join(path, name))
		require.NoError(t, err)
		require.True(t, want == string(kept), name)
	}
}
