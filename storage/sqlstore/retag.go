package sqlstore

import (
	"context"
	"errors"

	"github.com/skep-relay/skep/relay/community"
)

// Retag makes the index of tags anew, from the events.
func (db *DB) Retag(ctx context.Context) error {
	s, err := db.writer.begin(ctx, db.writer.dialect.BeginWrite)
	if err != nil {
		return err
	}
	if err := s.retag(); err != nil {
		return errors.Join(err, db.writer.end(s, "ROLLBACK"))
	}
	return db.writer.end(s, "COMMIT")
}

func (s *session) retag() error {
	type key struct {
		community community.ID
		id        string
	}
	keys, err := all(handle{s, unbound}, func(k *key) []any { return []any{&k.community, hexed{&k.id}} },
		`SELECT community, id FROM events WHERE NOT deleted`)
	if err != nil {
		return err
	}
	if err := s.control(`DELETE FROM event_tags`); err != nil {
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
