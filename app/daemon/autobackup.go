package daemon

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/sync/semaphore"

	"github.com/skep-relay/skep/app/config"
	"github.com/skep-relay/skep/app/data/backup"
	"github.com/skep-relay/skep/app/host/datadir"
	"github.com/skep-relay/skep/app/problem"
	"github.com/skep-relay/skep/relay/base/audit"
	"github.com/skep-relay/skep/relay/base/community"
	"github.com/skep-relay/skep/relay/base/disk"
	"github.com/skep-relay/skep/relay/core/ingest"
)

const autoBackupJob = "an automatic backup"

// autoBackups is what the schedule of automatic backups shares with the operator's calls.
type autoBackups struct {
	// turn is held to change the record, or the folder of backups.
	turn *semaphore.Weighted
	// job is not the daemon's, so that a long backup holds up nothing that the operator asks for.
	job job
	// changed hears that the relay may have changed, and asked that the operator has had a turn.
	changed, asked signal
}

func newAutoBackups() *autoBackups {
	return &autoBackups{turn: semaphore.NewWeighted(1), changed: make(signal, 1), asked: make(signal, 1)}
}

// signal wakes one goroutine. Raising it never waits.
type signal chan struct{}

func (s signal) raise() {
	select {
	case s <- struct{}{}:
	default:
	}
}

var errAutoOff = &problem.Error{
	Kind: problem.Other, Message: "Automatic backups are off.", Fix: `Turn them on with "skep backup auto DIR".`,
}

// StartAutoBackups has backups go to a folder from now on. With wait it makes the first itself.
func (d *Daemon) StartAutoBackups(ctx context.Context, folder string, passphrase backup.Passphrase, wait bool) error {
	return d.takeTurn(ctx, func(ctx context.Context, in *Instance, auto *backup.Auto) error {
		if err := in.CanBackUp(); err != nil {
			return err
		}

		if err := auto.Choose(folder, passphrase, in.Clock.Now()); err != nil {
			return err
		}

		err := in.audit(ctx, community.First, "automatic_backups_started", "", audit.Fields{Name: auto.Folder})
		if err != nil {
			return err
		}

		if !wait {
			return nil
		}
		return in.autoBackUp(ctx, auto, false)
	})
}

// StopAutoBackups leaves the backups that were made.
func (d *Daemon) StopAutoBackups(ctx context.Context) error {
	return d.takeTurn(ctx, func(ctx context.Context, in *Instance, auto *backup.Auto) error {
		if err := auto.TurnOff(); err != nil {
			return err
		}
		return in.audit(ctx, community.First, "automatic_backups_stopped", "", audit.Fields{})
	})
}

// AutoBackUpNow makes an automatic backup, and reads back every earlier copy that it needs.
func (d *Daemon) AutoBackUpNow(ctx context.Context) error {
	return d.takeTurn(ctx, func(ctx context.Context, in *Instance, auto *backup.Auto) error {
		if auto.Off {
			return errAutoOff
		}
		return in.autoBackUp(ctx, auto, true)
	})
}

// takeTurn stops a scheduled backup for the operator's work. What that had copied is not lost.
func (d *Daemon) takeTurn(ctx context.Context, work func(context.Context, *Instance, *backup.Auto) error) error {
	return d.job.do(ctx, autoBackupJob, func(ctx context.Context) error {
		defer d.auto.asked.raise()
		d.auto.job.stop()
		if err := d.auto.turn.Acquire(ctx, 1); err != nil {
			return err
		}
		defer d.auto.turn.Release(1)

		return d.Use(func(in *Instance) error {
			auto, _ := backup.ReadAuto(d.Dir) // A damaged record is off, and the work replaces it.
			return work(ctx, in, auto)
		})
	})
}

