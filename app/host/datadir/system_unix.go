//go:build unix

package datadir

import (
	"os"

	"golang.org/x/sys/unix"
)

// makePrivate makes a folder that only the user can enter, unless it is there already.
func makePrivate(path string) error { return os.MkdirAll(path, 0o700) }

// Free returns the bytes that this user may still write on the folder's disk.
func (d *Dir) Free() (uint64, error) {
	var disk unix.Statfs_t
	err := unix.Statfs(d.Path(), &disk)
	return uint64(disk.Bavail) * uint64(disk.Bsize), err //nolint:gosec,unconvert // their types differ between systems
}
