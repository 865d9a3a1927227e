//go:build desktop

package desktop

import (
	"runtime"

	"fyne.io/systray"
	"golang.org/x/sys/windows"
)

func (*window) runTray(ready func()) {
	runtime.LockOSThread() // Windows sends an icon's messages to the thread that made it.
	systray.Run(ready, nil)
}

func trayShown() bool { return true }

// stopTray removes the icon, which Windows would otherwise go on showing.
func stopTray() { systray.Quit() }

// prepareForClicks starts COM, through which clicks on notifications come. Wails registers for
// them without doing so. One thread that stays in this apartment serves all that are in none.
func prepareForClicks() error {
	started := make(chan error)
	go func() {
		runtime.LockOSThread()
		started <- windows.CoInitializeEx(0, windows.COINIT_MULTITHREADED)
		select {}
	}()
	return <-started
}
