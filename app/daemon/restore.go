package daemon

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/skep-relay/skep/app/config"
	"github.com/skep-relay/skep/app/data/backup"
	"github.com/skep-relay/skep/app/host/datadir"
	"github.com/skep-relay/skep/app/host/keychain"
	"github.com/skep-relay/skep/app/problem"
	"github.com/skep-relay/skep/relay/protocol"
	"github.com/skep-relay/skep/storage/sqlite"
)

// contents are patterns for all that makes a data folder one relay's. Whatever else
// people keep there, a restore leaves where it is.
var contents = slices.Concat(sqlite.Files(datadir.DatabaseFile), keychain.Files, []string{
	config.FileName, datadir.FilesFolder, datadir.GitFolder, datadir.AddressesFile, datadir.TailscaleFolder,
	backup.SnapshotFolder, backup.LastName, accessFolder, restoredGitFolder,
})

// Archive is a backup to be restored.
type Archive struct {
	io.Reader
	// Size is its length in bytes, or 0 if that is not known.
	Size       int64
	Passphrase backup.Passphrase
	// Replace allows a restore where there is data already, which is set aside.
	Replace bool
}

// FolderToRestore is automatic backups to restore from.
type FolderToRestore struct {
	// Path is the folder that was chosen, one Skep's folder in that, or one backup's file.
	Path       string            `json:"path"`
	Passphrase backup.Passphrase `json:"passphrase"`
	// Replace allows data that is in the data folder to be set aside.
	Replace bool `json:"replace"`
	// Incomplete allows uploads and parts of repositories to be missing.
	Incomplete bool `json:"incomplete"`
}

// Restored says what came back.
type Restored struct {
	// MadeAt is when the backup or snapshot was made.
	MadeAt int64 `json:"made_at"`
	// SetAside is the folder that has what was replaced, or "".
	SetAside string `json:"set_aside"`
	// AccessLost means that nothing said who could enter before the restore, so bans and
	// removals since MadeAt are undone.
	AccessLost bool `json:"access_lost"`
	// Notes are whatever else the operator should know.
	Notes []string `json:"notes,omitempty"`
	// Missing names the files that an incomplete backup lacked.
	Missing []string `json:"missing,omitempty"`
	// Running means that the relay has started on it. Problem is why it failed to, or nil.
	Running bool           `json:"running"`
	Problem *problem.Error `json:"problem"`
}

// Restore makes the data folder that of the relay in an archive, and starts it unless
// the daemon is offline. Nothing changes until all of the archive has proved sound.
// It works after a failed start, and for an offline daemon with no start at all.
func (d *Daemon) Restore(ctx context.Context, archive Archive) (Restored, error) {
	return d.restore(ctx, archive.Replace, func(ctx context.Context, scratch string) (x extracted, _ error) {
		d.job.step("Reading the backup", archive.Size)
		r, err := backup.NewReader(metered{archive, meter{ctx, &d.job}}, archive.Passphrase)
		if err != nil {
			return x, err
		}

		x.Manifest, x.size = r.Manifest, archive.Size
		return x, r.Extract(scratch)
	})
}

// RestoreFolder is Restore for the newest whole backup in a folder. Backups then go on to that folder.
func (d *Daemon) RestoreFolder(ctx context.Context, from FolderToRestore) (Restored, error) {
	return d.restore(ctx, from.Replace, func(ctx context.Context, scratch string) (x extracted, err error) {
		d.job.step("Reading the backup", 0)
		x.found, err = backup.FindAuto(from.Path, from.Passphrase)
		if err != nil {
			return x, err
		}

		x.Extracted, err = x.found.Extract(scratch, backup.Extraction{
			Incomplete: from.Incomplete,
			Meter:      func(r io.Reader) io.Reader { return metered{r, meter{ctx, &d.job}} },
		})
		x.size = d.job.current().Done
		return x, err
	})
}

