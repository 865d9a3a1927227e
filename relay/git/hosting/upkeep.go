package hosting

import (
	"context"
	"time"

	"github.com/skep-relay/skep/relay/community"
	"github.com/skep-relay/skep/relay/ingest"
	"github.com/skep-relay/skep/relay/store"
)

// purgeEvery is how long a deleted repository's folder may outlast it.
const purgeEvery = time.Minute

// Run clears up after a crash, and then tidies repositories after pushes and
// removes the folders of deleted ones, until ctx ends.
func (s *Service) Run(ctx context.Context) error {
	warn := func(what string, err error) {
		if err != nil && ctx.Err() == nil {
			s.env.Log.Warn(what+" failed", "error", err)
		}
	}
	warn("removing unfinished pushes", s.Folder.Sweep())
	ticker := s.env.Clock.NewTicker(purgeEvery)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return nil
		case repo := <-s.Server.Pushed():
			warn("tidying a repository", repo.Tidy(ctx))
		case <-ticker.Chan():
			for _, c := range s.env.Directory.All() {
				warn("removing a deleted repository", s.purge(ctx, c.ID))
			}
		}
	}
}

// Delete deletes a repository as the operator, folder and all.
func (s *Service) Delete(ctx context.Context, id community.ID, name string) error {
	if err := s.pipeline.Operate(ctx, id, func(tx *ingest.Tx) error { return tx.GitRules().Delete(name) }); err != nil {
		return err
	}
	return s.purge(ctx, id)
}

// purge removes the folders of deleted repositories. It never goes by what the
// database lacks, so starting on the wrong database destroys nothing.
func (s *Service) purge(ctx context.Context, id community.ID) error {
	deleted, err := store.Get(ctx, s.env.DB, id, func(tx store.Tx) ([]string, error) { return tx.Repositories.Deleted() })
	for _, repo := range deleted {
		if err := s.Folder.Remove(repo); err != nil {
			return err
		}
		if err := s.pipeline.Do(ctx, id, s.env.RelayKey.Public(), func(tx *ingest.Tx) error { return tx.Repositories.Forget(repo) }); err != nil {
			return err
		}
	}
	return err
}
