package bare

import (
	"context"
	"os"
	"path/filepath"

	"github.com/skep-relay/skep/relay/base/disk"
	"github.com/skep-relay/skep/relay/feature/git"
)

// unfinishedName is a file in a repository that holds a pusher's key, from before the
// refs move until their new state is announced. The refs and the announcement are in
// different stores, and this is what ties them together across a crash.
const unfinishedName = "unfinished-push"

// Announce publishes the state that a key's push left. The key is "" if a power cut lost it.
type Announce func(ctx context.Context, by string, state git.State) error

func (r *Repository) markUnfinished(by string) error {
	if err := os.WriteFile(filepath.Join(r.dir, unfinishedName), []byte(by), 0o600); err != nil {
		return err
	}
	return disk.SyncFolder(r.dir)
}

func (r *Repository) announce(ctx context.Context, announce Announce, by string, state git.State) error {
	if err := announce(ctx, by, state); err != nil {
		return err
	}
	return os.Remove(filepath.Join(r.dir, unfinishedName))
}

// Unfinished reports whether a repository has a push to resume. It needs no git.
func (f *Folder) Unfinished(id string) bool {
	_, err := os.Stat(filepath.Join(f.Path(id), unfinishedName))
	return err == nil
}

// Resume announces the present state, if a push may have moved refs and failed to.
func (r *Repository) Resume(ctx context.Context, announce Announce) error {
	return r.locked(func() error { return r.resume(context.WithoutCancel(ctx), announce) }) // as in Push
}

func (r *Repository) resume(ctx context.Context, announce Announce) error {
	by, err := os.ReadFile(filepath.Join(r.dir, unfinishedName))
	if os.IsNotExist(err) {
		return nil
	} else if err != nil {
		return err
	}

	refs, err := r.Refs(ctx)
	if err != nil {
		return err
	}

	state, err := r.packAndSync(ctx, refs)
	if err != nil {
		return err
	}
	return r.announce(ctx, announce, string(by), state)
}
