package sqlstore

import (
	"context"
	"errors"

	"github.com/skep-relay/skep/relay/base/community"
)

// Reindex fills the indexes of a database that has been repaired without them: that of tags
// now, and that of search when the relay next opens.
func (db *DB) Reindex(ctx context.Context) error {
	s, err := db.writer.begin(ctx, db.writer.dialect.BeginWrite)
	if err != nil {
		return err
	}

	if err := s.reindex(); err != nil {
		return errors.Join(err, db.writer.end(s, "ROLLBACK"))
	}
	return db.writer.end(s, "COMMIT")
}

func (s *session) reindex() error {
	type key struct {
		community community.ID
		id        string
	}

	keys, err := all(handle{s, unbound}, func(k *key) []any { return []any{&k.community, hexed{&k.id}} },
		`SELECT community, id FROM events WHERE NOT deleted`)
	if err != nil {
		return err
	}

	err = s.control(`INSERT INTO upgrades (community, name, seq) SELECT id, 'repair', 0 FROM communities WHERE TRUE
		ON CONFLICT (community, name) DO UPDATE SET seq = 0`)
	if err != nil {
		return err
	}

	for _, k := range keys {
		s.results = s.results[:0]
		store := events{handle{s, k.community}}
		entry, err := store.Get(k.id)
		if entry != nil {
			err = store.tag(entry)
		}
		if err != nil {
			return err
		}
	}

	return nil
}
