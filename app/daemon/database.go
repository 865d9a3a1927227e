package daemon

import (
	"context"
	"fmt"
	"time"

	"github.com/skep-relay/skep/app/backup"
	"github.com/skep-relay/skep/app/config"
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
	path := in.Folder.Path(databaseName)
	in.DatabaseFile = path
	in.firstRun = !in.Keys.Record.HasDatabase && !in.Folder.Has(backup.SnapshotFolder)
	if !in.firstRun {
		outdated, err := sqlite.Outdated(ctx, path)
		if err != nil {
			return nil, fmt.Errorf("opening %s: %w", path, err)
		}
		if outdated {
			if _, err := backup.TakeSnapshot(ctx, in.Folder, path, backup.Upgrade, in.daemon.Clock.Now()); err != nil {
				return nil, fmt.Errorf("the database was not upgraded, because the snapshot that comes first failed: %w", err)
			}
		}
	}
	db, err := sqlite.Open(ctx, path)
	if err != nil {
		return nil, err
	}
	in.OnClose(db.Close)
	return db, in.Keys.NoteDatabase(in.Folder)
}

// ExplainDamage turns an error that tells of a damaged database into a problem that
// points to the latest snapshot. Any other error, and nil, passes through.
func (in *Instance) ExplainDamage(err error) error {
	damage := sqlite.Damage(err)
	if damage == nil {
		return err
	}
	const fromBackup = `"skep restore FILE --replace"`
	p := &problem.Error{
		Kind:    problem.DatabaseDamaged,
		Message: fmt.Sprintf("The database %s is damaged: %s. Skep has not replaced it.", in.DatabaseFile, damage.Detail),
		Fix:     "There is no snapshot. Put the file back, or restore a backup with " + fromBackup + ".",
	}
	if snapshots, _ := backup.Snapshots(in.Folder.Path()); len(snapshots) > 0 {
		p.Fix = fmt.Sprintf(`The latest snapshot is %s, of %s. Go back to it with "skep snapshot restore", or to a backup with %s.`,
			snapshots[0].Path, time.Unix(snapshots[0].TakenAt, 0).Format("2006-01-02 15:04"), fromBackup)
	}
	return p
}

// CheckDatabase reads all of the SQLite database, and explains any damage.
func (in *Instance) CheckDatabase(ctx context.Context) error {
	return in.ExplainDamage(sqlite.Check(ctx, in.DatabaseFile))
}

// Snapshot takes a snapshot of the database now.
func (in *Instance) Snapshot(ctx context.Context, reason backup.Reason) (backup.Snapshot, error) {
	if in.DatabaseFile == "" {
		return backup.Snapshot{}, errElsewhere("take a snapshot of", config.Database)
	}
	in.snapshotting.Lock()
	defer in.snapshotting.Unlock()
	s, err := backup.TakeSnapshot(ctx, in.Folder, in.DatabaseFile, reason, in.Clock.Now())
	err = in.ExplainDamage(err)
	if ctx.Err() == nil {
		in.snapshotFailure.Store(problem.From(err))
	}
	return s, err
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
	if err != nil && ctx.Err() == nil {
		in.Log.Error("the daily snapshot failed", "error", err)
	}
}
