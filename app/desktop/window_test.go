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
	d := newDesk(t)
	out, err := d.skep().CombinedOutput()
	require.Error(t, err)
	require.Contains(t, string(out), "no display")

	d.StartKeychain()
	d.logIn()
	panel := d.startPanel()
	window := d.start()
	panel.awaitItem("Waiting to be set up")

	// WebKit tells nobody when its page is ready, so answer the first run's
	// question, in the field that has the focus, until the answer arrives.
	d.await("the first run's answer", func() bool {
		d.press("z", "Return")
		return d.status().SetupDone
	})
	require.Contains(t, d.status().Name, "z")
	require.EqualValues(t, "keychain", d.status().KeyStore)

	d.closeWindow()
	panel.awaitNotice("Skep is still running")
	d.await("the window to close", func() bool { return !d.onWindow() })

	panel.awaitItem("Private, only on this computer, 0 connected")
	panel.choose("Copy a new invite")
	copied := panel.awaitNotice("Invite copied: It works only on this computer")
	panel.dismiss(copied)
	link := d.run(d.Command("xclip", "-out", "-selection", "clipboard"))
	d.run(d.skep("join", link, "--name", "guest"))
	joined := panel.awaitNotice("Someone joined")
	require.Error(t, d.skep("join", link, "--name", "another").Run(), "it admits one key")

	guarded := strings.Fields(d.run(d.skep("invite", "create", "--needs-approval")))[0]
	require.Error(t, d.skep("join", guarded, "--name", "stranger").Run())
	asks := panel.awaitNotice("Someone asks to join")
	require.False(t, d.onWindow(), "a dismissal is no click")

	panel.click(joined)
	d.awaitText("Role\tJoined") // the table of members
	panel.click(asks)
	d.awaitText("Whoever opens an invite link")
	d.closeWindow()
	d.await("the window to close", func() bool { return !d.onWindow() })

	d.run(d.skep())
	d.await("a second launch to show the window", func() bool { return d.onWindow() })

	// With no tray to go to, closing asks. The safe answer has the focus, and Quit is next.
	panel.removeTray()
	d.closeWindow()
	require.Equal(t, api.Running, d.status().State)
	require.True(t, d.onWindow())
	d.await("the answer to quit", func() bool {
		d.closeWindow() // again, in case the keys came before the question
		d.onWindow("sleep", "0.5", "key", "--window", "0", "Tab", "Return")
		return !d.holdsFolder()
	})
	require.NoError(t, window.Wait())

	log, err := os.ReadFile(filepath.Join(d.data, "skep.log"))
	require.NoError(t, err)
	require.Contains(t, string(log), "the window opens")
}

func TestAWindowAttachesToServeAndLeavesItRunning(t *testing.T) {
	d := newDesk(t)
	serve := d.start("serve", "--key-store", "file", "--open")
	d.run(d.skep("setup", "--name", "Apiary"))
	d.logIn()
	panel := d.startPanel()

	window := d.start("--background")
	panel.awaitItem("Open to everyone, only on this computer, 0 connected")
	d.await("the window to hide", func() bool { return !d.onWindow() }) // Wails shows it for a moment first.
	panel.choose("Open Skep")
	d.await("the window", func() bool { return d.onWindow() })

	panel.choose("Quit Skep")
	require.NoError(t, window.Wait())
	require.Equal(t, api.Running, d.status().State)

	// On its own again, it stops at a signal without asking, even while it is starting.
	require.NoError(t, serve.Process.Signal(syscall.SIGTERM))
	require.NoError(t, serve.Wait())
	window = d.start("--background")
	require.NoError(t, window.Process.Signal(syscall.SIGTERM))
	require.NoError(t, window.Wait())
	require.False(t, d.holdsFolder())
}
