//go:build desktop

package desktop

import "github.com/skep-relay/skep/app/control/api"

// There is no tray icon on macOS, where the Dock does its job.

func (*window) startTray() func(api.Status) { return func(api.Status) {} }

func trayShown() bool { return false }

func stopTray() {}
