package sqlstore

import (
	"bytes"
	"database/sql"
	"hash/crc32"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/skep-relay/skep/relay/protocol"
)

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

func checksum(id string, raw []byte) int64 {
	return int64(crc32.Update(crc32.Checksum([]byte(id), castagnoli), castagnoli, raw))
}

// Stored is an event's JSON as the database gives it back.
type Stored struct {
	Raw      []byte
	Checksum sql.NullInt64
}

// Is reports whether the JSON is still that of the event with an id. Where no checksum
// vouches for it, the id and the signature decide.
func (s Stored) Is(id string) bool {
	if s.Checksum.Valid && s.Checksum.Int64 == checksum(id, s.Raw) {
		return true
	}
	e := s.parse(id)
	return e != nil && e.Verify() == nil
}

// seems is Is for the events of a whole answer, which cannot wait for signatures.
func (s Stored) seems(id string) bool {
	if s.Checksum.Valid {
		return s.Checksum.Int64 == checksum(id, s.Raw)
	}
	e := s.parse(id)
	return e != nil && e.CheckID()
}

// parse returns the event, or nil unless the JSON is exactly what Skep writes for one with that id.
func (s Stored) parse(id string) *protocol.Event {
	e, err := protocol.ParseStored(s.Raw)
	if err != nil {
		return nil
	}

	again, _ := e.Event.MarshalJSON() // strings and numbers always encode
	if e.ID != id || len(unhex(e.Sig)) != 64 || !bytes.Equal(again, s.Raw) {
		return nil
	}
	return e
}

// Damage is what has been found wrong with a database since it was opened.
type Damage struct {
	// Noticed, if set, is told once of each damaged event.
	Noticed func(id string)

	events    sync.Map // of ids
	malformed atomic.Bool
}

// Note records that an event is damaged.
func (d *Damage) Note(id string) {
	if _, known := d.events.LoadOrStore(id, true); !known && d.Noticed != nil {
		d.Noticed(id)
	}
}

// Events returns the ids of the damaged events, sorted.
func (d *Damage) Events() (ids []string) {
	for id := range d.events.Range {
		ids = append(ids, id.(string))
	}
	slices.Sort(ids)
	return ids
}

// Malformed reports whether the engine has come upon damage to its own structures.
func (d *Damage) Malformed() bool { return d.malformed.Load() }

func (d *Damage) has(id string) bool {
	_, found := d.events.Load(id)
	return found
}

func (s *session) isMalformed(err error) bool {
	if err == nil {
		return false
	}
	return s.dialect.IsMalformed != nil && s.dialect.IsMalformed(err)
}

// despiteDamage runs a read. If that meets a malformed row, it says so and the transaction goes on.
func (s *session) despiteDamage(read func() error) (malformed bool, _ error) {
	if s.failure != nil {
		return false, s.failure
	}

	err := read()
	if s.isMalformed(err) {
		s.failure = nil
		return true, nil
	}
	return false, err
}

// sound reads columns of an event into fields, and returns its JSON. That is nil if the
// event is unknown, deleted or damaged.
func (s events) sound(id, columns string, fields ...any) ([]byte, error) {
	var stored *Stored
	malformed, err := s.despiteDamage(func() (err error) {
		stored, err = first(s.handle, func(r *Stored) []any { return append(fields, &r.Raw, &r.Checksum) },
			`SELECT `+columns+`raw, checksum`+eventByID+` AND NOT deleted`, unhex(id))
		return err
	})

	switch {
	case err != nil:
		return nil, err
	case malformed, stored != nil && !stored.Is(id):
		s.damage.Note(id)
		return nil, nil
	case stored == nil:
		return nil, nil
	}

	return stored.Raw, nil
}

// purgeDamaged is Purge for an event whose tags cannot be read any more.
func (s events) purgeDamaged(id string) error {
	seq, err := one(s.handle, column[int64], `SELECT seq`+eventByID, unhex(id))
	if err != nil {
		return err
	}

	if err := s.exec(`DELETE FROM event_tags WHERE community = :community AND seq = ?`, seq); err != nil {
		return err
	}

	if err := s.dropText(seq); err != nil {
		return err
	}

	s.damage.events.Delete(id)
	return s.exec(`DELETE`+eventByID, unhex(id))
}