// autoBackUp makes a backup, and records a failure. The caller has the turn.
func (in *Instance) autoBackUp(ctx context.Context, auto *backup.Auto, reread bool) error {
	var cause error
	err := in.daemon.auto.job.do(ctx, autoBackupJob, func(ctx context.Context) error {
		err := in.writeAutoBackup(ctx, auto, reread)
		if ctx.Err() == nil {
			cause = err
		}
		return err
	})
	if cause == nil {
		return err
	}

	p := ExplainAutoFailure(auto.Folder, in.ExplainDamage(cause))
	if auto.Failure == nil {
		in.Log.Error("an automatic backup failed", "folder", auto.Folder, "error", cause)
	}
	return errors.Join(p, auto.NoteFailure(p))
}

// ExplainAutoFailure says what went wrong with the automatic backups in a folder, and the way out.
func ExplainAutoFailure(folder string, err error) *problem.Error {
	if p, ok := errors.AsType[*problem.Error](err); ok {
		return p
	}

	p := &problem.Error{Kind: problem.Other}
	switch {
	case errors.Is(err, backup.ErrFolderMissing):
		p.Kind = problem.BackupFolderMissing
		p.Message = fmt.Sprintf("The backup folder %s is missing.", folder)
		p.Fix = "Connect its drive or share, or choose a folder again."
	case disk.IsFull(err):
		p.Message = fmt.Sprintf("There is no room for a backup in %s, or for its draft in the data folder.", folder)
		p.Fix = "Free some space, or choose another folder."
	default:
		p.Message = fmt.Sprintf("The backup in %s has a problem: %v.", folder, err)
	}
	return p
}

func (in *Instance) writeAutoBackup(ctx context.Context, auto *backup.Auto, reread bool) error {
	if err := in.CanBackUp(); err != nil {
		return err
	}
	if err := auto.Prepare(in.Clock.Now()); err != nil {
		return err
	}

	scratch, err := in.Folder.Scratch()
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)

	job, database := &in.daemon.auto.job, filepath.Join(scratch, datadir.DatabaseFile)
	src := backup.Source{
		Manifest: in.manifest(), Stamp: in.stamp(), Reread: reread, Progress: meter{ctx, job},
		Fill: func(archive *backup.Writer) error { return in.fill(ctx, archive, database) },
	}

	// A write that the stamp has seen may not be committed yet. This one comes after it.
	if err := in.Pipeline.Operate(ctx, community.First, func(*ingest.Tx) error { return nil }); err != nil {
		return err
	}

	job.step("Copying the database", 0)
	src.Damage, err = in.copyDatabase(ctx, database)
	if err != nil {
		return err
	}
	src.Salvaged = len(src.Damage) > 0

	job.step("Checking uploads and repositories", 0)
	last := auto.Newest()
	check := damageCheck{pushedSince: last.MadeAt}
	if len(last.Damage) > 0 {
		check.pushedSince = 0
	}

	more, err := in.damageBesideDatabase(ctx, check)
	if err != nil {
		return err
	}
	src.Damage = append(src.Damage, more...)

	var total int64 // Only the first is known to copy everything.
	if len(auto.Backups) == 0 {
		total, err = in.backupSize(database)
	}
	job.step("Writing the backup", total)
	if err != nil {
		return err
	}
	return auto.BackUp(src)
}

// stamp changes with all that a backup holds. An upload or a push changes the database too.
// It has each file's own time, since the latest would hide the others' changes once the clock is put back.
func (in *Instance) stamp() string {
	var stamp strings.Builder
	for _, path := range []string{
		in.DatabaseFile, in.DatabaseFile + "-wal",
		in.Folder.Path(config.FileName), in.Folder.Path(datadir.AddressesFile),
	} {
		info, err := os.Stat(path)
		if err != nil { // A backup will say what is wrong.
			continue
		}
		if info.Size() > 0 { // Opening the database makes an empty log, which is no change.
			fmt.Fprint(&stamp, " ", info.ModTime().UnixNano())
		}
	}
	return stamp.String()
}

func (in *Instance) audit(ctx context.Context, id community.ID, action, object string, fields audit.Fields) error {
	return in.Pipeline.Operate(ctx, id, func(tx *ingest.Tx) error {
		tx.Audit(action, object, fields)
		return nil
	})
}
