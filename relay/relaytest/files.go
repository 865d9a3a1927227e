package relaytest

import (
	"errors"
	"io/fs"
	"os"
	"testing"

	"github.com/stretchr/testify/require"
)

// FilesIn returns the content of each file below a folder, by its path there. It passes over
// what a running relay removes meanwhile.
func FilesIn(t testing.TB, dir string) map[string][]byte {
	t.Helper()
	folder, files := os.DirFS(dir), map[string][]byte{}
	read := func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			files[name], err = fs.ReadFile(folder, name)
		}
		if name != "." && errors.Is(err, fs.ErrNotExist) {
			delete(files, name)
			return nil
		}
		return err
	}

	require.NoError(t, fs.WalkDir(folder, ".", read))
	return files
}
