package lan

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/godbus/dbus/v5"
)

// pluggedIn reports whether no battery of the computer's own is running down.
func pluggedIn() bool {
	supplies, _ := filepath.Glob("/sys/class/power_supply/*")
	for _, supply := range supplies {
		read := func(name string) string {
			text, _ := os.ReadFile(filepath.Join(supply, name))
			return strings.TrimSpace(string(text))
		}
		if read("scope") != "Device" && read("status") == "Discharging" { // A mouse's battery has that scope.
			return false
		}
	}
	return true
}

// preventSleep takes a lock from logind, which lasts while its descriptor is open.
func preventSleep() (allow func(), err error) {
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	bus, err := dbus.ConnectSystemBus(dbus.WithContext(ctx))
	if err != nil {
		return nil, err
	}
	defer bus.Close()

	var lock dbus.UnixFD
	logind := bus.Object("org.freedesktop.login1", "/org/freedesktop/login1")
	reply := logind.CallWithContext(ctx, "org.freedesktop.login1.Manager.Inhibit", 0,
		"sleep", "Skep", "People are using its relay", "block")
	if err := reply.Store(&lock); err != nil {
		return nil, err
	}
	syscall.CloseOnExec(int(lock)) // or git would inherit it
	return func() { _ = syscall.Close(int(lock)) }, nil
}
