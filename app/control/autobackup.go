package control

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"

	"github.com/skep-relay/skep/app/control/api"
	"github.com/skep-relay/skep/app/daemon"
	"github.com/skep-relay/skep/app/data/backup"
)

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

func (r request) restoreFolder(in api.FolderToRestore) (daemon.Restored, error) {
	path, err := typedPath(in.Path)
	if err != nil {
		return daemon.Restored{}, err
	}

	return explainUnusable(r.daemon.RestoreFolder(r.ctx, daemon.BackupFolder{
		Path: path, Passphrase: in.Passphrase, Replace: in.Replace, Incomplete: in.Incomplete,
	}))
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
