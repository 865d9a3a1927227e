package bare

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gofrs/flock"
	"github.com/rogpeppe/go-internal/robustio"

	"github.com/skep-relay/skep/relay/base/disk"
	"github.com/skep-relay/skep/relay/feature/git"
)

// strict makes git check every object, so that nobody clones a tree that writes
// into their .git. It tolerates three harmless flaws of old, well-known histories.
const strict = "--strict=badTimezone=ignore,missingSpaceBeforeDate=ignore,zeroPaddedFilemode=ignore"

// emptyPackSize is the header and checksum of a pack with no objects.
const emptyPackSize = 32

// quarantine holds the objects of a push outside the repository.
type quarantine struct {
	dir  string
	git  runner // sees the quarantine's objects and the repository's
	pack string // the path of the pack, without extension; empty if there is none
	size int64
	lock *flock.Flock // shared with other pushes, against Sweep
}

func (r *Repository) newQuarantine() (*quarantine, error) {
	parent := filepath.Join(filepath.Dir(r.dir), scratch)
	lock, err := fileLock(parent)
	if err != nil {
		return nil, err
	}

	var dir string
	if err = cmp.Or(lock.RLock(), os.MkdirAll(parent, 0o700)); err == nil {
		dir, err = os.MkdirTemp(parent, "push-")
	}
	if err != nil {
		return nil, errors.Join(err, lock.Close())
	}

	// Relative paths need no quoting, wherever the data folder is.
	return &quarantine{dir: dir, lock: lock, git: r.git.with(
		"GIT_OBJECT_DIRECTORY=../"+scratch+"/"+filepath.Base(dir),
		"GIT_ALTERNATE_OBJECT_DIRECTORIES=objects",
	)}, nil
}

// discard deletes the quarantine. What cannot go now goes with [Folder.Sweep].
func (q *quarantine) discard() { _, _ = os.RemoveAll(q.dir), q.lock.Close() }

// receive streams a pack to disk and checks its objects.
func (q *quarantine) receive(ctx context.Context, pack io.Reader) error {
	if err := q.git.stream(ctx, pack, io.Discard, "index-pack", "--stdin", "--fix-thin", strict); err != nil {
		return q.git.unfit(err)
	}
	return eachFile(q.dir, func(path string, entry os.DirEntry) error {
		info, err := entry.Info()
		if err != nil {
			return err
		}

		if name, ok := strings.CutSuffix(path, ".pack"); ok && info.Size() > emptyPackSize {
			q.pack, q.size = name, info.Size()
		}
		return nil
	})
}

// markForced returns updates with Forced set wherever git does not confirm a fast-forward.
func (q *quarantine) markForced(ctx context.Context, updates []git.Update) []git.Update {
	updates = slices.Clone(updates)
	for i, u := range updates {
		if !u.Creates() && !u.Deletes() {
			_, err := q.git.output(ctx, "", "merge-base", "--is-ancestor", u.Old, u.New)
			updates[i].Forced = err != nil
		}
	}

	return updates
}

// rehearse finds out whether git would accept updates: their history must be
// complete, a branch must name a commit, and no ref may be the folder of another.
func (q *quarantine) rehearse(ctx context.Context, updates []git.Update) error {
	var tips strings.Builder
	for _, u := range updates {
		if !u.Deletes() {
			tips.WriteString(u.New + "\n")
		}
	}

	if _, err := q.git.output(ctx, tips.String(), "rev-list", "--objects", "--quiet", "--stdin", "--not",
		"--all"); err != nil {
		return q.git.unfit(err)
	}

	_, err := q.git.output(ctx, transaction(updates, "abort"), "update-ref", "--no-deref", "--stdin")
	return q.git.unfit(err)
}

// release moves the pack into dir. Its index goes last, as git finds a pack by that.
func (q *quarantine) release(dir string) error {
	if q.pack == "" {
		return nil
	}

	for _, from := range []string{q.pack + ".pack", q.pack + ".idx"} {
		to := filepath.Join(dir, filepath.Base(from))

		// The name is the content's hash, and Windows will not replace an open file.
		if _, err := os.Stat(to); err == nil {
			continue
		}

		if err := robustio.Rename(from, to); err != nil { // It outwaits a virus scanner.
			return err
		}
	}

	return disk.SyncFolder(dir)
}
