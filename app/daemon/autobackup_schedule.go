package daemon

import (
	"context"
	"time"

	"github.com/skep-relay/skep/app/data/backup"
	"github.com/skep-relay/skep/app/problem"
	"github.com/skep-relay/skep/relay/base/act"
)

const (
	// autoBackupEvery is the least time between scheduled backups. It leaves room to finish within the hour.
	autoBackupEvery = 50 * time.Minute
	// clockLookEvery is how often the time is read while a backup waits, since timers stand still
	// while a laptop sleeps. A missing folder is looked for as often.
	clockLookEvery = time.Minute
)

// hearCommits tells the schedule of each write. It must come before the first.
func (in *Instance) hearCommits() {
	others := in.Pipeline.OnCommit
	in.Pipeline.OnCommit = func(change act.Change) {
		others(change)
		in.daemon.auto.changed.raise()
	}
}

// scheduleBackups has no timer while the newest backup is current.
func scheduleBackups(in *Instance) error {
	auto := in.daemon.auto
	in.Go(func(ctx context.Context) error {
		for ctx.Err() == nil {
			next, wake := in.backUpIfDue(ctx)
			if !next.IsZero() {
				in.waitUntil(ctx, next)
				continue
			}

			select {
			case <-ctx.Done():
			case <-auto.asked:
			case <-wake:
			}
		}
		return nil
	})
	return nil
}

// backUpIfDue returns when to look again, or else what to wait for, which is nil while backups are off.
func (in *Instance) backUpIfDue(ctx context.Context) (next time.Time, wake signal) {
	shared := in.daemon.auto
	if err := shared.turn.Acquire(ctx, 1); err != nil {
		return time.Time{}, nil
	}
	defer shared.turn.Release(1)

	auto, _ := backup.ReadAuto(in.Folder.Path()) // The doctor tells of a damaged record, which is off.
	if auto.Off {
		return time.Time{}, nil
	}

	last := auto.Newest()
	if auto.Failure == nil {
		if last.Stamp == in.stamp() {
			return time.Time{}, shared.changed
		}

		if due := time.Unix(last.MadeAt, 0).Add(autoBackupEvery); in.isAhead(due) {
			return due, nil
		}
	}

	switch err := in.autoBackUp(ctx, auto, false); {
	case err == nil:
		return time.Time{}, shared.changed
	case auto.Failure == nil, auto.Failure.Kind == problem.BackupFolderMissing: // The first was only stopped.
		return in.Clock.Now().Add(clockLookEvery), nil
	}
	return in.Clock.Now().Add(autoBackupEvery), nil
}

// isAhead goes by the wall clock. A time that is further off than any wait means that the clock was put back.
func (in *Instance) isAhead(t time.Time) bool {
	left := t.Round(0).Sub(in.Clock.Now())
	return left > 0 && left <= autoBackupEvery
}

// waitUntil ends early if the operator has had a turn.
func (in *Instance) waitUntil(ctx context.Context, t time.Time) {
	ticker := in.Clock.NewTicker(clockLookEvery)
	defer ticker.Stop()

	for in.isAhead(t) {
		select {
		case <-ctx.Done():
			return
		case <-in.daemon.auto.asked:
			return
		case <-ticker.Chan():
		}
	}
}