// extracted is a backup whose files are in a scratch folder.
type extracted struct {
	backup.Extracted
	size  int64
	found *backup.Found // nil unless it is an automatic one
}

type extractor func(ctx context.Context, scratch string) (extracted, error)

func (d *Daemon) restore(ctx context.Context, replace bool, extract extractor) (Restored, error) {
	// Saved settings are replaced, but flags and variables stay.
	if err := allInFolder("restore", d.Config); err != nil {
		return Restored{}, err
	}

	var x extracted
	var own bool
	restored, err := d.replace(ctx, contents, func(ctx context.Context, scratch string) (_ int64, err error) {
		if !replace {
			if err := CheckVacant(d.Dir); err != nil {
				return 0, err
			}
		}

		x, err = extract(ctx, scratch)
		if err != nil {
			return 0, err
		}

		own, err = d.stageRelay(ctx, scratch, &x)
		return x.Manifest.MadeAt, err
	})

	restored.AccessLost = restored.AccessLost && own
	restored.Notes, restored.Missing = x.Notes, x.Missing
	return restored, err
}

// stageRelay makes a data folder of a backup's files, and adds to its notes. It reports whether
// the backup is of the relay that is here.
func (d *Daemon) stageRelay(ctx context.Context, scratch string, x *extracted) (own bool, _ error) {
	d.job.step("Checking the database", 0)
	if err := checkRestorable(ctx, filepath.Join(scratch, datadir.DatabaseFile)); err != nil {
		return false, fmt.Errorf("in the backup, %w", err)
	}

	made := backup.Made{MadeAt: x.Manifest.MadeAt, Path: x.Path, Size: x.size}
	if err := made.Note(scratch); err != nil {
		return false, err
	}

	keys, err := keysIn(x.Manifest)
	if err != nil {
		return false, err
	}

	moved, err := dropGitDir(scratch)
	if err != nil {
		return false, err
	}

	keys, own, err = d.keepOwn(ctx, scratch, keys)
	if err != nil {
		return false, err
	}
	if err := d.installKeys(ctx, scratch, keys); err != nil {
		return false, err
	}

	elsewhere, err := d.stageRepositories(scratch)
	if err != nil {
		return false, err
	}
	if !elsewhere {
		x.Notes = append(x.Notes, moved...)
	}
	return own, d.stageAutoBackups(scratch, x, own)
}

// stageAutoBackups lets a relay's own automatic backups go on. Another relay's must not thin them out.
func (d *Daemon) stageAutoBackups(scratch string, x *extracted, own bool) error {
	hasRecord := datadir.Has(d.Dir, backup.AutoFolder)
	switch {
	case own && hasRecord:
		return nil
	case x.found != nil:
		x.Notes = append(x.Notes, "Automatic backups go on with the same passphrase, in a new folder beside that one.")
		return x.found.Resume(scratch, x.Extracted)
	case hasRecord:
		x.Notes = append(x.Notes, "Automatic backups are off, because they were another relay's.")
		return os.Mkdir(filepath.Join(scratch, backup.AutoFolder), 0o700)
	}
	return nil
}

// CheckVacant refuses a folder in which a restore would have to set data aside.
func CheckVacant(dir string) error {
	if !datadir.Has(dir, contents...) {
		return nil
	}
	return &problem.Error{
		Kind:    problem.Other,
		Message: fmt.Sprintf("There is a Skep in %s already.", dir),
		Fix:     "Add --replace to set its data aside, or name another folder with --data.",
	}
}

func checkRestorable(ctx context.Context, database string) error {
	if _, err := sqlite.Outdated(ctx, database); err != nil {
		return err
	}
	return sqlite.Check(ctx, database)
}

