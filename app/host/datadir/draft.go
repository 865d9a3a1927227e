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

// WriteNear is WriteFrom for a write that is given the draft itself, and picks the file's path, in
// the same folder, at its end. Where the disk allows, the draft has no name until then, so that a
// crash leaves nothing. Elsewhere DraftOf knows its name.
func WriteNear(path string, write func(draft *os.File) (path string, _ error)) error {
	name := path + "." + rand.Text()[:10] + ".tmp"
	draft, err := createUnnamed(filepath.Dir(path))
	unnamed := err == nil
	if !unnamed {
		if draft, err = os.OpenFile(name, os.O_CREATE|os.O_EXCL|os.O_RDWR, 0o600); err != nil {
			return err
		}
	}
	defer os.Remove(name) // These two matter only after a failure.
	defer draft.Close()

	if path, err = write(draft); err != nil {
		return err
	}
	if err := draft.Sync(); err != nil {
		return err
	}

	if unnamed {
		if err := giveName(draft, name); err != nil {
			return err
		}
	}

	if err := draft.Close(); err != nil {
		return err
	}
	return Move(name, path)
}
