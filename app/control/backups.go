package control

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strings"

	"github.com/skep-relay/skep/app/daemon"
	"github.com/skep-relay/skep/app/data/backup"
	"github.com/skep-relay/skep/app/host/datadir"
	"github.com/skep-relay/skep/app/problem"
)

// addBackupRoutes adds the calls on the data folder as a whole. Those that list and
// restore work while the relay is down.
func (s *Server) addBackupRoutes() {
	s.handle("GET /backups", s.listBackups)
	s.handle("POST /backups", s.backUp)
	s.handle("PUT /backups/last", s.noteBackup)
	s.handle("GET /backups/damage", func(r *http.Request) (any, error) { return s.withRelay(r, backupDamage) })
	s.handle("GET /backups/progress", func(*http.Request) (any, error) { return s.daemon.Progress(), nil })
	s.handle("DELETE /backups/progress", s.cancelChore)
	s.handle("POST /restore", s.restore)
	s.handle("POST /repair", s.repair)
	s.handle("POST /snapshots", func(r *http.Request) (any, error) { return s.withRelay(r, takeSnapshot) })
	s.handle("POST /snapshots/{name}/restore", s.restoreSnapshot)
	s.handle("POST /relay-key/rotate", s.rotateRelayKey)
	s.handle("POST /host-key/rotate", s.rotateHostKey)
}

// Backups are the copies that a Skep knows of.
type Backups struct {
	// Last is the last full backup, or nil.
	Last *backup.Made `json:"last"`
	// Unavailable says why Skep cannot back this relay up, or is nil.
	Unavailable *problem.Error `json:"unavailable"`
	// Snapshots are those of the database, newest first.
	Snapshots []backup.Snapshot `json:"snapshots"`
}

// Backups returns the last backup and the snapshots.
func (c *Client) Backups(ctx context.Context) (Backups, error) {
	return request[Backups](ctx, c, http.MethodGet, "/backups", nil)
}

func (s *Server) listBackups(*http.Request) (any, error) {
	snapshots, err := backup.Snapshots(s.daemon.Dir)
	return Backups{Last: backup.Last(s.daemon.Dir), Unavailable: problem.From(s.daemon.CanBackUp()), Snapshots: snapshots}, err
}

// Progress returns that of the backup or restore under way.
func (c *Client) Progress(ctx context.Context) (daemon.Progress, error) {
	return request[daemon.Progress](ctx, c, http.MethodGet, "/backups/progress", nil)
}

// cancelChore is for the window, whose calls cannot be hung up.
func (s *Server) cancelChore(*http.Request) (any, error) {
	s.daemon.Cancel()
	return nil, nil
}

type backupOrder struct {
	Passphrase backup.Passphrase `json:"passphrase"`
}

// BackUp writes an archive of the whole Skep to a file, which appears whole or not at
// all, and may replace only another archive. One made from damaged data replaces none, and
// goes beside it. The caller writes it, since the daemon may be another user's.
func (c *Client) BackUp(ctx context.Context, path string, passphrase backup.Passphrase) (made backup.Made, err error) {
	if made.Path, err = filepath.Abs(path); err != nil {
		return made, err
	}
	if err := backup.CheckReplaceable(made.Path); err != nil {
		return made, err
	}
	err = datadir.WriteNear(made.Path, func(file io.Writer) (_ string, err error) {
		if made.Size, err = c.streamBackup(ctx, file, passphrase); err != nil {
			return "", err
		}

		damage, err := request[[]string](ctx, c, http.MethodGet, "/backups/damage", nil)
		if len(damage) > 0 {
			made.Path, err = besideAnyOther(made.Path)
		}
		return made.Path, err
	})
	if failed, ok := errors.AsType[*os.PathError](err); ok { // It names a temporary file.
		err = fmt.Errorf("cannot write %s: %w", made.Path, failed.Err)
	}
	if err != nil {
		return made, err
	}
	noted, err := request[backup.Made](ctx, c, http.MethodPut, "/backups/last", savedBackup{made.Path, made.Size})
	if err != nil {
		return made, fmt.Errorf("the backup %s is whole, but Skep could not note that it was made: %w", made.Path, err)
	}
	return noted, nil
}

