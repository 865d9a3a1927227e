//go:build desktop

package desktop

import (
	"net/http"

	ui "github.com/wailsapp/wails/v2/pkg/runtime"

	"github.com/skep-relay/skep/app/control/api"
	"github.com/skep-relay/skep/app/daemon"
	"github.com/skep-relay/skep/app/data/backup"
)

var errNoFile = &api.Error{Status: http.StatusBadRequest, Text: "no file was chosen, so nothing was backed up"}

// backUp asks for a path and moves the bytes, as the command line does: the window's page
// can neither download nor upload.
func (w *window) backUp(_ *http.Request, in api.BackupToSave) (backup.Made, error) {
	dialog := ui.SaveDialogOptions{Title: "Save the backup", DefaultFilename: in.Name, CanCreateDirectories: true}

	path, err := ui.SaveFileDialog(w.ui, dialog)
	if err != nil {
		return backup.Made{}, err
	}
	if path == "" {
		return backup.Made{}, errNoFile
	}

	return w.client.BackUp(w.life, path, in.Passphrase)
}

func (w *window) chooseBackup(*http.Request, api.None) (api.ChosenFile, error) {
	path, err := ui.OpenFileDialog(w.ui, ui.OpenDialogOptions{Title: "Choose a backup"})
	return api.ChosenFile{Path: path}, err
}

func (w *window) chooseBackupFolder(*http.Request, api.None) (api.ChosenFile, error) {
	dialog := ui.OpenDialogOptions{Title: "Choose the backup folder", CanCreateDirectories: true}

	path, err := ui.OpenDirectoryDialog(w.ui, dialog)
	return api.ChosenFile{Path: path}, err
}

func (w *window) restore(_ *http.Request, in api.BackupToRestore) (daemon.Restored, error) {
	return w.client.Restore(w.life, in.Path, in.Passphrase, true)
}
