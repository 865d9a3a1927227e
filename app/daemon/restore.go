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
	backup.SnapshotFolder, backup.LastName, accessFolder,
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

// Restored says what came back.
type Restored struct {
	// MadeAt is when the backup or snapshot was made.
	MadeAt int64 `json:"made_at"`
	// SetAside is the folder that has what was replaced, or "".
	SetAside string `json:"set_aside"`
	// AccessLost means that nothing said who could enter before the restore, so bans and
	// removals since MadeAt are undone.
	AccessLost bool `json:"access_lost"`
	// Running means that the relay has started on it. Problem is why it failed to, or nil.
	Running bool           `json:"running"`
	Problem *problem.Error `json:"problem"`
}

// Restore makes the data folder that of the relay in an archive, and starts it unless
// the daemon is offline. Nothing changes until all of the archive has proved sound.
// It works after a failed start, and for an offline daemon with no start at all.
func (d *Daemon) Restore(ctx context.Context, archive Archive) (Restored, error) {
	// Saved settings are replaced, but flags and variables stay.
	if err := allInFolder("restore", d.Config); err != nil {
		return Restored{}, err
	}

	var own bool
	restored, err := d.replace(ctx, contents, func(ctx context.Context, scratch string) (madeAt int64, err error) {
		if !archive.Replace {
			if err := CheckVacant(d.Dir); err != nil {
				return 0, err
			}
		}

		d.job.step("Reading the backup", archive.Size)
		r, err := backup.NewReader(metered{archive, meter{ctx, &d.job}}, archive.Passphrase)
		if err != nil {
			return 0, err
		}

		if err := r.Extract(scratch); err != nil {
			return 0, err
		}
		d.job.step("Checking the database", 0)
		if err := checkRestorable(ctx, filepath.Join(scratch, datadir.DatabaseFile)); err != nil {
			return 0, fmt.Errorf("in the backup, %w", err)
		}

		made := backup.Made{MadeAt: r.Manifest.MadeAt, Size: archive.Size}
		if err := made.Note(scratch); err != nil {
			return 0, err
		}

		keys, err := keysIn(r.Manifest)
		if err != nil {
			return 0, err
		}

		keys, own, err = d.keepOwn(ctx, scratch, keys)
		if err != nil {
			return 0, err
		}
		return made.MadeAt, d.installKeys(ctx, scratch, keys)
	})
	restored.AccessLost = restored.AccessLost && own
	return restored, err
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
