package daemon

import (
	"context"
	"fmt"
	"path/filepath"

	"github.com/skep-relay/skep/app/config"
	"github.com/skep-relay/skep/app/data/backup"
	"github.com/skep-relay/skep/app/host/datadir"
)

// restoredGitFolder has restored repositories until the next start moves them to git-dir, which may be
// on another disk and so can be no part of a swap.
const restoredGitFolder = "git.restored"

// dropGitDir keeps the backup's own settings from naming a folder to write in, which on this computer
// may be missing, or another relay's.
func dropGitDir(scratch string) (notes []string, _ error) {
	path := filepath.Join(scratch, config.FileName)
	none, err := config.Load(config.Sources{})
	if err != nil {
		return nil, err
	}

	saved, err := none.WithFile(path)
	if err != nil {
		return nil, nil //nolint:nilerr // If these settings are the ones to be used, the restore says so.
	}

	was := config.GitDir.Get(saved)
	if was == "" {
		return nil, nil
	}

	saved, err = saved.With(map[string]string{config.GitDir.Name: ""})
	if err != nil {
		return nil, err
	}
	return []string{fmt.Sprintf("The repositories were in %s, and are now in the data folder.", was)}, saved.Save(path)
}

// stageRepositories leaves the repositories in scratch for the next start, if the settings there
// keep them outside the data folder. It reports whether they do.
func (d *Daemon) stageRepositories(scratch string) (elsewhere bool, _ error) {
	cfg, err := d.Config.WithFile(filepath.Join(scratch, config.FileName))
	if err != nil {
		return false, err
	}

	elsewhere = config.GitDir.Get(cfg) != ""
	if !elsewhere || !datadir.Has(scratch, datadir.GitFolder) {
		return elsewhere, nil
	}
	return true, datadir.Move(filepath.Join(scratch, datadir.GitFolder), filepath.Join(scratch, restoredGitFolder))
}

// finishRestoringGit moves restored repositories to their folder, before the relay opens.
func (in *Instance) finishRestoringGit(ctx context.Context, gitDir string) error {
	if !in.Folder.Has(restoredGitFolder) {
		return nil
	}

	restored := in.Folder.Path(restoredGitFolder)
	if err := backup.PlaceRepositories(ctx, restored, gitDir, in.daemon.Clock.Now()); err != nil {
		return fmt.Errorf("moving the restored repositories from %s to %s: %w", restored, gitDir, err)
	}

	// They go all at once, or the next start would put what is left of them in place.
	return in.Folder.Discard(restored)
}
