package datadir

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/rogpeppe/go-internal/robustio"

	"github.com/skep-relay/skep/relay/base/disk"
)

// WriteFile replaces the file at path with one that only the user can read.
// After a crash the file is the old one or the new one, whole.
func WriteFile(path string, data []byte) error {
	return WriteFrom(path, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
}

// WriteJSON is WriteFile for a value.
func WriteJSON(path string, value any) error {
	data, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return WriteFile(path, data)
}

// ReadJSON reads what WriteJSON wrote.
func ReadJSON(path string, value any) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}

	if err := json.Unmarshal(data, value); err != nil {
		return fmt.Errorf("%s is damaged: %w", path, err)
	}
	return nil
}

// UnlessGone returns err, or nil if it only says that a file is not there.
func UnlessGone(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

// WriteFrom is WriteFile for content that is streamed. If write fails, nothing changes.
func WriteFrom(path string, write func(io.Writer) error) error {
	return WriteNear(path, func(draft *os.File) (string, error) { return path, write(draft) })
}

// Move renames a file or folder, and returns once its new name is on disk.
func Move(from, to string) error {
	// Windows renames no file that is open, as in a virus scanner, so this tries for a while.
	if err := robustio.Rename(from, to); err != nil {
		return err
	}
	return disk.SyncFolder(filepath.Dir(to))
}
