package hosting

import (
	"context"
	"errors"
	"time"

	"github.com/skep-relay/skep/relay/base/community"
	"github.com/skep-relay/skep/relay/base/disk"
	"github.com/skep-relay/skep/relay/core/ingest"
	"github.com/skep-relay/skep/relay/core/store"
	"github.com/skep-relay/skep/relay/feature/git"
)

// purgeEvery is how long a deleted repository's folder may outlast it.
const purgeEvery = time.Minute

// Run clears up after a crash, and then tidies repositories after pushes, announces
// those that went unannounced, and removes the folders of deleted ones, until ctx ends.
func (s *Service) Run(ctx context.Context) error {
	warn := func(what string, err error) {
		if ctx.Err() != nil {
			return
		}
		if err != nil {
			s.env.Log.Warn(what+" failed", "error", err)
		}
	}

	warn("removing unfinished pushes", s.Folder.Sweep())
	looked := s.env.Clock.Now()
	for _, c := range s.env.Directory.All() {
		warn("announcing a push", s.resume(ctx, c.ID))
	}

	// After the first, a look is only due once something has been stored or pushed, or has failed.
	var (
		look   <-chan time.Time
		stored <-chan struct{}
	)
	plan := func() {
		if look == nil {
			look, stored = s.env.Clock.After(s.env.Clock.Until(looked.Add(purgeEvery))), nil
		}
	}
	plan()

	for {
		select {
		case <-ctx.Done():
			return nil
		case <-stored:
			plan()
		case repo := <-s.Server.Pushed():
			warn("tidying a repository", repo.Tidy(ctx))
			plan()
		case <-look:
			look, looked = nil, s.env.Clock.Now()
			_, stored = s.env.Stored.Next()

			err := s.clearUp(ctx)
			warn("clearing up repositories", err)
			if err != nil {
				plan()
			}
			if s.env.Peers != nil { // Another replica may leave work without a word.
				plan()
			}
		}
	}
}

func (s *Service) clearUp(ctx context.Context) (failures error) {
	for _, c := range s.env.Directory.All() {
		failures = errors.Join(failures, s.purge(ctx, c.ID), s.resume(ctx, c.ID))
	}
	return failures
}

// resume brings the ref-state events up to date that a crash or a failed write left behind.
func (s *Service) resume(ctx context.Context, id community.ID) error {
	all, failures := store.Get(ctx, s.env.DB, id, func(tx store.Tx) ([]git.Repository, error) {
		return tx.Repositories.All()
	})

	for _, repo := range all {
		if s.Folder.Unfinished(repo.ID) {
			opened, err := s.Folder.Open(ctx, repo.ID)
			if err == nil {
				err = opened.Resume(ctx, s.announcer(id, &repo))
			}
			failures = errors.Join(failures, err)
		}
	}

	return failures
}

// Delete deletes a repository as the operator, folder and all.
func (s *Service) Delete(ctx context.Context, id community.ID, name string) error {
	deleteRow := func(tx *ingest.Tx) error { return tx.GitRules().Delete(name) }
	err := s.pipeline.Operate(ctx, id, deleteRow)
	if disk.IsFull(err) { // Deleting is the way out of that, so the folder goes first.
		repo, _ := store.Get(ctx, s.env.DB, id, func(tx store.Tx) (*git.Repository, error) {
			return git.Named(tx.Repositories, name)
		})
		if repo != nil && s.Folder.Remove(repo.ID) == nil {
			err = s.pipeline.Operate(ctx, id, deleteRow)
		}
	}

	if err != nil {
		return err
	}
	return s.purge(ctx, id)
}

// DeleteAll removes every repository of a community, as the operator.
func (s *Service) DeleteAll(ctx context.Context, id community.ID) error {
	all, err := store.Get(ctx, s.env.DB, id, func(tx store.Tx) ([]git.Repository, error) {
		return tx.Repositories.All()
	})
	if err != nil {
		return err
	}

	for _, repo := range all {
		if err := s.Delete(ctx, id, repo.Name); err != nil {
			return err
		}
	}

	return s.purge(ctx, id)
}

// purge removes the folders of deleted repositories. It never goes by what the
// database lacks, so starting on the wrong database destroys nothing.
func (s *Service) purge(ctx context.Context, id community.ID) error {
	deleted, err := store.Get(ctx, s.env.DB, id, func(tx store.Tx) ([]string, error) {
		return tx.Repositories.Deleted()
	})

	for _, repo := range deleted {
		if err := s.Folder.Remove(repo); err != nil {
			return err
		}

		forget := func(tx *ingest.Tx) error { return tx.Repositories.Forget(repo) }
		if err := s.pipeline.Maintain(ctx, id, forget); err != nil {
			return err
		}
	}

	return err
}
