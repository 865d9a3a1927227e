//go:build desktop && !linux

package desktop

import (
	"errors"

	ui "github.com/wailsapp/wails/v2/pkg/runtime"
)

// newNotifier fails on macOS for a program outside an app's bundle, which any
// further call would crash.
func (w *window) newNotifier() (notifier, error) {
	ui.OnNotificationResponse(w.ui, func(click ui.NotificationResult) {
		subject, _ := click.Response.UserInfo["subject"].(string)
		w.open(screen(subject))
	})

	if err := prepareForClicks(); err != nil {
		return nil, err
	}
	return w.sendNotification, ui.InitializeNotifications(w.ui)
}

func (w *window) sendNotification(subject screen, title, body string) error {
	allowed, err := ui.RequestNotificationAuthorization(w.ui)
	if err != nil {
		return err
	}
	if !allowed {
		return errors.New("the user has not allowed them")
	}

	data := map[string]any{"subject": string(subject)}
	return ui.SendNotification(w.ui, ui.NotificationOptions{ID: title, Title: title, Body: body, Data: data})
}
