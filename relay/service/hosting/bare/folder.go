// Package bare keeps plain bare repositories in a folder and works on them
// with the system's git.
//
// A repository is the folder <id>.git, under an id that the relay chose.
// Between pushes its refs are all in packed-refs, so no file is named by a
// client. A push waits in tmp/ until it is allowed; no hook is involved.
package bare

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
)

const (
	suffix  = ".git"
	scratch = "tmp"
)

// Folder is the home of all repositories. Replicas may share it.
type Folder struct {
	dir   string
	swept sync.Once

	mu      sync.Mutex
	program Program                // zero until git has been found
	open    map[string]*Repository // by id, so that users of one share its lock
}

// NewFolder returns the Folder at dir. Neither dir nor git has to exist yet.
func NewFolder(dir string) *Folder { return &Folder{dir: dir, open: map[string]*Repository{}} }

// Program returns the git in use, or an error that wraps [ErrNoGit]. Git is
// looked for when first needed, because macOS answers the attempt with an offer
// to install it, and until it is found, so that installing it needs no restart.
func (f *Folder) Program(ctx context.Context) (_ Program, err error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.program.Path == "" {
		f.program, err = findProgram(ctx)
	}
	return f.program, err
}

// Open returns the repository with the given id, which is created empty if need be.
func (f *Folder) Open(ctx context.Context, id string) (*Repository, error) {
	program, err := f.Program(ctx)
	if err != nil {
		return nil, err
	}

	_ = f.Sweep() // What is left only takes space.
	f.mu.Lock()
	defer f.mu.Unlock()

	if f.open[id] == nil {
		r := &Repository{dir: f.Path(id)}
		r.git = runner{program: program.Path, dir: r.dir}
		if err := r.prepare(); err != nil {
			return nil, err
		}
		f.open[id] = r
	}

	return f.open[id], nil
}

// Path returns the folder of a repository.
func (f *Folder) Path(id string) string { return filepath.Join(f.dir, id+suffix) }

// Size returns the bytes that a repository takes on disk. It needs no git.
func (f *Folder) Size(id string) (int64, error) { return sizeOf(f.Path(id)) }

// Remove deletes a repository, once any push that is moving its refs has ended.
func (f *Folder) Remove(id string) error {
	f.mu.Lock()
	r := f.open[id]
	delete(f.open, id)
	f.mu.Unlock()
	if r == nil {
		r = &Repository{dir: f.Path(id)}
	}

	if _, err := os.Lstat(r.dir); errors.Is(err, fs.ErrNotExist) {
		return nil
	}

	if err := r.locked(func() error { return os.RemoveAll(r.dir) }); err != nil {
		return err
	}

	lock, _ := fileLock(r.dir)
	_ = os.Remove(lock.Path()) // It is empty, and no id is used again.
	return nil
}

// Sweep deletes the pushes that a crash cut off. It runs once, at the latest when a
// repository is first opened, and leaves them if another replica has a push in progress.
func (f *Folder) Sweep() (err error) {
	f.swept.Do(func() { err = sweep(filepath.Join(f.dir, scratch)) })
	return err
}

func sweep(dir string) error {
	if _, err := os.Lstat(dir); errors.Is(err, fs.ErrNotExist) {
		return nil
	}

	lock, err := fileLock(dir)
	if err != nil {
		return err
	}
	defer lock.Close()

	if idle, err := lock.TryLock(); !idle {
		return err
	}
	return os.RemoveAll(dir)
}

// sizeOf adds up the files below dir.
func sizeOf(dir string) (size int64, err error) {
	err = eachFile(dir, func(_ string, entry fs.DirEntry) error {
		info, err := entry.Info()
		if err == nil {
			size += info.Size()
		}
		return err
	})
	return size, err
}

// removeLocks deletes the lock files of a git that died in dir, each of which
// would block pushes for good.
func removeLocks(dir string) error {
	return eachFile(dir, func(path string, _ fs.DirEntry) error {
		if strings.HasSuffix(path, ".lock") || path == filepath.Join(dir, "packed-refs.new") {
			return os.Remove(path)
		}
		return nil
	})
}

// eachFile visits the files below dir, passing over those that vanish meanwhile.
func eachFile(dir string, visit func(path string, entry fs.DirEntry) error) error {
	return filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return ignoreMissing(err)
		}
		if entry.IsDir() {
			return nil
		}
		return ignoreMissing(visit(path, entry))
	})
}

func ignoreMissing(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}
