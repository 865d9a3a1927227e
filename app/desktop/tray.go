//go:build desktop

package desktop

import (
	"fyne.io/systray"

	"github.com/skep-relay/skep/app/control/api"
	"github.com/skep-relay/skep/build"
)

// startTray puts up the icon and its menu, and returns what updates them.
func (w *window) startTray() (showState func(api.Status)) {
	statuses := make(chan api.Status, 1)
	go w.runTray(func() { w.buildMenu(statuses) })
	return func(status api.Status) {
		select {
		case statuses <- status:
		default:
		}
	}
}

func (w *window) buildMenu(statuses <-chan api.Status) {
	systray.SetIcon(build.TrayIcon(false))
	state := systray.AddMenuItem("Starting", "")
	state.Disable()
	systray.AddSeparator()
	open := systray.AddMenuItem("Open Skep", "")
	invite := systray.AddMenuItem("Copy a new invite", "")
	systray.AddSeparator()
	quit := systray.AddMenuItem("Quit Skep", "")

	var shown string
	update := func(status api.Status) {
		text := describeState(status)
		if text == shown {
			return
		}

		shown = text
		state.SetTitle(text)
		systray.SetTooltip("Skep: " + text)
		systray.SetIcon(build.TrayIcon(status.State == api.Running))

		if status.State == api.Running && status.SetupDone {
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
