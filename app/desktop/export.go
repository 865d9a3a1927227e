//go:build desktop

package desktop

import (
	"io"
	"net/http"

	ui "github.com/wailsapp/wails/v2/pkg/runtime"

	"github.com/skep-relay/skep/app/control/api"
	"github.com/skep-relay/skep/app/host/datadir"
)

// export asks for a path and writes the export there, whole or not at all.
func (w *window) export(r *http.Request, in api.ExportToSave) (api.ChosenFile, error) {
	dialog := ui.SaveDialogOptions{Title: "Save the export", DefaultFilename: in.Name, CanCreateDirectories: true}

	path, err := ui.SaveFileDialog(w.ui, dialog)
	if err != nil {
		return api.ChosenFile{}, err
	}
	if path == "" {
		return api.ChosenFile{}, &api.Error{Status: http.StatusBadRequest, Text: "no file was chosen"}
	}

	client := *w.client
	client.Community = r.URL.Query().Get("community")

	err = datadir.WriteFrom(path, func(file io.Writer) error { return client.ExportFrom(w.life, in.WholeExport, file) })
	return api.ChosenFile{Path: path}, err
}
