package backup

import (
	"os"
	"path/filepath"
	"time"

	"github.com/skep-relay/skep/app/host/datadir"
)

// abandonedAfter is how long nothing must have been written to the draft of another backup.
const abandonedAfter = time.Hour

// RemoveDrafts removes what killed backups have left beside the archive at path: the drafts of
// that archive, and those of others that have been abandoned. What it cannot remove does no harm.
func RemoveDrafts(path string) {
	entries, _ := os.ReadDir(filepath.Dir(path))
	for _, entry := range entries {
		of := datadir.DraftOf(entry.Name())
		if of == filepath.Base(path) || filepath.Ext(of) == ".age" && isAbandoned(entry) {
			_ = os.Remove(filepath.Join(filepath.Dir(path), entry.Name()))
		}
	}
}

func isAbandoned(entry os.DirEntry) bool {
	info, err := entry.Info()
	if err != nil {
		return false
	}
	return time.Since(info.ModTime()) > abandonedAfter
}
