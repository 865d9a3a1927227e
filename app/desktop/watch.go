//go:build desktop

package desktop

import (
	"time"

	ui "github.com/wailsapp/wails/v2/pkg/runtime"

	"github.com/skep-relay/skep/app/control/api"
	"github.com/skep-relay/skep/relay/feature/invite"
)

const (
	// pollEvery is how often the relay, which may be another process, is asked for news.
	pollEvery = 2 * time.Second
	// trayWait is how long a hidden window waits for a tray, which at login may
	// start after Skep does.
	trayWait = 10 * time.Second
)

// watch keeps the tray current and tells of newcomers, until the app quits.
func (w *window) watch() {
	if err := ui.InitializeNotifications(w.ui); err != nil {
		w.server.Logger().Debug("there will be no notifications", "error", err)
	}
	showState := w.startTray()
	arrivals := arrivals{client: w.client}
	newcomers := waitingNewcomers{client: w.client}
	asked := false
	ticker := time.NewTicker(pollEvery)
	defer ticker.Stop()
	for lastWell := time.Now(); ; {
		if status, err := api.GetStatus.Call(w.life, w.client, nil); err == nil {
			showState(status)
			if news := arrivals.news(w.life, status); news != "" {
				go w.notify("Someone joined", news)
			}
			if news := newcomers.news(w.life); news != "" {
				go w.notify("Someone asks to join", news)
			}
			if status.NewNetwork && !asked {
				go w.notify("Skep is not shared on this network", "It is a new one. Open Skep to share here too.")
			}
			asked = status.NewNetwork
			// Stay out of sight only while there is a way back, and nothing to mend.
			if !w.hidden.Load() || status.State == api.Running && trayShown() {
				lastWell = time.Now()
			} else if time.Since(lastWell) > trayWait {
				w.show()
			}
		}
		select {
		case <-ticker.C:
		case <-w.life.Done():
			return
		}
	}
}

// notify shows a notification. Give it no text that a user wrote: Linux reads
// the body as markup, and Windows may pass it through PowerShell.
func (w *window) notify(title, body string) {
	allowed, err := ui.RequestNotificationAuthorization(w.ui)
	if allowed {
		err = ui.SendNotification(w.ui, ui.NotificationOptions{ID: title, Title: title, Body: body})
	}
	if err != nil {
		w.server.Logger().Debug("a notification was not shown", "error", err)
	}
}

// copyInvite mints an invite for one key, and puts its link on the clipboard.
func (w *window) copyInvite() {
	terms := invite.Terms{MaxUses: new(1), Label: "From the tray"}
	minted, err := api.CreateInvite.Call(w.life, w.client, api.NewInvite{Terms: terms})
	if err == nil {
		err = ui.ClipboardSetText(w.ui, minted.URL)
	}
	if err != nil {
		w.server.Logger().Error("no invite was copied", "error", err)
		w.notify("No invite was copied", "Open Skep and make one under Invites.")
		return
	}
	w.notify("Invite copied", describeLink(minted.URL))
}
