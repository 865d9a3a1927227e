package daemon

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/skep-relay/skep/app/config"
	"github.com/skep-relay/skep/app/data/backup"
	"github.com/skep-relay/skep/app/host/datadir"
	"github.com/skep-relay/skep/app/problem"
	"github.com/skep-relay/skep/relay/base/community"
	"github.com/skep-relay/skep/relay/core/store"
	"github.com/skep-relay/skep/relay/feature/git"
	"github.com/skep-relay/skep/relay/feature/media"
	"github.com/skep-relay/skep/storage/sqlite"
	"github.com/skep-relay/skep/storage/sqlstore"
)

// watchDamage has the log name each damaged event that a read comes upon.
func (in *Instance) watchDamage(db *sqlstore.DB) {
	in.damage = db.Damage()
	in.damage.Noticed = func(id string) {
		in.daemon.Logger().Error("a damaged event is left out of every answer", "id", id)
	}
}

// noteDamage tells reads of the events that a check of the open database has found damaged.
func (in *Instance) noteDamage(found *sqlite.DamagedError) {
	for _, id := range found.Events {
		in.damage.Note(id)
	}
}

// NoticedDamage returns what is known to be wrong with the database without reading it, or nil.
func (in *Instance) NoticedDamage() error {
	switch events := in.damage.Events(); {
	case len(events) > 0:
		detail := "answers leave out the events " + sqlite.NameEvents(events)
		return in.ExplainDamage(&sqlite.DamagedError{Detail: detail})
	case in.damage.Malformed():
		return in.ExplainDamage(&sqlite.DamagedError{Detail: "requests have met malformed content"})
	case in.DatabaseFile != "":
		return in.ExplainDamage(sqlite.CheckLength(in.DatabaseFile))
	}
	return nil
}

// CheckDatabase reads all of the SQLite database, and explains any damage.
func (in *Instance) CheckDatabase(ctx context.Context) error {
	return in.ExplainDamage(sqlite.CheckAll(ctx, in.DatabaseFile))
}

// ExplainDamage turns an error that tells of a damaged database into a problem with the
// ways out, and keeps the events that it names out of answers. Any other error, and nil,
// passes through.
func (in *Instance) ExplainDamage(err error) error {
	damage := sqlite.Damage(err)
	if damage == nil {
		return err
	}
	in.noteDamage(damage)

	if in.DatabaseFile == "" {
		return &problem.Error{
			Kind:    problem.Other,
			Message: fmt.Sprintf("The database is damaged: %s.", damage.Detail),
			Fix:     "Check PostgreSQL's disk, and restore the database from its own backups.",
		}
	}

	return &problem.Error{
		Kind: problem.DatabaseDamaged,
		Message: fmt.Sprintf("The database %s is damaged: %s. Skep has not replaced it.",
			in.DatabaseFile, damage.Detail),
		Fix: `Try "skep repair", which keeps all that is sound. ` + wayBack(in.Folder),
	}
}

// wayBack points to the latest snapshot.
func wayBack(folder *datadir.Dir) string {
	const fromBackup = `"skep restore FILE --replace"`
	snapshots, _ := backup.Snapshots(folder.Path())
	if len(snapshots) == 0 {
		return "There is no snapshot to go back to, " +
			"but you can put the file back, or restore a backup with " + fromBackup + "."
	}
	return fmt.Sprintf(`The latest snapshot is %s, of %s. `+
		`You can go back to it with "skep snapshot restore", or to a backup with %s.`,
		snapshots[0].Path, Minute(snapshots[0].TakenAt), fromBackup)
}

// Repaired says what a repair did.
type Repaired struct {
	sqlite.Salvaged
	// SetAside is the folder that has the database as it was.
	SetAside string `json:"set_aside"`
	// Problem is why the relay failed to start again, or nil.
	Problem *problem.Error `json:"problem"`
}

