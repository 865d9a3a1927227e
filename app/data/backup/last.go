package backup

import (
	"encoding/json"
	"os"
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
	data, err := os.ReadFile(filepath.Join(dir, LastName))
	if err != nil {
		return nil
	}

	if err := json.Unmarshal(data, &last); err != nil {
		return nil
	}
	return last
}

// Note makes m the last backup of the data folder at dir.
func (m Made) Note(dir string) error {
	data, err := json.Marshal(m)
	if err != nil {
		return err
	}
	return datadir.WriteFile(filepath.Join(dir, LastName), data)
}
