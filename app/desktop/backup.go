//go:build desktop

package desktop

import (
	"cmp"
	"encoding/json"
	"net/http"

	ui "github.com/wailsapp/wails/v2/pkg/runtime"

	"github.com/skep-relay/skep/app/control"
	"github.com/skep-relay/skep/app/data/backup"
)

// archiveOrder is what the page says of a backup. It can neither download nor upload
// one, so the window asks for a path and moves the bytes, as the command line does.
type archiveOrder struct {
	Name       string            `json:"name"` // to suggest for a new one
	Path       string            `json:"path"` // of one to restore
	Passphrase backup.Passphrase `json:"passphrase"`
}

func (w *window) backUp(r *http.Request) (any, error) {
	var in archiveOrder
	if err := json.NewDecoder(r.Body).Decode(&in); err != nil {
		return nil, err
	}
	path, err := ui.SaveFileDialog(w.ui, ui.SaveDialogOptions{Title: "Save the backup", DefaultFilename: in.Name, CanCreateDirectories: true})
	if path == "" {
		return nil, cmp.Or[error](err, &control.Error{Status: http.StatusBadRequest, Text: "no file was chosen, so nothing was backed up"})
	}
	return w.client.BackUp(w.life, path, in.Passphrase)
}

func (w *window) chooseBackup(*http.Request) (any, error) {
	path, err := ui.OpenFileDialog(w.ui, ui.OpenDialogOptions{Title: "Choose a backup"})
	return map[string]string{"path": path}, err
}

func (w *window) restore(r *http.Request) (any, error) {
	var in archiveOrder
	if err := json.NewDecoder(r.Body).Decode(&in); err != nil {
		return nil, err
	}
	return w.client.Restore(w.life, in.Path, in.Passphrase, true)
}
