//go:build desktop

package desktop

/*
#cgo LDFLAGS: -framework Cocoa -framework CoreServices

void skepJoinMainLoop(void);
*/
import "C"

import "fyne.io/systray"

// What system_darwin.m calls back, on the main thread. They are set before it can.
var onMainLoop, onReopen, onLogOut func()

// runTray puts the item in the menu bar, which only the main thread may do. From then
// on Skep also hears when the Dock asks for the window, and when the user logs out.
func (w *window) runTray(ready func()) {
	onMainLoop, _ = systray.RunWithExternalLoop(ready, nil)
	onReopen, onLogOut = w.show, w.quit
	C.skepJoinMainLoop()
}

//export skepOnMainLoop
func skepOnMainLoop() { onMainLoop() }

//export skepOnReopen
func skepOnReopen() { go onReopen() }

//export skepOnLogOut
func skepOnLogOut() { onLogOut() }

func trayShown() bool { return true }

// stopTray has nothing to do: the item goes with the process.
func stopTray() {}

// prepareForClicks has nothing to do either.
func prepareForClicks() error { return nil }
