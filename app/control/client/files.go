package client

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/skep-relay/skep/app/control/api"
	"github.com/skep-relay/skep/app/daemon"
	"github.com/skep-relay/skep/app/data/backup"
	"github.com/skep-relay/skep/app/data/slack"
	"github.com/skep-relay/skep/app/host/datadir"
)

// BackUp writes an archive of the whole Skep to a file, which appears whole or not at
// all, and may replace only another archive. One made from damaged data replaces none, and
// goes beside it. The caller writes it, since the daemon may be another user's.
func (c *Client) BackUp(ctx context.Context, path string, passphrase backup.Passphrase) (backup.Made, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return backup.Made{}, err
	}
	if err := backup.CheckReplaceable(path); err != nil {
		return backup.Made{}, err
	}

	backup.RemoveDrafts(path)
	saved := api.SavedBackup{Path: path}
	err = datadir.WriteNear(path, func(file *os.File) (_ string, err error) {
		saved.Size, err = download(ctx, c, api.BackUp, api.NewBackup{Passphrase: passphrase}, file)
		if err != nil {
			return "", err
		}

		damage, err := api.ListBackupDamage.Call(ctx, c, nil)
		if len(damage) > 0 {
			saved.Path, err = pathForDamaged(path)
		}
		return saved.Path, err
	})
	if failed, ok := errors.AsType[*os.PathError](err); ok { // It names a temporary file.
		err = fmt.Errorf("cannot write %s: %w", saved.Path, failed.Err)
	}
	if err != nil {
		return backup.Made{}, err
	}

	made, err := api.NoteBackup.Call(ctx, c, saved)
	if err != nil {
		return made, fmt.Errorf("the backup %s is whole, but Skep could not note that it was made: %w", saved.Path, err)
	}

	return made, nil
}

// pathForDamaged returns where an archive of damaged data goes. Each night's takes the place
// of the last, or they would fill the disk.
func pathForDamaged(path string) (string, error) {
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return path, nil
	}

	extension := filepath.Ext(path)
	path = strings.TrimSuffix(path, extension) + ".damaged" + extension
	return path, backup.CheckReplaceable(path)
}

// Restore makes the data folder that of the relay in the archive, or in the automatic backups, at a
// path. Data that is there already is a refusal, unless replace allows it to be set aside.
func (c *Client) Restore(
	ctx context.Context, path string, passphrase backup.Passphrase, replace bool,
) (daemon.Restored, error) {
	if backup.IsAuto(path) {
		return c.RestoreFolder(ctx, daemon.FolderToRestore{Path: path, Passphrase: passphrase, Replace: replace})
	}

	file, err := os.Open(path)
	if err != nil {
		return daemon.Restored{}, err
	}
	defer file.Close()

	info, err := file.Stat()
	if err != nil {
		return daemon.Restored{}, err
	}

	archive := api.Archive{File: file, Size: info.Size(), Passphrase: passphrase, Replace: replace}
	return api.Restore.Call(ctx, c, archive)
}

// RestoreFolder restores from automatic backups, whose path may be relative.
func (c *Client) RestoreFolder(ctx context.Context, from daemon.FolderToRestore) (_ daemon.Restored, err error) {
	from.Path, err = filepath.Abs(from.Path)
	if err != nil {
		return daemon.Restored{}, err
	}
	return api.RestoreFolder.Call(ctx, c, from)
}

// Export writes a selection to w, oldest first. If that had to leave out what is damaged, it
// ends with an error that names it.
func (c *Client) Export(ctx context.Context, what api.WholeExport, w io.Writer) error {
	_, err := download(ctx, c, api.ExportAll, what, w)
	return err
}

func download[In any](
	ctx context.Context, c *Client, e api.Endpoint[In, api.Stream], in In, w io.Writer,
) (int64, error) {
	reply, err := e.Open(ctx, c, in)
	if err != nil {
		return 0, err
	}
	defer reply.Close()

	return io.Copy(w, reply)
}

// ImportSlack imports the export at a path: a zip, or the folder that it was unpacked to. The
// caller reads it, since the daemon may be another user's.
func (c *Client) ImportSlack(ctx context.Context, path string, preview bool) (slack.Report, error) {
	zipped, size, err := slack.Open(path)
	if err != nil {
		return slack.Report{}, err
	}
	defer zipped.Close()

	return api.ImportSlack.Call(ctx, c, api.SlackExport{File: zipped, Size: size, Preview: preview})
}
