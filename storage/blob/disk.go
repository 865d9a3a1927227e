// Package blob keeps the bytes of uploaded files, on disk or in an S3-compatible store.
package blob

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/rogpeppe/go-internal/robustio"

	"github.com/skep-relay/skep/relay/base/disk"
	"github.com/skep-relay/skep/relay/feature/media"
)

// Incoming is the subfolder for drafts, which a backup leaves out. Every other
// file is complete and never changes, so it can be copied at any time.
const Incoming = ".incoming"

// Disk keeps each blob as a plain file, at its key's path in a folder.
type Disk struct {
	dir string
}

var _ media.Blobs = (*Disk)(nil)

// OpenDisk prepares a folder that no other process uses, and clears the drafts
// that a crash left in it.
func OpenDisk(dir string) (*Disk, error) {
	drafts := filepath.Join(dir, Incoming)
	if err := os.RemoveAll(drafts); err != nil {
		return nil, fmt.Errorf("clear unfinished uploads: %w", err)
	}

	if err := os.MkdirAll(drafts, 0o700); err != nil {
		return nil, fmt.Errorf("make the folder for files: %w", err)
	}
	return &Disk{dir}, nil
}

// Create implements media.Blobs.
func (d *Disk) Create() (media.Draft, error) { return d.newDraft() }

func (d *Disk) newDraft() (*draft, error) {
	file, err := os.CreateTemp(filepath.Join(d.dir, Incoming), "")
	if err != nil {
		return nil, err
	}
	return &draft{File: file, disk: d}, nil
}

// Open implements media.Blobs.
func (d *Disk) Open(_ context.Context, key string) (io.ReadSeekCloser, error) {
	path, err := d.path(key)
	if err != nil {
		return nil, err
	}
	// Unlike os.Open, this lets Windows delete a file that someone is downloading.
	return os.OpenInRoot(filepath.Dir(path), filepath.Base(path))
}

// Delete implements media.Blobs.
func (d *Disk) Delete(_ context.Context, key string) error {
	path, err := d.path(key)
	if err != nil {
		return err
	}

	if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

func (d *Disk) path(key string) (string, error) {
	local, err := filepath.Localize(key)
	if err != nil {
		return "", fmt.Errorf("blob key %q: %w", key, err)
	}
	return filepath.Join(d.dir, local), nil
}

type draft struct {
	*os.File
	disk      *Disk
	committed bool
}

func (d *draft) Commit(_ context.Context, key string) error {
	path, err := d.disk.path(key)
	if err != nil {
		return err
	}

	folder := filepath.Dir(path)
	if err := errors.Join(d.Sync(), d.Close(), os.MkdirAll(folder, 0o700)); err != nil {
		return err
	}

	// Windows renames no file while a virus scanner reads it, so this tries for a while.
	if err := robustio.Rename(d.Name(), path); err != nil {
		return err
	}

	d.committed = true
	return errors.Join(disk.SyncFolder(folder), disk.SyncFolder(d.disk.dir))
}

func (d *draft) Discard() {
	if !d.committed {
		// What cannot be removed now goes at the next start.
		_ = d.Close()
		_ = os.Remove(d.Name())
	}
}
