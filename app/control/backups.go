package control

import (
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"

	"github.com/skep-relay/skep/app/control/api"
	"github.com/skep-relay/skep/app/daemon"
	"github.com/skep-relay/skep/app/data/backup"
	"github.com/skep-relay/skep/app/problem"
)

// These calls are about the data folder as a whole, whatever community they pick.
var backupRoutes = []Route{
	always(api.ListBackups, request.listBackups),
	always(api.BackUp, request.backUp),
	always(api.ListBackupDamage, request.listBackupDamage),
	always(api.NoteBackup, request.noteBackup),
	always(api.Restore, request.restore),
	always(api.StartAutoBackups, request.startAutoBackups),
	always(api.StopAutoBackups, request.stopAutoBackups),
	always(api.AutoBackUpNow, request.autoBackUpNow),
	always(api.RestoreFolder, request.restoreFolder),
	always(api.GetProgress, request.progress),
	always(api.CancelProgress, request.cancelProgress),
	always(api.TakeSnapshot, request.takeSnapshot),
	always(api.TakeNamedSnapshot, request.takeNamedSnapshot),
	always(api.DeleteSnapshot, request.deleteSnapshot),
	always(api.RestoreSnapshot, request.restoreSnapshot),
	always(api.Repair, request.repair),
	always(api.RotateRelayKey, request.rotateRelayKey),
	always(api.RotateHostKey, request.rotateHostKey),
}

func (r request) listBackups(api.None) (api.Backups, error) {
	snapshots, err := backup.Snapshots(r.daemon.Dir)
	if err != nil {
		return api.Backups{}, err
	}

	setAside, err := backup.SetAside(r.daemon.Dir)
	return api.Backups{
		Last:        backup.Last(r.daemon.Dir),
		Auto:        backup.ReadAutoStatus(r.daemon.Dir),
		Unavailable: problem.From(r.daemon.CanBackUp()),
		Snapshots:   snapshots,
		SetAside:    setAside,
	}, err
}

func (r request) backUp(in api.NewBackup) (api.Stream, error) {
	if err := in.Passphrase.Check(); err != nil {
		return nil, invalid(err)
	}

	return func(w io.Writer) error { return r.daemon.Backup(r.ctx, w, in.Passphrase) }, nil
}

func (r request) listBackupDamage(api.None) ([]string, error) {
	return withRelay(r, func(_ *call, relay *daemon.Instance) ([]string, error) {
		return append([]string{}, relay.BackupDamage()...), nil
	})
}

func (r request) noteBackup(in api.SavedBackup) (backup.Made, error) {
	return withRelay(r, func(c *call, relay *daemon.Instance) (backup.Made, error) {
		made := backup.Made{MadeAt: c.now.Unix(), Path: in.Path, Size: in.Size, Damage: relay.BackupDamage()}
		err := made.Note(relay.Folder.Path())
		return made, err
	})
}

func (r request) restore(in api.Archive) (daemon.Restored, error) {
	archive := daemon.Archive{Reader: in.File, Size: in.Size, Passphrase: in.Passphrase, Replace: in.Replace}
	return explainUnusable(r.daemon.Restore(r.ctx, archive))
}

func explainUnusable(restored daemon.Restored, err error) (daemon.Restored, error) {
	if backup.IsUnusable(err) {
		return restored, refuse(http.StatusBadRequest, "%v; nothing was changed", err)
	}

	return restored, err
}

func (r request) progress(api.None) (daemon.Progress, error) {
	return r.daemon.Progress(), nil
}

func (r request) cancelProgress(api.None) (api.None, error) {
	r.daemon.Cancel()
	return nil, nil
}

func (r request) repair(api.None) (daemon.Repaired, error) {
	return r.daemon.Repair(r.ctx)
}

func (r request) rotateRelayKey(api.None) (api.RelayKey, error) {
	pubkey, err := r.daemon.RotateRelayKey(r.ctx)
	return api.RelayKey{RelayPubkey: pubkey}, err
}

func (r request) rotateHostKey(api.None) (api.HostKey, error) {
	pubkey, err := r.daemon.RotateHostKey(r.ctx)
	return api.HostKey{HostPubkey: pubkey}, err
}

func (r request) startAutoBackups(in api.AutoBackups) (backup.AutoStatus, error) {
	if err := in.Passphrase.Check(); err != nil {
		return backup.AutoStatus{}, invalid(err)
	}

	folder, err := typedPath(in.Folder)
	if err != nil {
		return backup.AutoStatus{}, err
	}

	err = r.daemon.StartAutoBackups(r.ctx, folder, in.Passphrase, in.Wait)
	return backup.ReadAutoStatus(r.daemon.Dir), err
}

func (r request) stopAutoBackups(api.None) (backup.AutoStatus, error) {
	err := r.daemon.StopAutoBackups(r.ctx)
	return backup.ReadAutoStatus(r.daemon.Dir), err
}

func (r request) autoBackUpNow(api.None) (backup.AutoStatus, error) {
	err := r.daemon.AutoBackUpNow(r.ctx)
	return backup.ReadAutoStatus(r.daemon.Dir), err
}

func (r request) restoreFolder(in daemon.FolderToRestore) (_ daemon.Restored, err error) {
	if in.Path, err = typedPath(in.Path); err != nil {
		return daemon.Restored{}, err
	}

	return explainUnusable(r.daemon.RestoreFolder(r.ctx, in))
}

// typedPath reads a path as people type or paste it: with space or quotes around it, or from "~".
func typedPath(text string) (string, error) {
	path := strings.Trim(text, " \t\r\n\ufeff\"")
	if path == "~" || strings.HasPrefix(filepath.ToSlash(path), "~/") {
		home, err := os.UserHomeDir()
		if err != nil {
			return "", invalid(err)
		}
		path = home + path[1:]
	}

	if !filepath.IsAbs(path) {
		return "", refuse(http.StatusBadRequest, "give the folder's whole path, not %.200q", text)
	}
	return filepath.Clean(path), nil
}

func (r request) takeSnapshot(api.None) (backup.Snapshot, error) {
	return withRelay(r, func(c *call, relay *daemon.Instance) (backup.Snapshot, error) {
		return relay.Snapshot(c.ctx, backup.Manual)
	})
}

func (r request) takeNamedSnapshot(in api.ByName) (backup.Snapshot, error) {
	return r.daemon.TakeNamedSnapshot(r.ctx, in.Name)
}

func (r request) deleteSnapshot(in api.ByName) (backup.Snapshot, error) {
	snapshot, err := backup.Find(r.daemon.Dir, in.Name)
	if err != nil {
		return snapshot, err
	}

	return snapshot, r.daemon.DeleteSnapshot(r.ctx, snapshot)
}

func (r request) restoreSnapshot(in api.ByName) (daemon.Restored, error) {
	snapshot, err := r.daemon.FindSnapshot(in.Name)
	if err != nil {
		return daemon.Restored{}, err
	}

	return r.daemon.RestoreSnapshot(r.ctx, snapshot)
}
