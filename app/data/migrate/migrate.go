// Package migrate copies a stopped Skep's data to PostgreSQL and S3.
package migrate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/skep-relay/skep/app/config"
	"github.com/skep-relay/skep/app/data/backup"
	"github.com/skep-relay/skep/app/host/datadir"
	"github.com/skep-relay/skep/app/host/keychain"
	"github.com/skep-relay/skep/app/problem"
	"github.com/skep-relay/skep/relay/base/audit"
	"github.com/skep-relay/skep/relay/core/store"
	"github.com/skep-relay/skep/storage/blob"
	"github.com/skep-relay/skep/storage/postgres"
	"github.com/skep-relay/skep/storage/sqlite"
)

// Migration is a copy of a stopped Skep's data to PostgreSQL and, if the settings name a
// bucket, of its files to S3. It changes none of the source and reads no secret key.
type Migration struct {
	// Dir is the data folder, and Config holds the flags and variables.
	Dir    string
	Config *config.Config
	// To is the database's URL.
	To string
	// AllowBrokenAudit lets an audit log that fails its check be copied as it is.
	AllowBrokenAudit bool
	// Progress is told of each row and each file, by one goroutine at a time.
	Progress func(step string, done, total int64)
}

// Result says what was copied, and what is left to carry over.
type Result struct {
	// Database names the target, without its password.
	Database string `json:"database"`
	// Rows has the count of each table, which is the same on both sides.
	Rows map[string]int64 `json:"rows"`
	// AuditVerified is false only if a broken log was allowed.
	AuditVerified bool `json:"audit_verified"`
	// Files counts the uploads and their thumbnails. Bucket is where they went, or "".
	Files  int    `json:"files"`
	Bucket string `json:"bucket"`
	// Damage says what was found damaged in the source and what the copy lacks, or is "".
	Damage string `json:"damage,omitempty"`
	// GitDir is where the repositories still are.
	GitDir string          `json:"git_dir"`
	Keys   keychain.Record `json:"-"`
}

// Run makes the copy. Until it succeeds no relay starts on the target, and until one has
// started there it may be run again.
func (m Migration) Run(ctx context.Context) (done Result, err error) {
	done.Database = postgres.Name(m.To)
	if _, err := os.Stat(m.Dir); err != nil { // Open would make it.
		return done, errNothingToMigrate(m.Dir)
	}
	if datadir.InUse(m.Dir) {
		return done, &problem.Error{
			Kind:    problem.FolderInUse,
			Message: fmt.Sprintf("Skep is running on %s, and a copy would miss what is written from now on.", m.Dir),
			Fix:     "Stop it, or quit it from the tray, and try again.",
		}
	}

	folder, err := datadir.Open(m.Dir)
	if err != nil {
		return done, err
	}
	defer func() { err = errors.Join(err, folder.Close()) }()

	if !folder.Has(datadir.DatabaseFile) {
		return done, errNothingToMigrate(m.Dir)
	}

	if done.Keys, err = keychain.ReadRecord(m.Dir); err != nil {
		return done, err
	}

	if m.Config, err = m.Config.WithFile(folder.Path(config.FileName)); err != nil {
		return done, err
	}

	if url := config.Database.Get(m.Config); url != "" && postgres.Name(url) != done.Database {
		return done, &problem.Error{
			Kind: problem.Other,
			Message: fmt.Sprintf("This Skep is set to run on the %s, "+
				"so the data folder's own database may be out of date.", postgres.Name(url)),
			Fix: `Move between PostgreSQL servers with pg_dump. ` +
				`To copy the folder's data all the same, unset "database".`,
		}
	}

	done.GitDir = cmp.Or(config.GitDir.Get(m.Config), folder.Path(datadir.GitFolder))
	err = m.copy(ctx, folder, &done)
	return done, err
}

func errNothingToMigrate(dir string) error {
	return &problem.Error{
		Kind:    problem.Other,
		Message: fmt.Sprintf("There is no %s in %s.", datadir.DatabaseFile, dir),
		Fix:     "Name the data folder with --data.",
	}
}

