//go:build desktop

package desktop

import (
	"fmt"
	"slices"

	ui "github.com/wailsapp/wails/v2/pkg/runtime"
)

// screen is the path of one of the console's screens.
type screen string

// The screens that notifications are about.
const (
	overviewScreen screen = "overview"
	invitesScreen  screen = "invites"
	peopleScreen   screen = "people"
)

var screens = []screen{overviewScreen, invitesScreen, peopleScreen}

// notifier shows a notification, a click on which opens its subject.
type notifier func(subject screen, title, body string) error

// startNotifications must have returned before notify can show anything.
func (w *window) startNotifications() {
	send, err := w.newNotifier()
	if err != nil {
		w.server.Logger().Info("there will be no notifications", "error", err)
		return
	}
	w.notifier.Store(&send)
}

// notify shows a notification. Give it no text that a user wrote: Linux reads
// the body as markup, and Windows may pass it through PowerShell.
func (w *window) notify(subject screen, title, body string) {
	send := w.notifier.Load()
	if send == nil {
		return
	}

	if err := (*send)(subject, title, body); err != nil {
		w.server.Logger().Debug("a notification was not shown", "error", err)
	}
}

// open shows the window at a screen. The system hands that back, so it is not taken on trust.
func (w *window) open(subject screen) {
	if slices.Contains(screens, subject) {
		ui.WindowExecJS(w.ui, fmt.Sprintf(`location.hash = "/%s"`, subject))
	}
	w.show()
}
