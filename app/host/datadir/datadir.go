// Package datadir is the folder that holds all of one Skep's data. One process
// at a time has it open.
package datadir

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"

	"github.com/gofrs/flock"

	"github.com/skep-relay/skep/app/problem"
	"github.com/skep-relay/skep/relay/base/disk"
)

const (
	lockName = "skep.lock"
	// runName is a folder that only the user can enter, and that exists while
	// the data folder is open.
	runName = "skep.run"
	// reserveName is a file that exists while the folder is closed, and keeps hold of the
	// room that opening takes, so that Skep starts on a disk that has filled up meanwhile.
	reserveName  = "skep.reserve"
	reserveBytes = 256 << 10
)

// Dir is an open data folder.
type Dir struct {
	path  string
	locks locks
}

// Default returns the place where this system keeps a user's application data.
func Default() (string, error) {
	home, err := os.UserHomeDir()
	if err != nil {
		return "", fmt.Errorf("%w: name a data folder with --data", err)
	}

	switch runtime.GOOS {
	case "darwin":
		return filepath.Join(home, "Library", "Application Support", "Skep"), nil
	case "windows":
		return filepath.Join(cmp.Or(os.Getenv("LOCALAPPDATA"), filepath.Join(home, "AppData", "Local")), "Skep"), nil
	}
	return filepath.Join(cmp.Or(os.Getenv("XDG_DATA_HOME"), filepath.Join(home, ".local", "share")), "skep"), nil
}

// Open takes the folder at path, making it if need be. Its error is a
// *problem.Error of kind FolderInUse or FolderUnwritable.
func Open(path string) (*Dir, error) {
	if err := makePrivate(path); err != nil {
		return nil, unwritable(path, err)
	}

	d := &Dir{path: path, locks: locksOf(path, os.O_CREATE|os.O_RDONLY)}
	locked, err := d.locks.take((*flock.Flock).TryLock)
	if err != nil {
		return nil, unwritable(path, err)
	}
	if !locked {
		return nil, &problem.Error{
			Kind:    problem.FolderInUse,
			Message: fmt.Sprintf("Another Skep is using the data folder %s.", path),
			Fix: `Use that one ("skep status" and "skep console" reach it), ` +
				"stop it, or pick another folder with --data.",
		}
	}

	_ = os.Remove(d.Path(reserveName)) // A crash leaves none, but leaves the room taken.
	// The lock file may be left from an earlier run, so having it proves
	// nothing about writing. What a crashed run left behind is of no use.
	if err := errors.Join(os.RemoveAll(d.Path(runName)), makePrivate(d.Path(runName))); err != nil {
		_ = d.locks.release()
		return nil, unwritable(path, err)
	}

	if err := d.FinishSwap(); err != nil {
		return nil, errors.Join(err, d.Close())
	}
	return d, nil
}

func unwritable(path string, err error) error {
	fix := "Make it a folder that your user may write to, or pick another with --data."
	if disk.IsFull(err) {
		fix = "Free some space on its disk."
	}

	return &problem.Error{
		Kind:    problem.FolderUnwritable,
		Message: fmt.Sprintf("Skep cannot write to the data folder %s: %v.", path, problem.WithoutPath(err)),
		Fix:     fix,
	}
}

// Path returns the path of a file in the folder.
func (d *Dir) Path(name ...string) string {
	return filepath.Join(append([]string{d.path}, name...)...)
}

// Close lets another process open the folder.
func (d *Dir) Close() error {
	err := os.RemoveAll(d.Path(runName))
	filler := make([]byte, reserveBytes)
	_, _ = rand.Read(filler)                             // Zeros would take no room where files are compressed.
	_ = os.WriteFile(d.Path(reserveName), filler, 0o600) // As much as fits will do.
	return errors.Join(err, d.locks.release())
}
