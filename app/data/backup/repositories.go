package backup

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"time"

	"github.com/skep-relay/skep/app/host/datadir"
)

// PlaceRepositories copies the repositories in one folder to another, where those that they replace
// are set aside. After a crash it can be done again.
func PlaceRepositories(ctx context.Context, from, to string, now time.Time) error {
	draft := filepath.Join(to, "restoring")
	if err := errors.Join(os.RemoveAll(draft), os.MkdirAll(draft, 0o700)); err != nil {
		return err
	}
	defer os.RemoveAll(draft)

	if err := duplicate(ctx, datadir.GitFolder, from, draft); err != nil {
		return err
	}
	if err := syncFolders(draft); err != nil {
		return err
	}

	entries, err := os.ReadDir(filepath.Join(draft, datadir.GitFolder))
	if err != nil {
		return err
	}

	aside := ""
	for _, entry := range entries {
		target := filepath.Join(to, entry.Name())
		if exists(target) {
			if aside, err = setAside(target, aside, now); err != nil {
				return err
			}
		}

		if err := datadir.Move(filepath.Join(draft, datadir.GitFolder, entry.Name()), target); err != nil {
			return err
		}
	}
	return nil
}

// setAside moves a repository to the folder aside, which it makes if that is "", and returns that folder.
func setAside(repository, aside string, now time.Time) (_ string, err error) {
	if aside == "" {
		aside, err = os.MkdirTemp(filepath.Dir(repository), datadir.SetAsideFolder+now.Format("-2006-01-02-"))
	}
	if err != nil {
		return "", err
	}
	return aside, datadir.Move(repository, filepath.Join(aside, filepath.Base(repository)))
}
