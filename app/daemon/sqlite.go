package daemon

import (
	"context"
	"fmt"
	"time"

	"github.com/skep-relay/skep/app/config"
	"github.com/skep-relay/skep/app/data/backup"
	"github.com/skep-relay/skep/app/host/datadir"
	"github.com/skep-relay/skep/app/problem"
	"github.com/skep-relay/skep/storage/sqlite"
	"github.com/skep-relay/skep/storage/sqlstore"
)

// snapshotLookEvery is how often to see whether the daily snapshot is due. A laptop
// sleeps, so one timer of a day would fire far too late.
const snapshotLookEvery = time.Hour

// openSQLite opens the data folder's own database. Only a folder that never had one
// gets a new one, and none is migrated without a snapshot.
func (in *Instance) openSQLite(ctx context.Context) (*sqlstore.DB, error) {
	path := in.Folder.Path(datadir.DatabaseFile)
	in.DatabaseFile = path
	in.firstRun = !in.Keys.Record.HasDatabase && !in.Folder.Has(backup.SnapshotFolder)

	db, err := in.openOrUpgrade(ctx)
	if sqlite.IsReadOnly(err) {
		return nil, ErrReadOnly(path)
	}
	if err != nil {
		return nil, err
	}

	in.OnClose(db.Close)
	in.watchDamage(db)
	return db, in.Keys.NoteDatabase(in.Folder)
}

func (in *Instance) openOrUpgrade(ctx context.Context) (*sqlstore.DB, error) {
	if in.firstRun {
		return sqlite.Open(ctx, in.DatabaseFile)
	}

	return sqlite.Reopen(ctx, in.DatabaseFile, func() error {
		_, err := backup.TakeSnapshot(ctx, in.Folder, in.DatabaseFile, backup.Upgrade, in.daemon.Clock.Now())
		if err != nil {
			return fmt.Errorf("the database was not upgraded, because the snapshot that comes first failed: %w", err)
		}
		return nil
	})
}

// ErrReadOnly is the problem of a database that Skep may only read.
func ErrReadOnly(path string) *problem.Error {
	return &problem.Error{
		Kind:    problem.FolderUnwritable,
		Message: fmt.Sprintf("The database %s is read-only.", path),
		Fix: fmt.Sprintf("Let Skep's user write to it, and to any %s-wal and %[1]s-shm beside it.",
			datadir.DatabaseFile),
	}
}

// Snapshot takes a snapshot of the database now.
func (in *Instance) Snapshot(ctx context.Context, reason backup.Reason) (s backup.Snapshot, _ error) {
	in.snapshotting.Lock()
	defer in.snapshotting.Unlock()

	err := in.withFile(ctx, "take a snapshot of", func() (err error) {
		s, err = backup.TakeSnapshot(ctx, in.Folder, in.DatabaseFile, reason, in.Clock.Now())
		err = in.ExplainDamage(err)
		if ctx.Err() == nil {
			in.snapshotFailure.Store(problem.From(err))
		}
		return err
	})
	return s, err
}

// withFile runs work that copies the database's file, or leaves it to others. An export of that file cannot
// sign the lists of members, so they are signed first. A failure at that keeps no copy from being made.
func (in *Instance) withFile(ctx context.Context, verb string, work func() error) error {
	if in.DatabaseFile == "" {
		return errElsewhere(verb, config.Database)
	}

	in.updateLists(ctx)
	return work()
}

// updateLists signs the long lists that wait, which an export of the file could not. A failure stops nothing.
func (in *Instance) updateLists(ctx context.Context) {
	for _, c := range in.Directory.All() {
		if err := in.Pipeline.UpdateLists(ctx, c.ID); err != nil {
			in.Log.Warn("the lists of members were not signed", "error", err)
		}
	}
}

// SnapshotFailure returns why the last attempt at a snapshot failed, or nil.
func (in *Instance) SnapshotFailure() *problem.Error { return in.snapshotFailure.Load() }

func takeDailySnapshots(in *Instance) error {
	if in.DatabaseFile == "" {
		return nil
	}

	ticker := in.Clock.NewTicker(snapshotLookEvery)
	in.Go(func(ctx context.Context) error {
		defer ticker.Stop()
		if !in.firstRun {
			in.snapshotIfDue(ctx)
		}

		for {
			select {
			case <-ctx.Done():
				return nil
			case <-ticker.Chan():
				in.daemon.auto.changed.raise() // A renewed certificate is no commit.
				in.snapshotIfDue(ctx)
			}
		}
	})
	return nil
}

func (in *Instance) snapshotIfDue(ctx context.Context) {
	due, err := backup.SnapshotDue(in.Folder, in.DatabaseFile, in.Clock.Now())
	if due {
		_, err = in.Snapshot(ctx, backup.Daily)
	}
	if ctx.Err() != nil {
		return
	}
	if err != nil {
		in.Log.Error("the daily snapshot failed", "error", err)
	}
}
