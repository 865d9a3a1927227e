package cli_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/app/apptest"
	"github.com/skep-relay/skep/app/control/api"
)

// serveOnce starts a daemon in the session, stops it, and returns its status.
func serveOnce(t *testing.T, session *apptest.Session, data string) (status api.Status) {
	t.Helper()
	cmd := session.Command("skep", "serve", "--json", "--listen", "127.0.0.1:0", "--data", data)
	cmd.Stderr = t.Output()
	require.NoError(t, json.Unmarshal([]byte(apptest.Line(t, apptest.Background(t, cmd))), &status))
	require.NoError(t, cmd.Process.Signal(os.Interrupt))
	require.NoError(t, cmd.Wait())
	return status
}

func TestRealKeychain(t *testing.T) {
	t.Parallel()
	session, root := apptest.NewSession(t), t.TempDir()
	data, moved, fresh := filepath.Join(root, "data"), filepath.Join(root, "moved"), filepath.Join(root, "fresh")

	none := serveOnce(t, session, filepath.Join(root, "no-keychain"))
	require.EqualValues(t, "file", none.KeyStore)

	session.StartKeychain()
	first := serveOnce(t, session, data)
	require.EqualValues(t, "keychain", first.KeyStore)
	require.NoError(t, os.Rename(data, moved))
	again := serveOnce(t, session, moved)
	require.Equal(t, first.RelayPubkey, again.RelayPubkey)
	require.Equal(t, first.HostPubkey, again.HostPubkey)

	session.LockKeychain()
	for _, dir := range []string{moved, fresh} {
		out, err := session.Command("skep", "serve", "--listen", "127.0.0.1:0", "--data", dir).CombinedOutput()
		require.Error(t, err)
		require.Contains(t, string(out), "Unlock the keychain")
		require.NoFileExists(t, filepath.Join(dir, "relay.key"))
	}
}
