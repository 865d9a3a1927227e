package backup

import (
	"context"
	"errors"
	"io/fs"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/skep-relay/skep/app/host/datadir"
	"github.com/skep-relay/skep/relay/protocol"
	"github.com/skep-relay/skep/storage/sqlite"
)

// EachRepository visits the folder of each repository, while nothing in it changes.
type EachRepository func(ctx context.Context, visit func(dir string) error) error

var snapshotName = regexp.MustCompile(`^[\pL\pN]([\pL\pN._-]{0,58}[\pL\pN])?$`)

func checkNewName(dir, name string) error {
	if !snapshotName.MatchString(name) || !filepath.IsLocal(name) {
		return protocol.Refuse(http.StatusBadRequest,
			`a snapshot's name is up to 60 letters and digits, with ".", "-" or "_" between them, not %.80q`, name)
	}
	if strings.EqualFold(filepath.Ext(name), ".db") {
		return protocol.Refuse(http.StatusBadRequest, `a snapshot's name cannot end in ".db"`)
	}

	all, err := All(dir)
	if slices.ContainsFunc(all, func(s Snapshot) bool { return strings.EqualFold(s.Name, name) }) {
		return protocol.Refuse(http.StatusConflict,
			"there is a snapshot %q already: pick another name, or delete that one first", name)
	}
	return err
}

// TakeNamed copies a data folder's database, files and repositories to a folder among its snapshots,
// which appears whole or not at all. As in a backup, the database comes first.
func TakeNamed(
	ctx context.Context, dir *datadir.Dir, name string, repositories EachRepository, now time.Time,
) (Snapshot, error) {
	name = strings.TrimSpace(name)
	if err := checkNewName(dir.Path(), name); err != nil {
		return Snapshot{}, err
	}

	draft, err := dir.Scratch()
	if err != nil {
		return Snapshot{}, err
	}
	defer os.RemoveAll(draft)

	database := filepath.Join(draft, datadir.DatabaseFile)
	if err := sqlite.CopySound(ctx, dir.Path(datadir.DatabaseFile), database); err != nil {
		return Snapshot{}, err
	}
	if err := os.Chtimes(database, now, now); err != nil {
		return Snapshot{}, err
	}

	if err := duplicate(ctx, datadir.FilesFolder, dir.Path(datadir.FilesFolder), draft); err != nil {
		return Snapshot{}, err
	}
	if err := repositories(ctx, func(from string) error {
		return duplicate(ctx, path.Join(datadir.GitFolder, filepath.Base(from)), from, draft)
	}); err != nil {
		return Snapshot{}, err
	}

	if err := errors.Join(syncFolders(draft), os.MkdirAll(dir.Path(SnapshotFolder), 0o700)); err != nil {
		return Snapshot{}, err
	}
	if err := datadir.Move(draft, dir.Path(SnapshotFolder, name)); err != nil {
		return Snapshot{}, err
	}
	return Find(dir.Path(), name)
}

// CopyTo puts what a snapshot has in an empty folder, under the names that it has in a data folder.
func (s Snapshot) CopyTo(ctx context.Context, dir string) error {
	if _, err := sqlite.Outdated(ctx, s.Path); err != nil {
		return err
	}
	if err := sqlite.Copy(ctx, s.Path, filepath.Join(dir, datadir.DatabaseFile)); err != nil {
		return err
	}
	if !s.Whole {
		return nil
	}

	for _, name := range []string{datadir.FilesFolder, datadir.GitFolder} {
		if err := duplicate(ctx, name, filepath.Join(filepath.Dir(s.Path), name), dir); err != nil {
			return err
		}
	}
	return syncFolders(dir)
}

// immutable matches the uploads and git's objects, which are replaced or deleted but never written to.
var immutable = regexp.MustCompile(`^(files|git/[^/]+/objects)/`)

// duplicate puts in dir what an archive would carry of a file or folder. What is immutable is linked,
// and so takes no more room, unless it is on another disk or on one that has no links.
func duplicate(ctx context.Context, name, from, dir string) error {
	return walk(name, from, func(name, from string, info fs.FileInfo) error {
		if err := ctx.Err(); err != nil {
			return err
		}

		to := filepath.Join(dir, filepath.FromSlash(name))
		if info.IsDir() {
			return os.MkdirAll(to, 0o700)
		}
		if immutable.MatchString(name) {
			if err := os.Link(from, to); err == nil {
				return nil
			}
		}

		file, err := os.Open(from)
		if err != nil {
			return datadir.UnlessGone(err)
		}
		defer file.Close()

		return create(to, file)
	})
}
