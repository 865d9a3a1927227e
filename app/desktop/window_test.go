//go:build window && linux

package desktop_test

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/app/control/api"
)

// The browser tests cover the screens. These show that the real window loads them,
// reaches the relay, and keeps its place on the desktop.

func TestFromFirstRunToQuit(t *testing.T) {
	u := newUser(t)
	out, err := u.skep().CombinedOutput()
	require.Error(t, err)
	require.Contains(t, string(out), "no display")

	u.StartKeychain()
	u.logIn()
	panel := u.startPanel()
	window := u.start()
	panel.awaitItem("Waiting to be set up")

	// WebKit tells nobody when its page is ready, so answer the first run's
	// question, in the field that has the focus, until the answer arrives.
	u.await("the first run's answer", func() bool {
		u.press("z", "Return")
		return u.status().SetupDone
	})
	require.Contains(t, u.status().Name, "z")
	require.EqualValues(t, "keychain", u.status().KeyStore)

	u.closeWindow()
	panel.awaitNotice("Skep is still running")
	u.await("the window to close", func() bool { return !u.onWindow() })

	panel.awaitItem("Private, only on this computer, 0 connected")
	panel.choose("Copy a new invite")
	copied := panel.awaitNotice("Invite copied: It works only on this computer")
	panel.dismiss(copied)
	link := u.run(u.Command("xclip", "-out", "-selection", "clipboard"))
	u.run(u.skep("join", link, "--name", "guest"))
	joined := panel.awaitNotice("Someone joined")
	require.Error(t, u.skep("join", link, "--name", "another").Run(), "it admits one key")

	guarded := strings.Fields(u.run(u.skep("invite", "create", "--needs-approval")))[0]
	require.Error(t, u.skep("join", guarded, "--name", "stranger").Run())
	asks := panel.awaitNotice("Someone asks to join")
	require.False(t, u.onWindow(), "a dismissal is no click")

	panel.click(joined)
	u.awaitText("Role\tJoined") // the table of members
	panel.click(asks)
	u.awaitText("Whoever opens an invite link")
	u.closeWindow()
	u.await("the window to close", func() bool { return !u.onWindow() })

	u.run(u.skep())
	u.await("a second launch to show the window", func() bool { return u.onWindow() })

	// With no tray to go to, closing asks. The safe answer has the focus, and Quit is next.
	panel.removeTray()
	u.closeWindow()
	require.Equal(t, api.Running, u.status().State)
	require.True(t, u.onWindow())
	u.await("the answer to quit", func() bool {
		u.closeWindow() // again, in case the keys came before the question
		u.onWindow("sleep", "0.5", "key", "--window", "0", "Tab", "Return")
		return !u.holdsFolder()
	})
	require.NoError(t, window.Wait())

	log, err := os.ReadFile(filepath.Join(u.data, "skep.log"))
	require.NoError(t, err)
	require.Contains(t, string(log), "the window opens")
}

func TestAWindowAttachesToServeAndLeavesItRunning(t *testing.T) {
	u := newUser(t)
	serve := u.start("serve", "--key-store", "file", "--open")
	u.run(u.skep("setup", "--name", "Apiary"))
	u.logIn()
	panel := u.startPanel()

	window := u.start("--background")
	panel.awaitItem("Open to everyone, only on this computer, 0 connected")
	u.await("the window to hide", func() bool { return !u.onWindow() }) // Wails shows it for a moment first.
	panel.choose("Open Skep")
	u.await("the window", func() bool { return u.onWindow() })

	panel.choose("Quit Skep")
	require.NoError(t, window.Wait())
	require.Equal(t, api.Running, u.status().State)

	// On its own again, it stops at a signal without asking, even while it is starting.
	require.NoError(t, serve.Process.Signal(syscall.SIGTERM))
	require.NoError(t, serve.Wait())
	window = u.start("--background")
	require.NoError(t, window.Process.Signal(syscall.SIGTERM))
	require.NoError(t, window.Wait())
	require.False(t, u.holdsFolder())
}
