package backup

import (
	"path/filepath"

	"github.com/skep-relay/skep/app/host/datadir"
)

// LastName is the file in which a data folder notes its last backup.
const LastName = "last-backup.json"

// Made describes an archive that was written to its end.
type Made struct {
	MadeAt int64 `json:"made_at"`
	// Path is "" if Skep was not told where the archive is, as after a download.
	Path string `json:"path"`
	Size int64  `json:"size"`
	// Damage has a sentence for each thing that was found damaged in what it was made from.
	Damage []string `json:"damage,omitempty"`
}

// Last returns the last backup of the data folder at dir, or nil if it knows of none.
func Last(dir string) (last *Made) {
	if err := datadir.ReadJSON(filepath.Join(dir, LastName), &last); err != nil {
		return nil
	}
	return last
}

// Note makes m the last backup of the data folder at dir.
func (m Made) Note(dir string) error { return datadir.WriteJSON(filepath.Join(dir, LastName), m) }
