package daemon

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/skep-relay/skep/app/config"
	"github.com/skep-relay/skep/app/data/backup"
	"github.com/skep-relay/skep/app/host/datadir"
	"github.com/skep-relay/skep/app/problem"
	"github.com/skep-relay/skep/relay/core/ingest"
	"github.com/skep-relay/skep/relay/core/store"
	"github.com/skep-relay/skep/storage/sqlite"
	"github.com/skep-relay/skep/storage/sqlstore"
)

// TakeNamedSnapshot copies the database, the files and the repositories, while the relay goes on.
func (d *Daemon) TakeNamedSnapshot(ctx context.Context, name string) (s backup.Snapshot, err error) {
	const verb = "take a named snapshot of"
	if err := allInFolder(verb, d.Settings(), config.GitDir); err != nil {
		return s, err
	}

	err = d.job.do(ctx, "a snapshot", func(ctx context.Context) error {
		return d.Use(func(in *Instance) error {
			return in.withFile(ctx, verb, func() (err error) {
				s, err = backup.TakeNamed(ctx, in.Folder, name, in.API.Git.Folder.Each, in.Clock.Now())
				return in.ExplainDamage(err)
			})
		})
	})
	return s, err
}

// DeleteSnapshot deletes a snapshot, or what was set aside. It works after a failed start.
func (d *Daemon) DeleteSnapshot(ctx context.Context, s backup.Snapshot) error {
	return d.job.do(ctx, "deleting a snapshot", func(context.Context) error {
		folder, err := d.heldFolder()
		if err != nil {
			return err
		}
		return folder.Discard(s.Location())
	})
}

// RestoreSnapshot puts a copy of a snapshot in the place of the database, and of the files and
// repositories if it has those. They are set aside. It works after a failed start.
func (d *Daemon) RestoreSnapshot(ctx context.Context, s backup.Snapshot) (Restored, error) {
	if config.Database.Get(d.Settings()) != "" {
		return Restored{}, errElsewhere("restore", config.Database)
	}

	patterns := append(sqlite.Files(datadir.DatabaseFile), accessFolder)
	if s.Whole {
		if err := allInFolder("restore the files and repositories of", d.Settings(), config.GitDir); err != nil {
			return Restored{}, err
		}
		patterns = append(patterns, datadir.FilesFolder, datadir.GitFolder)
	}

	return d.replace(ctx, patterns, func(ctx context.Context, scratch string) (int64, error) {
		d.job.step("Copying the snapshot", 0)
		if err := s.CopyTo(ctx, scratch); err != nil {
			return 0, errUnusable(s, err)
		}
		return s.TakenAt, d.checkOwn(ctx, s)
	})
}

func errUnusable(s backup.Snapshot, cause error) error {
	return fmt.Errorf("the snapshot %s cannot be used: %w", s.Name, cause)
}

// checkOwn refuses a copy of another relay, which the keys and settings here do not go with.
func (d *Daemon) checkOwn(ctx context.Context, s backup.Snapshot) error {
	if s.Reason != backup.Saved && s.Reason != backup.Replaced {
		return nil
	}

	return d.withScratch(func(scratch string) error {
		present := d.presentAccess(ctx, scratch)
		if len(present) == 0 { // Nothing is left to tell by.
			return nil
		}

		return d.readSnapshot(ctx, s, func(db store.DB) error {
			theirs, err := ingest.ReadAccess(ctx, db)
			if err != nil {
				return err
			}

			for uuid := range theirs {
				if _, shared := present[uuid]; shared {
					return nil
				}
			}
			return &problem.Error{
				Kind:    problem.Other,
				Message: fmt.Sprintf("%s is a copy of another relay.", s.Location()),
				Fix:     `To bring that relay here with its keys, use "skep backup" and "skep restore".`,
			}
		})
	})
}

// readSnapshot calls read with a snapshot's database, and changes nothing in it.
func (d *Daemon) readSnapshot(ctx context.Context, s backup.Snapshot, read func(store.DB) error) error {
	return d.withScratch(func(scratch string) error {
		db, err := openUnchanged(ctx, s.Path, scratch)
		if err != nil {
			return errUnusable(s, err)
		}
		defer db.Close()

		return read(db)
	})
}

// openUnchanged opens a database to be read. One of an earlier Skep is upgraded as a copy in scratch.
func openUnchanged(ctx context.Context, path, scratch string) (*sqlstore.DB, error) {
	db, err := sqlite.OpenReadOnly(ctx, path)
	if !errors.Is(err, sqlite.ErrOutdated) {
		return db, err
	}

	upgraded := filepath.Join(scratch, "upgraded.db")
	if err := sqlite.Copy(ctx, path, upgraded); err != nil {
		return nil, err
	}
	return sqlite.Open(ctx, upgraded)
}

func (d *Daemon) withScratch(work func(scratch string) error) error {
	folder, err := d.heldFolder()
	if err != nil {
		return err
	}

	scratch, err := folder.Scratch()
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)

	return work(scratch)
}

// FindSnapshot takes a name, or the absolute path of a saved copy.
func (d *Daemon) FindSnapshot(name string) (backup.Snapshot, error) {
	if filepath.IsAbs(name) {
		return backup.SavedAt(name)
	}

	return backup.Find(d.Dir, name)
}
