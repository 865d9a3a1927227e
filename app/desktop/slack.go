//go:build desktop

package desktop

import (
	"net/http"

	ui "github.com/wailsapp/wails/v2/pkg/runtime"

	"github.com/skep-relay/skep/app/control/api"
	"github.com/skep-relay/skep/app/data/slack"
)

func (w *window) chooseSlackExport(*http.Request, api.None) (api.ChosenFile, error) {
	path, err := ui.OpenFileDialog(w.ui, ui.OpenDialogOptions{Title: "Choose the export's zip, or its channels.json"})
	return api.ChosenFile{Path: path}, err
}

func (w *window) importSlack(r *http.Request, in api.SlackFile) (slack.Report, error) {
	client := *w.client
	client.Community = r.URL.Query().Get("community")
	return client.ImportSlack(w.life, in.Path, in.Preview)
}
