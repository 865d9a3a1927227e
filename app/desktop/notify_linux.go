//go:build desktop

package desktop

import (
	"context"
	"sync"

	"github.com/godbus/dbus/v5"
)

const (
	notificationService = "org.freedesktop.Notifications"
	notificationPath    = "/org/freedesktop/Notifications"
	// clickAction is the action of a click on the notification itself.
	clickAction = "default"
	// usualTime leaves it to the desktop how long a notification stays.
	usualTime = int32(-1)
)

// busNotifier speaks to the desktop itself, because Wails reports a dismissal as a click.
type busNotifier struct {
	bus      *dbus.Conn
	subjects sync.Map // of the notifications that are showing, by their number
}

func (w *window) newNotifier() (notifier, error) {
	bus, err := sessionBus()
	if err != nil {
		return nil, err
	}
	context.AfterFunc(w.life, func() { _ = bus.Close() })

	if err := bus.AddMatchSignal(dbus.WithMatchInterface(notificationService)); err != nil {
		return nil, err
	}

	n := &busNotifier{bus: bus}
	signals := make(chan *dbus.Signal, 16)
	bus.Signal(signals)
	go n.follow(signals, w.open)
	return n.send, nil
}

func (n *busNotifier) send(subject screen, title, body string) error {
	const replaces, icon = uint32(0), "skep"
	actions := []string{clickAction, "Open"}
	hints := map[string]dbus.Variant{"desktop-entry": dbus.MakeVariant("skep")}

	var number uint32
	err := n.bus.Object(notificationService, notificationPath).
		Call(notificationService+".Notify", 0, "Skep", replaces, icon, title, body, actions, hints, usualTime).
		Store(&number)
	if err != nil {
		return err
	}

	n.subjects.Store(number, subject)
	return nil
}

// follow calls open for each click, until the bus closes.
func (n *busNotifier) follow(signals <-chan *dbus.Signal, open func(screen)) {
	for signal := range signals {
		var number uint32
		var detail any // the action, or why it closed
		if dbus.Store(signal.Body, &number, &detail) != nil {
			continue
		}

		switch signal.Name {
		case notificationService + ".ActionInvoked":
			if subject, ours := n.subjects.Load(number); ours {
				open(subject.(screen))
			}
		case notificationService + ".NotificationClosed":
			n.subjects.Delete(number)
		}
	}
}
