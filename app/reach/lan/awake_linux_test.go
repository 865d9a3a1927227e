package lan_test

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/godbus/dbus/v5"
	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/app/apptest"
	"github.com/skep-relay/skep/app/reach/lan"
)

// logind hands out locks as the real one does: the writing end of a pipe.
type logind chan lock

type lock struct {
	terms         string
	reader, given *os.File
}

func (l logind) Inhibit(what, _, _, mode string) (dbus.UnixFD, *dbus.Error) {
	reader, given, err := os.Pipe()
	if err != nil {
		return 0, dbus.MakeFailedError(err)
	}
	fd := dbus.UnixFD(given.Fd())
	l <- lock{what + " " + mode, reader, given}
	return fd, nil
}

// awaitRelease returns once the lock's taker has closed it.
func (l lock) awaitRelease(t *testing.T) {
	require.NoError(t, l.given.Close())
	_, err := io.ReadAll(l.reader)
	require.NoError(t, err)
}

func TestTheComputerStaysAwakeWhileSharedAndPluggedIn(t *testing.T) {
	if !apptest.Isolated(t) {
		return
	}
	require.NoError(t, syscall.Mount("tmpfs", "/sys/class", "tmpfs", 0, ""))
	power := func(supply, name, value string) {
		dir := filepath.Join("/sys/class/power_supply", supply)
		require.NoError(t, os.MkdirAll(dir, 0o700))
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(value+"\n"), 0o600))
	}
	power("BAT0", "status", "Charging")
	power("mouse", "status", "Discharging")
	power("mouse", "scope", "Device")
	session := apptest.NewSession(t)
	_, address, _ := strings.Cut(session.Env[len(session.Env)-1], "=")
	t.Setenv("DBUS_SYSTEM_BUS_ADDRESS", address)
	home(t)

	s := apptest.Start(t, "lan=true", "keep-awake=true")
	require.Contains(t, finding(t, s, "sharing").Text, "cannot keep this computer awake")

	bus, err := dbus.Connect(address)
	require.NoError(t, err)
	defer bus.Close()
	locks := make(logind, 1)
	require.NoError(t, bus.Export(locks, "/org/freedesktop/login1", "org.freedesktop.login1.Manager"))
	_, err = bus.RequestName("org.freedesktop.login1", 0)
	require.NoError(t, err)

	require.NoError(t, s.Restart("keep-awake=true"))
	require.Empty(t, locks, "it is not shared yet")
	share(t, s, "", true)
	held := <-locks
	require.Equal(t, "sleep block", held.terms)

	power("BAT0", "status", "Discharging")
	s.Clock.Advance(lan.LookEvery)
	held.awaitRelease(t)

	power("BAT0", "status", "Full")
	share(t, s, "", true)
	held = <-locks
	share(t, s, "", false)
	held.awaitRelease(t)
}
