package backup

import (
	"archive/tar"
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// Whatever an archive holds, only plain files and folders come of it, inside the folder given.
func FuzzExtract(f *testing.F) {
	f.Add("skep.db", byte(tar.TypeReg), []byte{})
	f.Add("git/a.git/refs/heads/", byte(tar.TypeDir), []byte{})
	f.Add("git/a.git/refs/../../../../outside", byte(tar.TypeReg), []byte{})
	f.Add("git/a.git/hooks/update", byte(tar.TypeReg), []byte{})
	f.Add("files/link", byte(tar.TypeSymlink), []byte("not a header"))

	f.Fuzz(func(t *testing.T, name string, kind byte, rest []byte) {
		var archive bytes.Buffer
		header := &tar.Header{Name: name, Typeflag: kind, Linkname: "..", Mode: 0o777}
		if tar.NewWriter(&archive).WriteHeader(header) != nil {
			return
		}
		archive.Write(rest)

		root := t.TempDir()
		dir := filepath.Join(root, "data")
		require.NoError(t, os.Mkdir(dir, 0o700))
		reader := &Reader{tar: tar.NewReader(&archive)}
		_ = reader.extract(dir) // A refused archive must do no harm either.

		beside, err := os.ReadDir(root)
		require.NoError(t, err)
		require.Len(t, beside, 1)
		err = fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
			require.NoError(t, err)
			if !entry.IsDir() {
				require.True(t, entry.Type().IsRegular(), path)
				require.Regexp(t, carried, path)
			}
			return nil
		})
		require.NoError(t, err)
	})
}

// A file that was not made with the passphrase is refused, with one of the known reasons.
func FuzzNewReader(f *testing.F) {
	head := ageIntro + scryptLine + strings.Repeat("A", saltLength)
	rest := "\n" + strings.Repeat("A", 43) + "\n--- " + strings.Repeat("A", 43) + "\n"
	f.Add(head + " 1" + rest)
	f.Add(head + " 99" + rest)
	f.Add(head)
	f.Add("")

	costly := regexp.MustCompile(` (1[0-9]|20)\n`)
	f.Fuzz(func(t *testing.T, file string) {
		if costly.MatchString(file) {
			t.Skip("this work factor is allowed, and takes seconds")
		}

		_, err := NewReader(strings.NewReader(file), "beeswax")
		require.True(t, IsUnusable(err), err)
	})
}
