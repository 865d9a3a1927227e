package datadir

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/skep-relay/skep/relay/base/disk"
)

const (
	// swapName is a folder that holds new entries, and the plan for them, from
	// the moment that a swap is decided until it is done.
	swapName = "skep.swap"
	planName = "plan.json"
)

type plan struct {
	Aside string   `json:"aside"` // a folder in SetAsideFolder
	Out   []string `json:"out"`
	In    []string `json:"in"`
}

// Scratch makes an empty folder on the data folder's disk. If its maker does not
// remove it, the next Close or Open does.
func (d *Dir) Scratch() (string, error) { return os.MkdirTemp(d.Path(runName), "") }

// Discard removes a file or a folder in the data folder. After a crash it is whole or gone.
func (d *Dir) Discard(path string) error {
	scratch, err := d.Scratch()
	if err != nil {
		return err
	}

	err = os.Rename(path, filepath.Join(scratch, filepath.Base(path)))
	if err == nil {
		err = disk.SyncFolder(filepath.Dir(path))
	}
	return errors.Join(err, os.RemoveAll(scratch))
}

// Has reports whether the folder has an entry that matches any of the patterns.
func (d *Dir) Has(patterns ...string) bool { return Has(d.path, patterns...) }

// Has is Dir.Has for a folder that need not be open, or exist.
func Has(path string, patterns ...string) bool { return len(present(path, patterns)) > 0 }

// Swap sets aside the entries that match any of the patterns, and moves in those of
// the scratch folder staged that do, which must be synced. It returns the folder
// that has the old entries, or "" if there were none. After a crash either nothing
// has changed, or the next Open finishes the swap.
func (d *Dir) Swap(staged string, patterns []string, now time.Time) (aside string, err error) {
	p := plan{Out: present(d.path, patterns), In: present(staged, patterns)}
	if len(p.Out) > 0 {
		if err := os.MkdirAll(d.Path(SetAsideFolder), 0o700); err != nil {
			return "", err
		}

		if aside, err = os.MkdirTemp(d.Path(SetAsideFolder), now.Format("2006-01-02-")); err != nil {
			return "", err
		}
		p.Aside = filepath.Base(aside)
	}

	if err := errors.Join(disk.SyncFolder(d.path), WriteJSON(filepath.Join(staged, planName), p)); err != nil {
		return "", err
	}
	if err := Move(staged, d.Path(swapName)); err != nil {
		return "", err
	}
	return aside, d.FinishSwap()
}

// Swapping reports whether the folder at path is amid a swap, so that entries may be absent.
func Swapping(path string) bool { return Has(path, swapName) }

// FinishSwap carries out what is left of a swap that was decided, if there is one.
func (d *Dir) FinishSwap() error {
	if err := d.followPlan(); err != nil {
		return fmt.Errorf("a restore is half done, and goes on at the next start: %w", err)
	}
	return os.RemoveAll(d.Path(swapName))
}

func (d *Dir) followPlan() error {
	var p plan
	if err := ReadJSON(d.Path(swapName, planName), &p); err != nil {
		return UnlessGone(err)
	}

	if len(p.Out) > 0 { // An empty folder may have been lost to the crash, or tidied away.
		if err := os.MkdirAll(d.Path(SetAsideFolder, p.Aside), 0o700); err != nil {
			return err
		}

		if err := disk.SyncFolder(d.Path(SetAsideFolder)); err != nil {
			return err
		}
	}

	for _, name := range p.Out {
		// Once the old entry is aside, the one by that name here is the new one.
		if aside := d.Path(SetAsideFolder, p.Aside, name); !exists(aside) && exists(d.Path(name)) {
			if err := Move(d.Path(name), aside); err != nil {
				return err
			}
		}
	}

	for _, name := range p.In {
		if staged := d.Path(swapName, name); exists(staged) {
			if err := Move(staged, d.Path(name)); err != nil {
				return err
			}
		}
	}
	return nil
}

// present returns the names of the entries of dir that match any of the patterns.
func present(dir string, patterns []string) (names []string) {
	for _, pattern := range patterns {
		found, _ := fs.Glob(os.DirFS(dir), pattern) // only a malformed pattern is an error
		names = append(names, found...)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return !errors.Is(err, fs.ErrNotExist)
}

// RemoveUnused removes a closed data folder if it has only what opening and closing leave.
func RemoveUnused(path string) {
	if slices.Equal(present(path, []string{"*"}), []string{lockName, reserveName}) {
		_ = os.RemoveAll(path) // If it stays, it does no harm.
	}
}
