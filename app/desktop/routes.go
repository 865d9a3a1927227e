//go:build desktop

package desktop

import (
	"encoding/json"
	"net/http"
	"os"

	"github.com/skep-relay/skep/app/control"
	"github.com/skep-relay/skep/app/host/autostart"
)

// handler adds, to the window's door, the calls that only a window can answer.
func (w *window) handler() http.Handler {
	const prefix = control.Prefix + "/desktop"
	mux := http.NewServeMux()
	mux.Handle("/", w.server.Window())
	mux.Handle("GET "+prefix, w.server.JSON(w.describe))
	mux.Handle("PUT "+prefix+"/start-at-login", w.server.JSON(w.setStartAtLogin))
	mux.Handle("POST "+prefix+"/backup", w.server.JSON(w.backUp))
	mux.Handle("POST "+prefix+"/choose-backup", w.server.JSON(w.chooseBackup))
	mux.Handle("POST "+prefix+"/restore", w.server.JSON(w.restore))
	mux.Handle("POST "+prefix+"/ask-quit", w.trigger(func() { w.askToQuit(false) }))
	mux.Handle("POST "+prefix+"/quit", w.trigger(w.quit))
	return mux
}

// trigger answers without waiting for act, which may close the page that asks.
func (w *window) trigger(act func()) http.Handler {
	return w.server.JSON(func(*http.Request) (any, error) {
		go act()
		return nil, nil
	})
}

func (w *window) describe(r *http.Request) (any, error) {
	command, err := w.loginCommand()
	if err != nil {
		return nil, err
	}
	enabled, err := command.Enabled()
	return map[string]bool{"start_at_login": enabled, "attached": w.server.Attached(r.Context())}, err
}

func (w *window) setStartAtLogin(r *http.Request) (any, error) {
	var on bool
	if err := json.NewDecoder(r.Body).Decode(&on); err != nil {
		return nil, err
	}
	command, err := w.loginCommand()
	if err != nil {
		return nil, err
	}
	return nil, command.Set(on)
}

// loginCommand leaves out this launch's other flags, which may hold secrets.
func (w *window) loginCommand() (autostart.Command, error) {
	program, err := os.Executable()
	return autostart.Command{program, "--background", "--data", w.server.Dir()}, err
}