// Repair stops the relay, puts what is sound of the database in its place, and starts the
// relay again. It works after a failed start.
func (d *Daemon) Repair(ctx context.Context) (r Repaired, err error) {
	if config.Database.Get(d.Settings()) != "" {
		return r, errElsewhere("repair", config.Database)
	}

	err = d.job.do(ctx, "a repair", func(ctx context.Context) error {
		d.job.step("Repairing the database", 0)
		return d.whileStopped(ctx, func() error { return d.repair(ctx, &r) })
	})
	if !d.Offline {
		r.Problem = d.Problem()
	}

	r.Mended, r.Lost = append([]string{}, r.Mended...), append([]string{}, r.Lost...)
	return r, err
}

// repair is for a caller who holds d.life, with the relay shut.
func (d *Daemon) repair(ctx context.Context, r *Repaired) error {
	scratch, err := d.folder.Scratch()
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)

	_, err = sqlite.Outdated(ctx, d.folder.Path(datadir.DatabaseFile))
	if err == nil {
		r.Salvaged, err = backup.Salvage(ctx, d.folder, filepath.Join(scratch, datadir.DatabaseFile))
	}

	if damage := sqlite.Damage(err); damage != nil {
		return &problem.Error{
			Kind:    problem.DatabaseDamaged,
			Message: fmt.Sprintf("The database cannot be repaired, and is as it was: %s.", damage.Detail),
			Fix:     wayBack(d.folder),
		}
	}
	if err != nil {
		return err
	}

	d.Logger().Info("the database is repaired", "mended", r.Mended, "lost", r.Lost)
	r.SetAside, err = d.folder.Swap(scratch, sqlite.Files(datadir.DatabaseFile), d.Clock.Now())
	return err
}

// DamagedFiles returns a community's uploads that are missing or not whole. Those in S3 are
// only measured: the store keeps checksums itself, and charges for reading.
func (in *Instance) DamagedFiles(ctx context.Context, c *community.Community) ([]media.File, error) {
	return in.API.Files.Damaged(ctx, c, config.S3.Get(in.Config()) == "")
}

// RepositoryDamage says in a sentence what is wrong with a repository, or returns "".
func (in *Instance) RepositoryDamage(ctx context.Context, repo git.Repository) (string, error) {
	folder := in.API.Git.Folder
	if repo.PushedAt == 0 {
		return "", nil
	}
	if !folder.HasObjects(repo.ID) {
		return fmt.Sprintf("The repository %q has lost its commits, which were in %s.",
			repo.Name, folder.Path(repo.ID)), nil
	}

	complaint, err := folder.Damage(ctx, repo.ID)
	if complaint == "" {
		return "", err
	}
	return fmt.Sprintf("The repository %q in %s is damaged: git says %q.",
		repo.Name, folder.Path(repo.ID), complaint), nil
}

// damageCheck says how much to read in a search for damage. What is missing is always found.
type damageCheck struct {
	readFiles bool
	// pushedSince leaves unread the repositories that have had no push since then.
	pushedSince int64
}

// damageBesideDatabase has a sentence for each damaged upload and repository of every community.
func (in *Instance) damageBesideDatabase(ctx context.Context, check damageCheck) (damage []string, _ error) {
	all, err := store.Communities(ctx, in.DB)
	if err != nil {
		return nil, err
	}

	for _, c := range all {
		files, err := in.API.Files.Damaged(ctx, &c, check.readFiles)
		if err != nil {
			return nil, err
		}

		for _, file := range files {
			damage = append(damage, fmt.Sprintf("The uploaded file %s is missing, or not whole.", file.SHA256))
		}

		repos, err := store.Get(ctx, in.DB, c.ID, func(tx store.Tx) ([]git.Repository, error) {
			return tx.Repositories.All()
		})
		if err != nil {
			return nil, err
		}

		for _, repo := range repos {
			if repo.PushedAt < check.pushedSince && in.API.Git.Folder.HasObjects(repo.ID) {
				continue
			}

			text, err := in.RepositoryDamage(ctx, repo)
			if err != nil {
				return nil, err
			}
			if text != "" {
				damage = append(damage, text)
			}
		}
	}
	return damage, nil
}
