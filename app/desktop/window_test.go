//go:build window && linux

package desktop_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/app/apptest"
	"github.com/skep-relay/skep/app/control"
)

// TestWindow drives the desktop build named by SKEP_DESKTOP_BIN, as "make
// test-window" sets it. The browser tests cover the screens; this shows that
// the real window loads them and reaches the relay in its process.
func TestWindow(t *testing.T) {
	skep, data := os.Getenv("SKEP_DESKTOP_BIN"), filepath.Join(t.TempDir(), "data")
	require.FileExists(t, skep)
	session := apptest.NewSession(t)

	out, err := session.Command(skep, "--data", data).CombinedOutput()
	require.Error(t, err)
	require.Contains(t, string(out), "no display")

	session.StartKeychain()
	session.StartDisplay()
	window := session.Command(skep, "--data", data, "--listen", "127.0.0.1:0")
	window.Stderr = t.Output()
	apptest.Background(t, window)

	// WebKit tells nobody when its page is ready, so answer the first run's
	// question, in the field that has the focus, until the answer arrives.
	var status control.Status
	for deadline := time.Now().Add(2 * apptest.Patience); !status.SetupDone; time.Sleep(200 * time.Millisecond) {
		require.True(t, time.Now().Before(deadline), "the first run was never answered: %+v", status)
		_ = session.Command("xdotool", "search", "--onlyvisible", "--name", "^Skep$", "windowfocus", "key", "--window", "0", "z", "Return").Run()
		if out, err := session.Command(skep, "status", "--json", "--data", data).Output(); err == nil {
			require.NoError(t, json.Unmarshal(out, &status))
		}
	}
	require.Contains(t, status.Name, "z")
	require.Equal(t, control.Running, status.State)
	require.EqualValues(t, "keychain", status.KeyStore)

	require.NoError(t, window.Process.Signal(syscall.SIGTERM))
	require.NoError(t, window.Wait())
	require.NoDirExists(t, filepath.Join(data, "skep.run"), "the folder was not given up cleanly")
}
