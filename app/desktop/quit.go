//go:build desktop

package desktop

import (
	"context"
	"time"

	ui "github.com/wailsapp/wails/v2/pkg/runtime"

	"github.com/skep-relay/skep/app/control/api"
	"github.com/skep-relay/skep/app/control/client"
)

// pageWait is how long the page gets to put up its question. One that has
// crashed must not keep the user from quitting.
const pageWait = 10 * time.Second

// beforeClose reports whether to go on running. Wails calls it for the window's
// close button, for a signal and for quit alike. On macOS that button only hides.
func (w *window) beforeClose(context.Context) (stay bool) {
	if w.life.Err() != nil {
		return false
	}
	if !w.hosting() {
		return false
	}
	if hasDock || !trayShown() {
		go w.askToQuit(!hasDock)
		return true
	}

	w.hidden.Store(true)
	ui.WindowHide(w.ui)
	if !w.explained.Swap(true) {
		go w.notify(overviewScreen, "Skep is still running",
			"People can go on chatting. To quit, use its icon in the tray.")
	}
	return true
}

// hosting reports whether quitting would take a community offline.
func (w *window) hosting() bool {
	status, err := api.GetStatus.Call(w.life, client.Of(w.server), nil)
	if err != nil {
		return false
	}

	return status.State == api.Running && status.SetupDone
}

// askToQuit has the page say what quitting costs, if it costs anything. The
// page also offers to minimise when the user only meant to close the window.
func (w *window) askToQuit(closing bool) {
	if !w.hosting() {
		w.quit()
		return
	}

	unanswered := time.AfterFunc(pageWait, w.quit)
	ui.EventsOnce(w.ui, "quit-asked", func(...any) { unanswered.Stop() })
	w.show()
	ui.EventsEmit(w.ui, "ask-quit", closing)
}

// leave ends Wails' loop. It asks until that has happened, because a request is
// lost if it comes before the loop has begun, as a signal at start-up does.
func (w *window) leave() {
	for {
		select {
		case <-w.left:
			return
		default:
			ui.Quit(w.ui)
			time.Sleep(time.Second)
		}
	}
}
