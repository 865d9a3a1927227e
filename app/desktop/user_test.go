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

// user has a desktop session, and the desktop build that SKEP_DESKTOP_BIN names,
// as "make test-window" sets it.
type user struct {
	*apptest.Session
	t    *testing.T
	data string
}

func newUser(t *testing.T) *user {
	require.FileExists(t, os.Getenv("SKEP_DESKTOP_BIN"))
	return &user{apptest.NewSession(t), t, filepath.Join(t.TempDir(), "my data")}
}

// logIn starts a display and a window manager.
func (u *user) logIn() {
	u.StartDisplay()
	apptest.Background(u.t, u.Command("evilwm", "--fn", "fixed"))
}

func (u *user) skep(args ...string) *exec.Cmd {
	return u.Command(os.Getenv("SKEP_DESKTOP_BIN"), append(args, "--data", u.data)...)
}

// start runs Skep on a free port, and returns once its relay runs.
func (u *user) start(args ...string) *exec.Cmd {
	cmd := u.skep(append(args, "--listen", "127.0.0.1:0")...)
	cmd.Stderr = u.t.Output()
	apptest.Background(u.t, cmd)
	// A command that came first would take the folder for itself.
	u.await("the folder to be taken", u.holdsFolder)
	u.await("the relay to run", func() bool { return u.status().State == api.Running })
	return cmd
}

// run returns what a command printed. It must succeed.
func (u *user) run(cmd *exec.Cmd) string {
	u.t.Helper()
	cmd.Stderr = u.t.Output()
	out, err := cmd.Output()
	require.NoError(u.t, err, cmd.Args)
	return strings.TrimSpace(string(out))
}

func (u *user) status() (status api.Status) {
	if out, err := u.skep("status", "--json").Output(); err == nil {
		require.NoError(u.t, json.Unmarshal(out, &status))
	}
	return status
}

func (u *user) await(what string, condition func() bool) {
	u.t.Helper()
	for deadline := time.Now().Add(2 * apptest.Patience); !condition(); time.Sleep(200 * time.Millisecond) {
		require.True(u.t, time.Now().Before(deadline), "waited in vain for %s", what)
	}
}

// onWindow runs xdotool's commands on Skep's window, and reports whether one is showing.
func (u *user) onWindow(commands ...string) bool {
	args := append([]string{"search", "--onlyvisible", "--name", "^Skep$"}, commands...)
	return u.Command("xdotool", args...).Run() == nil
}

// press types into the window.
func (u *user) press(keys ...string) {
	u.onWindow(append([]string{"windowactivate", "key", "--window", "0"}, keys...)...)
}

// awaitText waits until the window shows these words, which it reads by copying the page.
// It closes any dialog that is in the way, such as the first run's offer of backups.
func (u *user) awaitText(words string) {
	u.t.Helper()
	u.await("the window to say "+words, func() bool {
		u.press("Escape", "ctrl+a", "ctrl+c")
		page, _ := u.Command("xclip", "-out", "-selection", "clipboard").Output()
		return strings.Contains(string(page), words)
	})
}

// closeWindow does what the close button does, by the window manager's keys for it.
func (u *user) closeWindow() { u.press("ctrl+alt+Escape") }

// holdsFolder reports whether a Skep has the data folder, or failed to give it up.
func (u *user) holdsFolder() bool {
	_, err := os.Stat(filepath.Join(u.data, "skep.run"))
	return err == nil
}
