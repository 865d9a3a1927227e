package backup

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/skep-relay/skep/app/host/datadir"
	"github.com/skep-relay/skep/storage/sqlite"
)

// SnapshotFolder is where in a data folder snapshots are kept.
const SnapshotFolder = "snapshots"

const (
	snapshotsKept = 3 // for each Reason
	snapshotEvery = 24 * time.Hour
	timeLayout    = "20060102T150405Z"
)

// Reason is why a snapshot was taken.
type Reason string

// The reasons.
const (
	Daily   Reason = "daily"
	Upgrade Reason = "upgrade"
	Manual  Reason = "manual"
	// The rest are never pruned.
	Named    Reason = "named"
	Replaced Reason = "set-aside" // by a restore or a repair
	Saved    Reason = "saved"     // by the operator, anywhere
)

// Snapshot is a copy of the database: a file whose name holds its time and reason, or one in a folder
// that is laid out like a data folder. Path and Size are the database's.
type Snapshot struct {
	Name    string `json:"name"`
	Path    string `json:"path"`
	Reason  Reason `json:"reason"`
	TakenAt int64  `json:"taken_at"`
	Size    int64  `json:"size"`
	// Whole means that it has the files and the repositories too.
	Whole bool `json:"whole"`

	// changedAt is when the database had last changed. It is the file's own time, so
	// that deciding on the next snapshot needs no record and no write.
	changedAt time.Time
}

// Snapshots lists those in the data folder at dir, newest first.
func Snapshots(dir string) ([]Snapshot, error) {
	return listIn(filepath.Join(dir, SnapshotFolder), readSnapshot)
}

func listIn(folder string, read func(path string) (Snapshot, bool)) ([]Snapshot, error) {
	entries, err := os.ReadDir(folder)
	list := []Snapshot{}
	for _, entry := range slices.Backward(entries) {
		if s, ok := read(filepath.Join(folder, entry.Name())); ok {
			list = append(list, s)
		}
	}

	slices.SortStableFunc(list, func(a, b Snapshot) int { return cmp.Compare(b.TakenAt, a.TakenAt) })
	return list, datadir.UnlessGone(err)
}

func readSnapshot(path string) (Snapshot, bool) {
	name, isDatabase := strings.CutSuffix(filepath.Base(path), ".db")
	if !isDatabase {
		return readFolder(path, Named)
	}

	stamp, reason, _ := strings.Cut(name, "-")
	at, err := time.Parse(timeLayout, stamp)
	if err != nil {
		return Snapshot{}, false
	}

	info, err := os.Stat(path)
	if err != nil {
		return Snapshot{}, false
	}
	return Snapshot{
		Name: name, Path: path, Reason: Reason(reason), TakenAt: at.Unix(),
		Size: info.Size(), changedAt: info.ModTime(),
	}, true
}

// SnapshotDue reports whether a day has passed without a snapshot of the database at
// a path, and it has changed since.
func SnapshotDue(dir *datadir.Dir, database string, now time.Time) (bool, error) {
	list, listErr := Snapshots(dir.Path())
	changedAt, err := sqlite.ChangedAt(database)
	return !slices.ContainsFunc(list, func(s Snapshot) bool {
		// One from far in the future, when the clock was wrong, holds nothing up.
		return now.Sub(time.Unix(s.TakenAt, 0)).Abs() < snapshotEvery || s.changedAt.Equal(changedAt)
	}), errors.Join(listErr, err)
}

// TakeSnapshot copies the database at a path, and then drops the oldest snapshots for
// that reason. A damaged database is not copied, so it never pushes a sound one out.
func TakeSnapshot(
	ctx context.Context, dir *datadir.Dir, database string, reason Reason, now time.Time,
) (Snapshot, error) {
	scratch, err := dir.Scratch()
	if err != nil {
		return Snapshot{}, err
	}
	defer os.RemoveAll(scratch)

	changedAt, err := sqlite.ChangedAt(database)
	if err != nil {
		return Snapshot{}, err
	}

	draft := filepath.Join(scratch, "snapshot")
	copyDatabase := sqlite.CopySound
	if reason == Upgrade { // A damaged event must not keep the relay from starting.
		copyDatabase = sqlite.Copy
	}

	if err := copyDatabase(ctx, database, draft); err != nil {
		return Snapshot{}, err
	}
	if err := os.Chtimes(draft, changedAt, changedAt); err != nil {
		return Snapshot{}, err
	}

	if err := os.MkdirAll(dir.Path(SnapshotFolder), 0o700); err != nil {
		return Snapshot{}, err
	}

	path := dir.Path(SnapshotFolder, now.UTC().Format(timeLayout)+"-"+string(reason)+".db")
	if err := datadir.Move(draft, path); err != nil {
		return Snapshot{}, err
	}
	taken, _ := readSnapshot(path)
	return taken, prune(ctx, dir, taken)
}

func prune(ctx context.Context, dir *datadir.Dir, taken Snapshot) error {
	list, err := Snapshots(dir.Path())
	kept := 1
	for _, s := range list {
		switch {
		case s.Reason != taken.Reason || s.Name == taken.Name:
		// An upgrade that fails at every start must not push out the snapshot that the old Skep can open.
		case kept == snapshotsKept, s.Reason == Upgrade && sameFormat(ctx, s, taken):
			err = errors.Join(err, os.Remove(s.Path))
		default:
			kept++
		}
	}
	return err
}

func sameFormat(ctx context.Context, a, b Snapshot) bool {
	one, err := sqlite.Format(ctx, a.Path)
	if err != nil {
		return false
	}

	other, err := sqlite.Format(ctx, b.Path)
	if err != nil {
		return false
	}
	return one == other
}
