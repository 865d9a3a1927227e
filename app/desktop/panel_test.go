//go:build window && linux

package desktop_test

import (
	"slices"
	"strings"
	"sync"

	"github.com/godbus/dbus/v5"
	"github.com/godbus/dbus/v5/prop"
	"github.com/stretchr/testify/require"
)

const (
	trayService   = "org.kde.StatusNotifierWatcher"
	noticeService = "org.freedesktop.Notifications"
	noticePath    = "/org/freedesktop/Notifications"
)

// panel stands in, on the session bus, for what draws tray icons and notifications.
type panel struct {
	*user

	mu      sync.Mutex
	icon    string // the bus name of the program that put one up
	notices []string
}

func (u *user) startPanel() *panel {
	p := &panel{user: u, icon: "no.icon.yet"}
	_, err := prop.Export(u.Bus, "/StatusNotifierWatcher",
		prop.Map{trayService: {"IsStatusNotifierHostRegistered": {Value: true}}})
	require.NoError(u.t, err)
	methods := map[string]any{"RegisterStatusNotifierItem": p.register}
	require.NoError(u.t, u.Bus.ExportMethodTable(methods, "/StatusNotifierWatcher", trayService))
	require.NoError(u.t, u.Bus.ExportMethodTable(map[string]any{"Notify": p.notify}, noticePath, noticeService))
	for _, name := range []string{trayService, noticeService} {
		_, err = u.Bus.RequestName(name, dbus.NameFlagDoNotQueue)
		require.NoError(u.t, err)
	}
	return p
}

// removeTray leaves a desktop that shows no tray icons, as plain GNOME is.
func (p *panel) removeTray() {
	_, err := p.Bus.ReleaseName(trayService)
	require.NoError(p.t, err)
}

func (p *panel) register(from dbus.Sender, _ string) *dbus.Error {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.icon = string(from)
	return nil
}

func (p *panel) notify(
	_ string, _ uint32, _, title, body string, _ []string, _ map[string]dbus.Variant, _ int32,
) (uint32, *dbus.Error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.notices = append(p.notices, title+": "+body)
	return uint32(len(p.notices)), nil
}

// awaitNotice waits for a notification that starts with these words, and returns its number.
func (p *panel) awaitNotice(start string) uint32 {
	p.t.Helper()
	var index int
	p.await("the notification "+start, func() bool {
		p.mu.Lock()
		defer p.mu.Unlock()
		index = slices.IndexFunc(p.notices, func(notice string) bool { return strings.HasPrefix(notice, start) })
		return index >= 0
	})
	return uint32(index + 1)
}

// click tells of a click on a notification, which then closes.
func (p *panel) click(notice uint32) {
	require.NoError(p.t, p.Bus.Emit(noticePath, noticeService+".ActionInvoked", notice, "default"))
	p.dismiss(notice)
}

func (p *panel) dismiss(notice uint32) {
	const byTheUser = uint32(2)
	require.NoError(p.t, p.Bus.Emit(noticePath, noticeService+".NotificationClosed", notice, byTheUser))
}

func (p *panel) menu(method string, args ...any) *dbus.Call {
	p.mu.Lock()
	icon := p.icon
	p.mu.Unlock()
	return p.Bus.Object(icon, "/StatusNotifierItem/menu").Call("com.canonical.dbusmenu."+method, 0, args...)
}

type menuItem struct {
	ID         int32
	Properties map[string]dbus.Variant
	Children   []dbus.Variant
}

// awaitItem waits until the tray's menu has this line, and returns its id.
func (p *panel) awaitItem(label string) int32 {
	p.t.Helper()
	var item menuItem
	p.await("the tray to say "+label, func() bool {
		var revision uint32
		var root menuItem
		_ = p.menu("GetLayout", 0, -1, []string{}).Store(&revision, &root) // It fails until there is an icon.
		return slices.ContainsFunc(root.Children, func(child dbus.Variant) bool {
			return child.Store(&item) == nil && item.Properties["label"].Value() == label
		})
	})
	return item.ID
}

func (p *panel) choose(label string) {
	p.t.Helper()
	call := p.menu("Event", p.awaitItem(label), "clicked", dbus.MakeVariant(""), uint32(0))
	if label != "Quit Skep" { // which may be gone before it answers
		require.NoError(p.t, call.Err)
	}
}
