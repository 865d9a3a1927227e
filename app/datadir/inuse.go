package datadir

import (
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
)

// InUse reports whether some process has the folder at path open. It makes no file.
func InUse(path string) bool {
	lock := flock.New(filepath.Join(path, lockName), flock.SetFlag(os.O_RDONLY))
	defer lock.Close()
	free, err := lock.TryRLock()
	return err == nil && !free
}