func (m Migration) copy(ctx context.Context, folder *datadir.Dir, done *Result) error {
	bucket, err := m.openBucket(ctx, folder)
	if err != nil {
		return err
	}

	source, err := openSound(ctx, folder, done)
	if err != nil {
		return fmt.Errorf("opening %s: %w", folder.Path(datadir.DatabaseFile), err)
	}
	defer source.Close()

	return postgres.Import(ctx, m.To, done.Keys.RelayPubkey, func(target *postgres.Target) (err error) {
		if done.Rows, err = target.Copy(ctx, source, m.step("Copying the database")); err != nil {
			return unfinished(err)
		}

		if err := target.Seed(ctx, nil, m.Config.Shareable()); err != nil {
			return unfinished(err)
		}

		if done.AuditVerified, err = m.verifyAudit(ctx, target); err != nil {
			return err
		}
		if bucket == nil {
			sizes, err := blob.Sizes(folder.Path(datadir.FilesFolder))
			done.Files = len(sizes)
			return err
		}

		done.Bucket = config.S3.Get(m.Config)
		done.Files, err = bucket.CopyFrom(ctx, folder.Path(datadir.FilesFolder), m.step("Copying the files"))
		return unfinished(err)
	})
}

// openSound opens the folder's database or, if that is damaged, a copy of what is sound in it.
func openSound(ctx context.Context, folder *datadir.Dir, done *Result) (*sqlite.Dump, error) {
	source, err := sqlite.OpenDump(ctx, folder.Path(datadir.DatabaseFile))
	if err != nil {
		return nil, err
	}

	err = source.Check(ctx)
	if err == nil {
		return source, nil
	}

	_ = source.Close() // It was only read.
	damage := sqlite.Damage(err)
	if damage == nil {
		return nil, err
	}

	scratch, err := folder.Scratch()
	if err != nil {
		return nil, err
	}

	path := filepath.Join(scratch, datadir.DatabaseFile)
	salvaged, err := backup.Salvage(ctx, folder, path)
	if err != nil {
		return nil, err
	}
	done.Damage = backup.DescribeSalvaged(damage, salvaged)
	return sqlite.OpenDump(ctx, path)
}

func (m Migration) step(name string) func(done, total int64) {
	return func(done, total int64) { m.Progress(name, done, total) }
}

func unfinished(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("the copy is unfinished and the data folder is as it was, so this can be run again: %w", err)
}

// openBucket returns the bucket that the settings name, once it has answered, or nil.
func (m Migration) openBucket(ctx context.Context, folder *datadir.Dir) (*blob.S3, error) {
	bucket, err := config.Bucket(m.Config)
	if bucket == nil {
		return nil, err
	}

	drafts, err := folder.Scratch()
	if err != nil {
		return nil, err
	}

	s3, err := blob.OpenS3(*bucket, drafts)
	if err == nil {
		err = problem.InWords(s3.Ping(ctx))
	}
	if err != nil {
		return nil, fmt.Errorf("nothing was copied, because %s cannot be used: %w", bucket.URL, err)
	}
	return s3, nil
}

// verifyAudit checks each community's chain as the target reads it back.
func (m Migration) verifyAudit(ctx context.Context, db store.DB) (whole bool, _ error) {
	all, err := store.Communities(ctx, db)
	if err != nil {
		return false, unfinished(err)
	}

	for i, c := range all {
		_, err := store.Get(ctx, db, c.ID, func(tx store.Tx) (audit.Entry, error) {
			return audit.Verify(tx.AuditLog, c.UUID)
		})

		broken, isBroken := errors.AsType[*audit.BrokenError](err)
		switch {
		case isBroken && m.AllowBrokenAudit:
			return false, nil
		case isBroken:
			return false, &problem.Error{
				Kind:    problem.Other,
				Message: fmt.Sprintf("In the copy of community %s, %v.", c.UUID, broken),
				Fix: `If "skep audit verify" says the same of the source, ` +
					"add --allow-broken-audit to copy the log as it is.",
			}
		case err != nil:
			return false, unfinished(err)
		}
		m.Progress("Checking the audit log", int64(i+1), int64(len(all)))
	}
	return true, nil
}
