package control

import (
	"io"
	"net/http"

	"github.com/skep-relay/skep/app/control/api"
	"github.com/skep-relay/skep/app/daemon"
	"github.com/skep-relay/skep/app/data/backup"
	"github.com/skep-relay/skep/app/problem"
)

// These calls are about the data folder as a whole, whatever community they pick.
var backupRoutes = []route{
	always(api.ListBackups, (*Server).listBackups),
	always(api.BackUp, (*Server).backUp),
	always(api.ListBackupDamage, (*Server).listBackupDamage),
	always(api.NoteBackup, (*Server).noteBackup),
	always(api.Restore, (*Server).restore),
	always(api.StartAutoBackups, (*Server).startAutoBackups),
	always(api.StopAutoBackups, (*Server).stopAutoBackups),
	always(api.AutoBackUpNow, (*Server).autoBackUpNow),
	always(api.RestoreFolder, (*Server).restoreFolder),
	always(api.GetProgress, (*Server).progress),
	always(api.CancelProgress, (*Server).cancelProgress),
	always(api.TakeSnapshot, (*Server).takeSnapshot),
	always(api.TakeNamedSnapshot, (*Server).takeNamedSnapshot),
	always(api.DeleteSnapshot, (*Server).deleteSnapshot),
	always(api.RestoreSnapshot, (*Server).restoreSnapshot),
	always(api.Repair, (*Server).repair),
	always(api.RotateRelayKey, (*Server).rotateRelayKey),
	always(api.RotateHostKey, (*Server).rotateHostKey),
}

func (s *Server) listBackups(*http.Request, api.None) (api.Backups, error) {
	snapshots, err := backup.Snapshots(s.daemon.Dir)
	if err != nil {
		return api.Backups{}, err
	}

	setAside, err := backup.SetAside(s.daemon.Dir)
	return api.Backups{
		Last:        backup.Last(s.daemon.Dir),
		Auto:        backup.ReadAutoStatus(s.daemon.Dir),
		Unavailable: problem.From(s.daemon.CanBackUp()),
		Snapshots:   snapshots,
		SetAside:    setAside,
	}, err
}

func (s *Server) backUp(r *http.Request, in api.NewBackup) (api.Stream, error) {
	if err := in.Passphrase.Check(); err != nil {
		return nil, invalid(err)
	}

	return func(w io.Writer) error { return s.daemon.Backup(r.Context(), w, in.Passphrase) }, nil
}

func (s *Server) listBackupDamage(r *http.Request, _ api.None) ([]string, error) {
	return withRelay(s, r, func(_ *call, relay *daemon.Instance) ([]string, error) {
		return append([]string{}, relay.BackupDamage()...), nil
	})
}

func (s *Server) noteBackup(r *http.Request, in api.SavedBackup) (backup.Made, error) {
	return withRelay(s, r, func(c *call, relay *daemon.Instance) (backup.Made, error) {
		made := backup.Made{MadeAt: c.now.Unix(), Path: in.Path, Size: in.Size, Damage: relay.BackupDamage()}
		err := made.Note(relay.Folder.Path())
		return made, err
	})
}

func (s *Server) restore(r *http.Request, in api.Archive) (daemon.Restored, error) {
	archive := daemon.Archive{Reader: in.File, Size: in.Size, Passphrase: in.Passphrase, Replace: in.Replace}
	return explainUnusable(s.daemon.Restore(r.Context(), archive))
}

func explainUnusable(restored daemon.Restored, err error) (daemon.Restored, error) {
	if backup.IsUnusable(err) {
		return restored, refuse(http.StatusBadRequest, "%v; nothing was changed", err)
	}

	return restored, err
}

func (s *Server) progress(*http.Request, api.None) (daemon.Progress, error) {
	return s.daemon.Progress(), nil
}

func (s *Server) cancelProgress(*http.Request, api.None) (api.None, error) {
	s.daemon.Cancel()
	return nil, nil
}

func (s *Server) repair(r *http.Request, _ api.None) (daemon.Repaired, error) {
	return s.daemon.Repair(r.Context())
}

func (s *Server) rotateRelayKey(r *http.Request, _ api.None) (api.RelayKey, error) {
	pubkey, err := s.daemon.RotateRelayKey(r.Context())
	return api.RelayKey{RelayPubkey: pubkey}, err
}

func (s *Server) rotateHostKey(r *http.Request, _ api.None) (api.HostKey, error) {
	pubkey, err := s.daemon.RotateHostKey(r.Context())
	return api.HostKey{HostPubkey: pubkey}, err
}