func keysIn(m backup.Manifest) (*keychain.Keys, error) {
	invalid := fmt.Errorf("%w: its keys are not valid", backup.ErrNotBackup)
	relay, err := protocol.ParseSecret(m.RelaySecret)
	if err != nil {
		return nil, invalid
	}

	host, err := protocol.ParseSecret(m.HostSecret)
	if err != nil {
		return nil, invalid
	}

	for _, key := range slices.Concat(m.FormerRelayPubkeys, m.FormerHostPubkeys) {
		if !protocol.IsID(key) || key == relay.Public() || key == host.Public() {
			return nil, invalid
		}
	}

	record := keychain.Record{Former: m.FormerRelayPubkeys, FormerHosts: m.FormerHostPubkeys}
	return &keychain.Keys{Relay: relay, Host: host, Record: record}, nil
}

// installKeys puts keys where the settings in scratch say.
func (d *Daemon) installKeys(ctx context.Context, scratch string, keys *keychain.Keys) error {
	cfg, err := d.Config.WithFile(filepath.Join(scratch, config.FileName))
	if err != nil {
		return fmt.Errorf("the backup's settings are not understood: %w", err)
	}

	if err := allInFolder("restore", cfg); err != nil {
		return err
	}

	opts, err := d.keyOptions(cfg)
	if err != nil {
		return err
	}

	staged, err := datadir.Open(scratch)
	if err != nil {
		return err
	}
	keys.Record.HasDatabase = true
	return errors.Join(keychain.Install(ctx, staged, keys, opts), staged.Close())
}

// A stager fills a scratch folder, and returns the time that its content is from.
type stager func(ctx context.Context, scratch string) (madeAt int64, err error)

// replace has stage fill a scratch folder while the relay goes on. Then it stops the
// relay, swaps the entries that match the patterns, and starts it again. That start
// closes what was closed since.
func (d *Daemon) replace(ctx context.Context, patterns []string, stage stager) (r Restored, err error) {
	err = d.job.do(ctx, "a restore", func(ctx context.Context) error {
		folder, err := d.heldFolder()
		if err != nil {
			return err
		}

		scratch, err := folder.Scratch()
		if err != nil {
			return err
		}
		defer os.RemoveAll(scratch)

		r.MadeAt, err = stage(ctx, scratch)
		if err != nil {
			return err
		}
		if err := ctx.Err(); err != nil {
			return err
		}

		d.job.step("Putting it in place", 0)
		return d.whileStopped(ctx, func() (err error) {
			known, err := d.stageAccess(ctx, scratch)
			if err != nil {
				return err
			}
			r.AccessLost = !known

			// The record of automatic backups stays, unless there is another to take its place.
			if datadir.Has(scratch, backup.AutoFolder) {
				patterns = append(slices.Clip(patterns), backup.AutoFolder)
			}

			d.keys = nil
			r.SetAside, err = folder.Swap(scratch, patterns, d.Clock.Now())
			return err
		})
	})
	if !d.Offline {
		r.Running, r.Problem = d.Running(), d.Problem()
	}
	return r, err
}

func (d *Daemon) heldFolder() (_ *datadir.Dir, err error) {
	d.life.Lock()
	defer d.life.Unlock()
	if d.folder == nil && d.Offline {
		d.folder, err = datadir.Open(d.Dir)
	} else if d.folder == nil {
		err = ErrNotRunning
	}
	return d.folder, err
}

// whileStopped closes the relay for a change that it cannot be open for. Unless the daemon
// is offline it then starts again, and if that fails it has gone down by itself.
func (d *Daemon) whileStopped(ctx context.Context, change func() error) error {
	d.life.Lock()
	defer d.life.Unlock()
	if d.folder == nil {
		return ErrNotRunning
	}

	if err := d.shut(); err != nil { // A damaged database may not even close.
		d.Logger().Warn("the relay did not close cleanly", "error", err)
	}

	changeErr := change()
	if d.Offline {
		return changeErr
	}

	// A caller that hangs up must not leave the relay down.
	if err := d.start(context.WithoutCancel(ctx), nil); err != nil {
		d.fail(err)
		return changeErr
	}
	d.problem.Store(nil)
	d.running.Store(true)
	return changeErr
}