// besideAnyOther returns where an archive of damaged data goes. Each night's takes the place
// of the last, or they would fill the disk.
func besideAnyOther(path string) (string, error) {
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return path, nil
	}

	extension := filepath.Ext(path)
	path = strings.TrimSuffix(path, extension) + ".damaged" + extension
	return path, backup.CheckReplaceable(path)
}

func backupDamage(c *call) (any, error) { return append([]string{}, c.BackupDamage()...), nil }

func (c *Client) streamBackup(ctx context.Context, dst io.Writer, passphrase backup.Passphrase) (int64, error) {
	order, err := json.Marshal(backupOrder{passphrase})
	if err != nil {
		return 0, err
	}
	resp, err := c.open(ctx, http.MethodPost, "/backups", nil, bytes.NewReader(order))
	if err != nil {
		return 0, err
	}
	defer resp.Body.Close()
	return io.Copy(dst, resp.Body)
}

func (s *Server) backUp(r *http.Request) (any, error) {
	in, err := decode[backupOrder](r)
	if err != nil {
		return nil, err
	}
	if err := in.Passphrase.Check(); err != nil {
		return nil, invalid(err)
	}
	return streamed(func(w io.Writer) error { return s.daemon.Backup(r.Context(), w, in.Passphrase) }), nil
}

// savedBackup is a caller's word that it has stored all of an archive.
type savedBackup struct {
	Path string `json:"path"`
	Size int64  `json:"size"`
}

func (s *Server) noteBackup(r *http.Request) (any, error) {
	in, err := decode[savedBackup](r)
	if err != nil {
		return nil, err
	}
	return s.withRelay(r, func(c *call) (any, error) {
		made := backup.Made{MadeAt: c.Clock.Now().Unix(), Path: in.Path, Size: in.Size, Damage: c.BackupDamage()}
		return made, made.Note(c.Folder.Path())
	})
}

// TakeSnapshot copies the database into the data folder's snapshots.
func (c *Client) TakeSnapshot(ctx context.Context) (backup.Snapshot, error) {
	return request[backup.Snapshot](ctx, c, http.MethodPost, "/snapshots", nil)
}

func takeSnapshot(c *call) (any, error) { return c.Snapshot(c.ctx, backup.Manual) }

// Repair rebuilds the database from all that is sound in it, and sets the old one aside.
func (c *Client) Repair(ctx context.Context) (daemon.Repaired, error) {
	return request[daemon.Repaired](ctx, c, http.MethodPost, "/repair", nil)
}

func (s *Server) repair(r *http.Request) (any, error) { return s.daemon.Repair(r.Context()) }

// RelayKey is the relay's public key.
type RelayKey struct {
	RelayPubkey string `json:"relay_pubkey"`
}

// RotateRelayKey gives the relay a new key, and has it sign the relay's state anew.
func (c *Client) RotateRelayKey(ctx context.Context) (RelayKey, error) {
	return request[RelayKey](ctx, c, http.MethodPost, "/relay-key/rotate", nil)
}

func (s *Server) rotateRelayKey(r *http.Request) (any, error) {
	pubkey, err := s.daemon.RotateRelayKey(r.Context())
	return RelayKey{pubkey}, err
}

// HostKey is the public key that signs what the operator does.
type HostKey struct {
	HostPubkey string `json:"host_pubkey"`
}

// RotateHostKey puts a new host key in the place of the old one, in every community.
func (c *Client) RotateHostKey(ctx context.Context) (HostKey, error) {
	return request[HostKey](ctx, c, http.MethodPost, "/host-key/rotate", nil)
}

func (s *Server) rotateHostKey(r *http.Request) (any, error) {
	pubkey, err := s.daemon.RotateHostKey(r.Context())
	return HostKey{pubkey}, err
}
