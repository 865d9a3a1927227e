//go:build desktop

package desktop

import (
	"net/http"
	"os"

	"github.com/skep-relay/skep/app/control/api"
	"github.com/skep-relay/skep/app/control/transport"
	"github.com/skep-relay/skep/app/host/autostart"
)

// handler adds, to the window's handler, the calls that only a window can answer.
func (w *window) handler() http.Handler {
	mux := http.NewServeMux()
	mux.Handle("/", w.server.Window())

	transport.Handle(w.server, mux, api.GetDesktop, w.describe)
	transport.Handle(w.server, mux, api.SetStartAtLogin, w.setStartAtLogin)
	transport.Handle(w.server, mux, api.SaveBackup, w.backUp)
	transport.Handle(w.server, mux, api.SaveExport, w.export)
	transport.Handle(w.server, mux, api.ChooseBackup, w.chooseFile("Choose a backup"))
	transport.Handle(w.server, mux, api.ChooseBackupFolder, w.chooseBackupFolder)
	transport.Handle(w.server, mux, api.RestoreFile, w.restore)
	transport.Handle(w.server, mux, api.ChooseSlackExport,
		w.chooseFile("Choose the export's zip, or its channels.json"))
	transport.Handle(w.server, mux, api.ImportSlackFile, w.importSlack)
	transport.Handle(w.server, mux, api.AskToQuit, trigger(func() { w.askToQuit(false) }))
	transport.Handle(w.server, mux, api.Quit, trigger(w.quit))

	return mux
}

// trigger answers without waiting for act, which may close the page that asks.
func trigger(act func()) func(*http.Request, api.None) (api.None, error) {
	return func(*http.Request, api.None) (api.None, error) {
		go act()
		return nil, nil
	}
}

func (w *window) describe(r *http.Request, _ api.None) (api.Desktop, error) {
	command, err := w.loginCommand()
	if err != nil {
		return api.Desktop{}, err
	}

	enabled, err := command.Enabled()
	return api.Desktop{StartAtLogin: enabled, Attached: w.server.Attached(r.Context())}, err
}

func (w *window) setStartAtLogin(_ *http.Request, on bool) (api.None, error) {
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
