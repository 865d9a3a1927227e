package secrets_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/app/reach/secrets"
)

func TestEitherKeyOpensItUntilThatKeyIsReplaced(t *testing.T) {
	path := filepath.Join(t.TempDir(), "secrets")
	open := func(first, second string) (*secrets.File, error) {
		return secrets.Open(path, []byte(first), []byte(second))
	}

	file, err := open("relay 1", "host 1")
	require.NoError(t, err)
	require.NoFileExists(t, path)

	require.NoError(t, file.Set("node", []byte("its key")))
	require.NoError(t, file.Set("gone", []byte("soon")))
	require.NoError(t, file.Set("gone", nil))
	require.NoError(t, file.Close())
	require.ErrorIs(t, file.Set("late", []byte("x")), fs.ErrClosed)

	for _, keys := range [][2]string{{"relay 2", "host 1"}, {"relay 2", "host 2"}} {
		file, err = open(keys[0], keys[1])
		require.NoError(t, err)
		require.Equal(t, []string{"node"}, file.Names())

		value, _ := file.Get("node")
		require.Equal(t, "its key", string(value))
	}

	_, err = open("relay 1", "host 1")
	require.ErrorIs(t, err, secrets.ErrUnreadable)

	require.NoError(t, os.WriteFile(path, []byte("["), 0o600))
	_, err = open("relay 2", "host 2")
	require.ErrorIs(t, err, secrets.ErrUnreadable)
}
