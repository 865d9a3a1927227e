//go:build desktop

package desktop

import (
	"io"
	"net/http"

	ui "github.com/wailsapp/wails/v2/pkg/runtime"

	"github.com/skep-relay/skep/app/control/api"
	"github.com/skep-relay/skep/app/control/client"
	"github.com/skep-relay/skep/app/daemon"
	"github.com/skep-relay/skep/app/data/backup"
	"github.com/skep-relay/skep/app/data/slack"
	"github.com/skep-relay/skep/app/host/datadir"
)

// The window's page can neither download nor upload. So these calls ask for a path and move the
// bytes, as the command line does.

// askWhereToSave refuses with the text ifNone when the user picks no file.
func (w *window) askWhereToSave(title, name, ifNone string) (string, error) {
	dialog := ui.SaveDialogOptions{Title: title, DefaultFilename: name, CanCreateDirectories: true}

	path, err := ui.SaveFileDialog(w.ui, dialog)
	if err != nil {
		return "", err
	}
	if path == "" {
		return "", &api.Error{Status: http.StatusBadRequest, Text: ifNone}
	}
	return path, nil
}

// chooseFile returns the call that asks for a file to open.
func (w *window) chooseFile(title string) func(*http.Request, api.None) (api.ChosenFile, error) {
	return func(*http.Request, api.None) (api.ChosenFile, error) {
		path, err := ui.OpenFileDialog(w.ui, ui.OpenDialogOptions{Title: title})
		return api.ChosenFile{Path: path}, err
	}
}

func (w *window) chooseBackupFolder(*http.Request, api.None) (api.ChosenFile, error) {
	dialog := ui.OpenDialogOptions{Title: "Choose the backup folder", CanCreateDirectories: true}

	path, err := ui.OpenDirectoryDialog(w.ui, dialog)
	return api.ChosenFile{Path: path}, err
}

func (w *window) backUp(_ *http.Request, in api.BackupToSave) (backup.Made, error) {
	path, err := w.askWhereToSave("Save the backup", in.Name, "no file was chosen, so nothing was backed up")
	if err != nil {
		return backup.Made{}, err
	}
	return w.client.BackUp(w.life, path, in.Passphrase)
}

func (w *window) restore(_ *http.Request, in api.BackupToRestore) (daemon.Restored, error) {
	return w.client.Restore(w.life, in.Path, in.Passphrase, true)
}

// export writes its file whole or not at all.
func (w *window) export(r *http.Request, in api.ExportToSave) (api.ChosenFile, error) {
	path, err := w.askWhereToSave("Save the export", in.Name, "no file was chosen")
	if err != nil {
		return api.ChosenFile{}, err
	}

	write := func(file io.Writer) error { return w.clientFor(r).Export(w.life, in.WholeExport, file) }
	return api.ChosenFile{Path: path}, datadir.WriteFrom(path, write)
}

func (w *window) importSlack(r *http.Request, in api.SlackFile) (slack.Report, error) {
	return w.clientFor(r).ImportSlack(w.life, in.Path, in.Preview)
}

// clientFor returns a client of the community that a request names.
func (w *window) clientFor(r *http.Request) *client.Client {
	c := *w.client
	c.Community = r.URL.Query().Get("community")
	return &c
}
