//go:build desktop

package desktop

import "github.com/skep-relay/skep/app/control"

// There is no tray icon on macOS, where the Dock does its job.

func (*window) startTray() func(control.Status) { return func(control.Status) {} }

func trayShown() bool { return false }

func stopTray() {}
