//go:build desktop

package desktop

import (
	"time"

	ui "github.com/wailsapp/wails/v2/pkg/runtime"

	"github.com/skep-relay/skep/app/control/api"
	"github.com/skep-relay/skep/relay/feature/invite"
)

const (
	// lookEvery is the least time between two looks at the relay, which may be another process.
	lookEvery = 2 * time.Second
	// trayWait is how long a hidden window waits for a tray, which at login may
	// start after Skep does.
	trayWait = 10 * time.Second
)

// watch keeps the tray current and tells of newcomers, until the app quits.
func (w *window) watch() {
	w.startNotifications()
	showState := w.startTray()

	arrivals := arrivals{client: w.client}
	newcomers := waitingNewcomers{client: w.client}
	asked := false
	var seen api.ChangeVersion

	for lastWell := time.Now(); w.life.Err() == nil; {
		looked, well := time.Now(), false
		if status, err := api.GetStatus.Call(w.life, w.client, nil); err == nil {
			showState(status)
			if news := arrivals.news(w.life, status); news != "" {
				go w.notify(peopleScreen, "Someone joined", news)
			}
			if news := newcomers.news(w.life); news != "" {
				go w.notify(invitesScreen, "Someone asks to join", news)
			}
			if status.NewNetwork && !asked {
				go w.notify(overviewScreen, "Skep is not shared on this network",
					"It is a new one. Open Skep to share here too.")
			}
			asked = status.NewNetwork

			// Stay out of sight only while there is a way back, and nothing to mend.
			well = !w.hidden.Load() || status.State == api.Running && trayShown()
			if !well && time.Since(lastWell) > trayWait {
				w.show()
			}
		}

		if well { // A relay that is down refuses at once, and so is looked at again.
			seen, _ = api.AwaitChange.Call(w.life, w.client, api.SinceVersion{Since: seen.Version})
			lastWell = time.Now()
		}

		select {
		case <-time.After(lookEvery - time.Since(looked)):
		case <-w.life.Done():
		}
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
		w.notify(invitesScreen, "No invite was copied", "Open Skep and make one under Invites.")
		return
	}
	w.notify(invitesScreen, "Invite copied", describeLink(minted.URL))
}
