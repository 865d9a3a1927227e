package datadir

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"

	"github.com/gofrs/flock"
)

// locks are all that the process which has a folder open holds.
type locks []*flock.Flock

// locksOf opens the lock file with a flag of os.OpenFile. That file can be deleted while it
// is held, so the folder is locked too. Windows allows neither.
func locksOf(path string, flag int) locks {
	file := flock.New(filepath.Join(path, lockName), flock.SetFlag(flag))
	if runtime.GOOS == "windows" {
		return locks{file}
	}
	return locks{flock.New(path, flock.SetFlag(os.O_RDONLY)), file}
}

// take gets every lock with try, or none.
func (l locks) take(try func(*flock.Flock) (bool, error)) (bool, error) {
	for _, lock := range l {
		if taken, err := try(lock); !taken {
			return false, errors.Join(err, l.release())
		}
	}
	return true, nil
}

func (l locks) release() (err error) {
	for _, lock := range l {
		err = errors.Join(err, lock.Unlock())
	}
	return err
}

// InUse reports whether some process has the folder at path open. It makes no file.
func InUse(path string) bool {
	probe := locksOf(path, os.O_RDONLY)
	free, err := probe.take((*flock.Flock).TryRLock)
	_ = probe.release() // The answer stands.
	if err != nil {
		return false
	}
	return !free
}
