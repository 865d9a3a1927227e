package consequences

import (
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/dustin/go-humanize/english"

	"github.com/skep-relay/skep/app/daemon"
	"github.com/skep-relay/skep/relay/base/community"
	"github.com/skep-relay/skep/relay/core/store"
	"github.com/skep-relay/skep/relay/feature/git"
	"github.com/skep-relay/skep/relay/feature/media"
	"github.com/skep-relay/skep/storage/sqlite"
)

// OfSnapshot names the files and repositories that a snapshot lists and that are gone. Where it
// cannot compare, it says what would become of any.
func OfSnapshot(ctx context.Context, d *daemon.Daemon, name string) ([]string, error) {
	snapshot, err := d.FindSnapshot(name)
	if err != nil {
		return nil, err
	}

	unknown := []string{"Any file that was deleted since will be a dead link, and any such repository will be empty."}
	if snapshot.Whole {
		unknown = []string{}
	}

	db, err := sqlite.OpenReadOnly(ctx, snapshot.Path)
	if err != nil {
		return unknown, nil // It is of an earlier Skep, or the restore will name its fault.
	}
	defer db.Close()

	var losses []string
	err = d.Use(func(relay *daemon.Instance) (err error) {
		losses, err = snapshotLosses(ctx, db, snapshot.Whole, relay)
		return relay.ExplainDamage(err)
	})
	if errors.Is(err, daemon.ErrNotRunning) {
		return unknown, nil
	}

	return losses, err
}

func snapshotLosses(ctx context.Context, snapshot store.DB, whole bool, relay *daemon.Instance) ([]string, error) {
	all, err := store.Communities(ctx, snapshot)
	if err != nil {
		return nil, err
	}

	said, lostFiles := []string{}, 0
	for _, c := range all {
		if relay.Directory.Get(c.ID) == nil {
			const text = "The deleted community %q will come back, with the members and invites that it had then."
			said = append(said, fmt.Sprintf(text, c.Name))
		}
		if whole {
			continue
		}

		files, err := store.Get(ctx, snapshot, c.ID, func(tx store.Tx) ([]media.File, error) {
			return tx.Files.List(media.Newest, math.MaxInt32)
		})
		if err != nil {
			return nil, err
		}

		lost, err := relay.API.Files.DamagedAmong(ctx, &c, files, false)
		if err != nil {
			return nil, err
		}
		lostFiles += len(lost)

		emptied, err := lostRepositories(ctx, snapshot, c.ID, relay)
		if err != nil {
			return nil, err
		}
		said = append(said, emptied...)
	}

	if lostFiles > 0 {
		const text = "%s deleted since will be listed again, but cannot be opened."
		said = append(said, fmt.Sprintf(text, english.Plural(lostFiles, "file", "")))
	}

	return said, nil
}

func lostRepositories(ctx context.Context, db store.DB, id community.ID, relay *daemon.Instance) ([]string, error) {
	all, err := store.Get(ctx, db, id, func(tx store.Tx) ([]git.Repository, error) { return tx.Repositories.All() })
	if err != nil {
		return nil, err
	}

	var said []string
	for _, repo := range all {
		size, err := relay.API.Git.Folder.Size(repo.ID)
		if err != nil {
			return nil, err
		}
		if size == 0 && repo.PushedAt != 0 {
			const text = "The repository %q was deleted since, and will come back empty."
			said = append(said, fmt.Sprintf(text, repo.Name))
		}
	}

	return said, nil
}
