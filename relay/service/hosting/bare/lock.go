package bare

import (
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
)

// lockFolder holds an empty file for each thing that replicas on a shared volume take
// turns at. The system releases the lock of a process that dies.
const lockFolder = "locks"

// fileLock returns the lock for path, which is a repository or the scratch folder.
func fileLock(path string) (*flock.Flock, error) {
	dir := filepath.Join(filepath.Dir(path), lockFolder)
	// NFS locks only files that are open for writing.
	return flock.New(filepath.Join(dir, filepath.Base(path)+".turn"),
		flock.SetFlag(os.O_CREATE|os.O_RDWR)), os.MkdirAll(dir, 0o700)
}

// locked runs f while nobody else, in any process, changes the repository's refs or objects.
func (r *Repository) locked(f func() error) error {
	r.mu.Lock()
	defer r.mu.Unlock()

	lock, err := fileLock(r.dir)
	if err == nil {
		err = lock.Lock()
	}
	if err != nil {
		return err
	}
	defer lock.Close()

	if err := removeLocks(r.dir); err != nil { // the last holder may have died
		return err
	}
	return f()
}
