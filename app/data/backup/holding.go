package backup

import (
	"context"

	"github.com/skep-relay/skep/relay/base/community"
	"github.com/skep-relay/skep/relay/core/store"
	"github.com/skep-relay/skep/storage/sqlite"
)

// Holding returns the names of those of All in which holds finds something of a community's.
// One that cannot be read as it is counts as holding it.
func Holding(ctx context.Context, dir string, id community.ID, holds func(store.Tx) (bool, error)) ([]string, error) {
	all, err := All(dir)

	names := []string{}
	for _, s := range all {
		if !lacks(ctx, s, id, holds) {
			names = append(names, s.Name)
		}
	}
	return names, err
}

func lacks(ctx context.Context, s Snapshot, id community.ID, holds func(store.Tx) (bool, error)) bool {
	db, err := sqlite.OpenReadOnly(ctx, s.Path)
	if err != nil {
		return false
	}
	defer db.Close()

	found, err := store.Get(ctx, db, id, holds)
	if err != nil {
		return false
	}
	return !found
}
