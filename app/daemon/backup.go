package daemon

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"

	"github.com/skep-relay/skep/app/config"
	"github.com/skep-relay/skep/app/data/backup"
	"github.com/skep-relay/skep/app/host/datadir"
	"github.com/skep-relay/skep/app/problem"
	"github.com/skep-relay/skep/app/version"
	"github.com/skep-relay/skep/relay/base/audit"
	"github.com/skep-relay/skep/relay/base/community"
	"github.com/skep-relay/skep/relay/base/settings"
	"github.com/skep-relay/skep/storage/sqlite"
)

// CanBackUp refuses a relay that keeps some of its data outside the data folder.
func (d *Daemon) CanBackUp() error { return allInFolder("back up", d.Settings()) }

// CanBackUp is the daemon's, and also holds while a change of database awaits the next start.
func (in *Instance) CanBackUp() error {
	if in.DatabaseFile == "" {
		return errElsewhere("back up", config.Database)
	}
	return in.daemon.CanBackUp()
}

// allInFolder refuses settings under which an archive would be only a part of a relay, and also
// any others that are named.
func allInFolder(verb string, cfg *config.Config, also ...*settings.Setting[string]) error {
	for _, setting := range append([]*settings.Setting[string]{config.Database, config.S3}, also...) {
		if setting.Get(cfg) != "" {
			return errElsewhere(verb, setting)
		}
	}
	return nil
}

// copiedBy says how to copy what a setting keeps outside the data folder.
var copiedBy = map[*settings.Setting[string]]string{
	config.Database: "the database with pg_dump",
	config.S3:       "the bucket with its store's own tools",
	config.GitDir:   "that folder while Skep is stopped",
}

func errElsewhere(verb string, setting *settings.Setting[string]) error {
	return &problem.Error{
		Kind: problem.Other,
		Message: fmt.Sprintf("Skep cannot %s this relay, because the setting %q keeps data outside the data folder.",
			verb, setting.Name),
		Fix: "Copy " + copiedBy[setting] + ", and the data folder with its keys: docs/backup.md has the steps.",
	}
}

// Backup streams an archive of the whole Skep to dst, while the relay goes on.
func (d *Daemon) Backup(ctx context.Context, dst io.Writer, passphrase backup.Passphrase) error {
	return d.job.do(ctx, "a backup", func(ctx context.Context) error {
		return d.Use(func(in *Instance) error {
			if err := cmp.Or(in.CanBackUp(), passphrase.Check()); err != nil {
				return err
			}
			return in.ExplainDamage(in.backUp(ctx, dst, passphrase))
		})
	})
}

// backUp copies the database first. Bytes are stored before the rows that name them,
// so the files and repositories, copied later, hold all that the copy refers to.
func (in *Instance) backUp(ctx context.Context, dst io.Writer, passphrase backup.Passphrase) error {
	scratch, err := in.Folder.Scratch()
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)

	// Both secret keys leave with an archive, however it ends.
	if err := in.audit(ctx, community.First, "backup_started", "", audit.Fields{}); err != nil {
		return err
	}

	manifest := in.manifest()
	job, database := &in.daemon.job, filepath.Join(scratch, datadir.DatabaseFile)
	job.step("Copying the database", 0)
	damage, err := in.copyDatabase(ctx, database)
	if err != nil {
		return err
	}

	job.step("Checking uploads and repositories", 0)
	more, err := in.damageBesideDatabase(ctx, damageCheck{readFiles: true})
	if err != nil {
		return err
	}
	in.backupDamage.Store(new(append(damage, more...)))

	total, err := in.backupSize(database)
	if err != nil {
		return err
	}

	job.step("Writing the backup", total)
	archive, err := backup.NewWriter(dst, passphrase, manifest, meter{ctx, job})
	if err != nil {
		return err
	}

	if err := in.fill(ctx, archive, database); err != nil {
		return err
	}
	return archive.Close()
}

func (in *Instance) manifest() backup.Manifest {
	return backup.Manifest{
		Version: version.String(), MadeAt: in.Clock.Now().Unix(),
		RelaySecret: in.Keys.Relay.Secret(), HostSecret: in.Keys.Host.Secret(),
		FormerRelayPubkeys: in.Keys.Record.Former, FormerHostPubkeys: in.Keys.Record.FormerHosts,
	}
}

// plainFiles are the paths of all that a backup has, but for the repositories.
func (in *Instance) plainFiles(database string) []string {
	return []string{
		database, in.Folder.Path(config.FileName), in.Folder.Path(datadir.AddressesFile),
		in.Folder.Path(datadir.FilesFolder),
	}
}

// fill adds a copy of the database to an archive, and then all else.
func (in *Instance) fill(ctx context.Context, archive *backup.Writer, database string) error {
	for _, from := range in.plainFiles(database) {
		if err := archive.Add(filepath.Base(from), from); err != nil {
			return err
		}
	}

	return in.API.Git.Folder.Each(ctx, func(dir string) error {
		return archive.Add(path.Join(datadir.GitFolder, filepath.Base(dir)), dir)
	})
}

// copyDatabase copies all that is sound of the database, and says what is not.
func (in *Instance) copyDatabase(ctx context.Context, to string) (damage []string, _ error) {
	err := in.withFile(ctx, "back up", func() error { return sqlite.CopySound(ctx, in.DatabaseFile, to) })
	found := sqlite.Damage(err)
	if found == nil {
		return nil, err
	}
	in.noteDamage(found)

	if err := os.RemoveAll(to); err != nil {
		return nil, err
	}
	salvaged, err := backup.Salvage(ctx, in.Folder, to)
	return []string{backup.DescribeSalvaged(found, salvaged)}, err
}

// BackupDamage has a sentence for each thing that the latest Backup found damaged.
func (in *Instance) BackupDamage() []string {
	return *cmp.Or(in.backupDamage.Load(), new([]string))
}

func (in *Instance) backupSize(database string) (int64, error) {
	gitDir := cmp.Or(config.GitDir.Get(in.Config()), in.Folder.Path(datadir.GitFolder))
	total, err := backup.Size(datadir.GitFolder, gitDir)
	for _, from := range in.plainFiles(database) {
		size, sizeErr := backup.Size(filepath.Base(from), from)
		total += size
		err = errors.Join(err, sizeErr)
	}
	return total, err
}
