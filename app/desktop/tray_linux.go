//go:build desktop

package desktop

import "github.com/godbus/dbus/v5"

// trayPossible reports whether there is a session bus, on which a tray may yet appear.
func trayPossible() bool { return onBus(func(*dbus.Conn) bool { return true }) }

// trayShown reports whether anything draws tray icons, as plain GNOME does not.
// The tray library claims success either way.
func trayShown() bool {
	return onBus(func(bus *dbus.Conn) bool {
		host, err := bus.Object("org.kde.StatusNotifierWatcher", "/StatusNotifierWatcher").
			GetProperty("org.kde.StatusNotifierWatcher.IsStatusNotifierHostRegistered")
		if err != nil {
			return false
		}
		return host.Value() == true
	})
}

// onBus asks a question of the session bus. It starts no bus where there is none.
func onBus(ask func(*dbus.Conn) bool) bool {
	bus, err := dbus.SessionBusPrivateNoAutoStartup()
	if err != nil {
		return false
	}
	defer bus.Close()
	return bus.Auth(nil) == nil && bus.Hello() == nil && ask(bus)
}

// stopTray has nothing to do: the icon goes when the process leaves the bus.
func stopTray() {}
