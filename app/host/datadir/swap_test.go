package datadir_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/app/host/datadir"
)

func TestOpenFinishesASwapFromWhereverACrashLeftIt(t *testing.T) {
	moves := [][2]string{
		{"db", "set-aside/1/db"}, {"log", "set-aside/1/log"}, {"skep.swap/db", "db"}, {"skep.swap/keys", "keys"},
	}
	for done := range len(moves) + 1 {
		dir := t.TempDir()
		require.NoError(t, os.CopyFS(dir, fstest.MapFS{
			"db": {Data: []byte("old")}, "log": {Data: []byte("old")}, "notes": {Data: []byte("mine")},
			"set-aside/1":  {Mode: fs.ModeDir},
			"skep.swap/db": {Data: []byte("new")}, "skep.swap/keys": {Data: []byte("new")},
			"skep.swap/plan.json": {Data: []byte(`{"aside":"1","out":["db","log"],"in":["db","keys"]}`)},
		}))
		for _, move := range moves[:done] {
			require.NoError(t, os.Rename(filepath.Join(dir, move[0]), filepath.Join(dir, move[1])))
		}
		if done == 0 {
			require.NoError(t, os.RemoveAll(filepath.Join(dir, "set-aside")))
		}
		folder, err := datadir.Open(dir)
		require.NoError(t, err)
		for name, want := range map[string]string{
			"db": "new", "keys": "new", "notes": "mine", "set-aside/1/db": "old", "set-aside/1/log": "old",
		} {
			content, err := os.ReadFile(folder.Path(name))
			require.NoError(t, err)
			require.Equal(t, want, string(content), "%s after %d moves", name, done)
		}
		require.False(t, folder.Has("log", "skep.swap"))
		require.NoError(t, folder.Close())
	}
}
