//go:build desktop

package desktop

import "fyne.io/systray"

func trayPossible() bool { return true }

func trayShown() bool { return true }

// stopTray removes the icon, which Windows would otherwise go on showing.
func stopTray() { systray.Quit() }
