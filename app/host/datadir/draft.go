package datadir

import (
	"crypto/rand"
	"os"
	"path/filepath"
	"regexp"
)

// draftName matches the name of a file that is still being written, and captures the name that it will get.
var draftName = regexp.MustCompile(`^(.+)\.[0-9A-Z]+\.tmp$`)

// DraftOf returns the name that a draft was to get, or "" if name is not a draft's.
func DraftOf(name string) string {
	if match := draftName.FindStringSubmatch(name); match != nil {
		return match[1]
	}
	return ""
}

// Draft is a file that appears whole or not at all. Where the disk allows, it has no name
// until then, so that a crash leaves nothing. Elsewhere DraftOf knows its name.
type Draft struct {
	*os.File
	path    string
	unnamed bool
}

// NewDraft starts a file that only the user can read, in the folder of path, which must exist.
func NewDraft(path string) (*Draft, error) {
	d := &Draft{path: path + "." + rand.Text()[:10] + ".tmp"}
	if file, err := createUnnamed(filepath.Dir(path)); err == nil {
		d.File, d.unnamed = file, true
		return d, nil
	}

	var err error
	d.File, err = os.OpenFile(d.path, os.O_CREATE|os.O_EXCL|os.O_RDWR, 0o600)
	return d, err
}

// Commit puts the draft in the place of any file at a path in its folder, and returns once that is on disk.
func (d *Draft) Commit(path string) error {
	if err := d.Sync(); err != nil {
		return err
	}

	if d.unnamed {
		if err := giveName(d.File, d.path); err != nil {
			return err
		}
	}

	if err := d.Close(); err != nil {
		return err
	}
	return Move(d.path, path)
}

// Discard removes the draft, unless it was committed.
func (d *Draft) Discard() {
	_ = d.Close()
	_ = os.Remove(d.path)
}
