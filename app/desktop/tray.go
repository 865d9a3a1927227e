//go:build desktop && !darwin

package desktop

import (
	"runtime"

	"fyne.io/systray"

	"github.com/skep-relay/skep/app/control"
	"github.com/skep-relay/skep/build"
)

// startTray puts up the icon and its menu, and returns what updates them.
func (w *window) startTray() (showState func(control.Status)) {
	if !trayPossible() {
		return func(control.Status) {}
	}
	statuses := make(chan control.Status, 1)
	go func() {
		runtime.LockOSThread() // Windows sends an icon's messages to the thread that made it.
		systray.Run(func() { w.buildMenu(statuses) }, nil)
	}()
	return func(status control.Status) {
		select {
		case statuses <- status:
		default:
		}
	}
}

func (w *window) buildMenu(statuses <-chan control.Status) {
	systray.SetTitle("Skep")
	systray.SetIcon(build.TrayIcon(false))
	state := systray.AddMenuItem("Starting", "")
	state.Disable()
	systray.AddSeparator()
	open := systray.AddMenuItem("Open Skep", "")
	invite := systray.AddMenuItem("Copy a new invite", "")
	systray.AddSeparator()
	quit := systray.AddMenuItem("Quit Skep", "")

	var shown string
	update := func(status control.Status) {
		text := describeState(status)
		if text == shown {
			return
		}
		shown = text
		state.SetTitle(text)
		systray.SetTooltip("Skep: " + text)
		systray.SetIcon(build.TrayIcon(status.State == control.Running))
		if status.State == control.Running && status.SetupDone {
			invite.Enable()
		} else {
			invite.Disable()
		}
	}
	go func() {
		for {
			select {
			case status := <-statuses:
				update(status)
			case <-open.ClickedCh:
				w.show()
			case <-invite.ClickedCh:
				go w.copyInvite()
			case <-quit.ClickedCh:
				go w.askToQuit(false)
			case <-w.life.Done():
				return
			}
		}
	}()
}
