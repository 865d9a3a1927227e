//go:build desktop

package desktop

import (
	"errors"

	"fyne.io/systray"
	"github.com/godbus/dbus/v5"
)

// runTray needs only a session bus, on which a tray may yet appear.
func (*window) runTray(ready func()) {
	bus, err := sessionBus()
	if err != nil {
		return
	}
	_ = bus.Close()

	systray.Run(func() {
		systray.SetTitle("Skep")
		ready()
	}, nil)
}

// trayShown reports whether anything draws tray icons, as plain GNOME does not.
// The tray library claims success either way.
func trayShown() bool {
	bus, err := sessionBus()
	if err != nil {
		return false
	}
	defer bus.Close()

	host, err := bus.Object("org.kde.StatusNotifierWatcher", "/StatusNotifierWatcher").
		GetProperty("org.kde.StatusNotifierWatcher.IsStatusNotifierHostRegistered")
	if err != nil {
		return false
	}
	return host.Value() == true
}

// stopTray has nothing to do: the icon goes when the process leaves the bus.
func stopTray() {}

// sessionBus returns a connection for the caller to close. It starts no bus where there is none.
func sessionBus() (*dbus.Conn, error) {
	// A click must not be overtaken by the closing that follows it.
	bus, err := dbus.SessionBusPrivateNoAutoStartup(dbus.WithSignalHandler(dbus.NewSequentialSignalHandler()))
	if err != nil {
		return nil, err
	}

	if err := bus.Auth(nil); err != nil {
		return nil, errors.Join(err, bus.Close())
	}
	if err := bus.Hello(); err != nil {
		return nil, errors.Join(err, bus.Close())
	}
	return bus, nil
}
