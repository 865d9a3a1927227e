package bare

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// Each calls visit with the folder of each repository in turn. While visit runs nothing
// in that folder changes, so a copy of it is sound: pushes to it wait, and fetches go on.
func (f *Folder) Each(ctx context.Context, visit func(dir string) error) error {
	entries, err := os.ReadDir(f.dir)
	if ignoreMissing(err) != nil {
		return err
	}

	for _, entry := range entries {
		if id, ok := strings.CutSuffix(entry.Name(), suffix); ok {
			if err := f.hold(ctx, id, visit); err != nil {
				return err
			}
		}
	}

	return nil
}

func (f *Folder) hold(ctx context.Context, id string, visit func(dir string) error) error {
	if _, err := os.Lstat(f.Path(id)); errors.Is(err, fs.ErrNotExist) {
		return nil // It has been deleted meanwhile, and Open would make it again.
	}

	r, err := f.Open(ctx, id)
	if errors.Is(err, ErrNoGit) {
		return visit(f.Path(id)) // Without git there are no pushes.
	}
	if err != nil {
		return err
	}
	return r.locked(func() error { return visit(r.dir) })
}

// HasObjects reports whether a repository holds anything. It needs no git.
func (f *Folder) HasObjects(id string) bool {
	size, _ := sizeOf(filepath.Join(f.Path(id), "objects")) // What cannot be read is as good as gone.
	return size > 0
}
