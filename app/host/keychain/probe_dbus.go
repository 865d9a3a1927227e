//go:build !darwin && !windows

package keychain

import (
	"context"
	"slices"

	"github.com/godbus/dbus/v5"
)

// probe returns ErrNoKeychain unless a Secret Service runs or can be started.
// go-keyring's own errors do not tell a missing keychain from a locked one, and
// with no session bus it would launch one and leave it behind.
func probe(ctx context.Context) error {
	bus, err := dbus.SessionBusPrivateNoAutoStartup(dbus.WithContext(ctx))
	if err != nil {
		return ErrNoKeychain
	}
	defer bus.Close()

	if err := bus.Auth(nil); err != nil {
		return err
	}

	if err := bus.Hello(); err != nil {
		return err
	}

	for _, method := range []string{"ListNames", "ListActivatableNames"} {
		var names []string
		if err := bus.BusObject().CallWithContext(ctx, "org.freedesktop.DBus."+method, 0).Store(&names); err != nil {
			return err
		}
		if slices.Contains(names, "org.freedesktop.secrets") {
			return nil
		}
	}
	return ErrNoKeychain
}
