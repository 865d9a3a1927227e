//go:build window && linux

package desktop_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/app/apptest"
	"github.com/skep-relay/skep/app/control/api"
)

// desk is a user's session, with the desktop build that SKEP_DESKTOP_BIN names,
// as "make test-window" sets it.
type desk struct {
	*apptest.Session
	t    *testing.T
	data string
}

func newDesk(t *testing.T) *desk {
	require.FileExists(t, os.Getenv("SKEP_DESKTOP_BIN"))
	return &desk{apptest.NewSession(t), t, filepath.Join(t.TempDir(), "my data")}
}

// logIn starts a display and a window manager.
func (d *desk) logIn() {
	d.StartDisplay()
	apptest.Background(d.t, d.Command("evilwm", "--fn", "fixed"))
}

func (d *desk) skep(args ...string) *exec.Cmd {
	return d.Command(os.Getenv("SKEP_DESKTOP_BIN"), append(args, "--data", d.data)...)
}

// start runs Skep on a free port, and returns once its relay runs.
func (d *desk) start(args ...string) *exec.Cmd {
	cmd := d.skep(append(args, "--listen", "127.0.0.1:0")...)
	cmd.Stderr = d.t.Output()
	apptest.Background(d.t, cmd)
	// A command that came first would take the folder for itself.
	d.await("the folder to be taken", d.holdsFolder)
	d.await("the relay to run", func() bool { return d.status().State == api.Running })
	return cmd
}

// run returns what a command printed. It must succeed.
func (d *desk) run(cmd *exec.Cmd) string {
	d.t.Helper()
	cmd.Stderr = d.t.Output()
	out, err := cmd.Output()
	require.NoError(d.t, err, cmd.Args)
	return strings.TrimSpace(string(out))
}

func (d *desk) status() (status api.Status) {
	if out, err := d.skep("status", "--json").Output(); err == nil {
		require.NoError(d.t, json.Unmarshal(out, &status))
	}
	return status
}

func (d *desk) await(what string, condition func() bool) {
	d.t.Helper()
	for deadline := time.Now().Add(2 * apptest.Patience); !condition(); time.Sleep(200 * time.Millisecond) {
		require.True(d.t, time.Now().Before(deadline), "waited in vain for %s", what)
	}
}

// onWindow runs xdotool's commands on Skep's window, and reports whether one is showing.
func (d *desk) onWindow(commands ...string) bool {
	args := append([]string{"search", "--onlyvisible", "--name", "^Skep$"}, commands...)
	return d.Command("xdotool", args...).Run() == nil
}

// press types into the window.
func (d *desk) press(keys ...string) {
	d.onWindow(append([]string{"windowactivate", "key", "--window", "0"}, keys...)...)
}

// awaitText waits until the window shows these words, which it reads by copying the page.
// It closes any dialog that is in the way, such as the first run's offer of backups.
func (d *desk) awaitText(words string) {
	d.t.Helper()
	d.await("the window to say "+words, func() bool {
		d.press("Escape", "ctrl+a", "ctrl+c")
		page, _ := d.Command("xclip", "-out", "-selection", "clipboard").Output()
		return strings.Contains(string(page), words)
	})
}

// closeWindow does what the close button does, by the window manager's keys for it.
func (d *desk) closeWindow() { d.press("ctrl+alt+Escape") }

// holdsFolder reports whether a Skep has the data folder, or failed to give it up.
func (d *desk) holdsFolder() bool {
	_, err := os.Stat(filepath.Join(d.data, "skep.run"))
	return err == nil
}
