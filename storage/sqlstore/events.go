package sqlstore

import (
	"crypto/sha256"
	"fmt"

	"github.com/skep-relay/skep/relay/base/history"
	"github.com/skep-relay/skep/relay/protocol"
)

type events struct{ handle }

const eventByID = ` FROM events WHERE community = :community AND id = ?`

// tagKey stands for a tag in the index. A hash has one small size and is plain bytes,
// whatever people put in their tags.
func tagKey(letter, value string) []byte {
	sum := sha256.Sum256([]byte(letter + value))
	return sum[:16]
}

// slotKey is never empty, which a driver might take for NULL.
func slotKey(d string) []byte { return []byte("d" + d) }

func (s events) Insert(e *history.Entry) (bool, error) {
	var slot any
	if d, replaceable := e.Slot(); replaceable {
		slot = slotKey(d)
	}

	seq, err := s.nextSeq()
	if err != nil {
		return false, err
	}

	id := unhex(e.ID)
	cited, _ := spaced(&e.Cited).Value() // as it is now, though the row may wait
	fresh, err := s.insertRow(id,
		seq, id, unhex(e.PubKey), e.Kind, e.Time(), slot, e.Channel, int64(e.Audience), e.Expiry(),
		e.Thread.Root, e.Thread.Depth, e.Thread.Broadcast, e.Raw, checksum(e.ID, e.Raw), cited)
	if !fresh {
		return false, err
	}

	e.Seq = seq
	return true, s.tag(e)
}

// insertRow reports whether the id was new. Where that is certain it does not wait to hear so.
func (s events) insertRow(id []byte, values ...any) (fresh bool, err error) {
	const statement = `INSERT INTO events
		(community, seq, id, pubkey, kind, created_at, slot, channel, audience, expires_at, root, depth, broadcast,
		deleted, raw, checksum, cited)
		VALUES (:community, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, FALSE, ?, ?, ?)`

	if !s.isAbsent(id) {
		return s.add(statement+` ON CONFLICT (community, id) DO NOTHING`, values...)
	}

	s.notePresent(id)
	err = s.gather(statement, values...)
	return err == nil, err
}

// tag puts an entry in the index of tags.
func (s events) tag(e *history.Entry) error {
	for letter, value := range e.Indexed() {
		tag := tagKey(letter, value)
		s.notePresent(tag)

		err := s.gather(`INSERT INTO event_tags (community, tag, kind, created_at, id, seq, guard)
			VALUES (:community, ?, ?, ?, ?, ?, ?)
			ON CONFLICT DO NOTHING`, tag, e.Kind, e.Time(), unhex(e.ID), e.Seq, guardOf(e))
		if err != nil {
			return err
		}
	}
	return nil
}

// nextSeq numbers events itself. RETURNING would cost SQLite a journal for each statement.
func (s events) nextSeq() (_ int64, err error) {
	if s.lastSeq == 0 {
		s.lastSeq, err = one(s.everywhere(), column[int64], `SELECT coalesce(max(seq), 0) FROM events`)
	}
	s.lastSeq++
	return s.lastSeq, err
}

func (s events) Known(id string) (bool, error) {
	return one(s.handle, column[bool], `SELECT TRUE`+eventByID, unhex(id))
}

func (s events) Raw(id string) ([]byte, error) { return s.sound(id, "") }

func (s events) Get(id string) (*history.Entry, error) {
	entry := &history.Entry{}
	raw, err := s.sound(id, `seq, channel, audience, cited, root, depth, broadcast, `,
		&entry.Seq, &entry.Channel, &entry.Audience, spaced(&entry.Cited),
		&entry.Thread.Root, &entry.Thread.Depth, &entry.Thread.Broadcast)
	if raw == nil {
		return nil, err
	}

	if entry.Event, err = protocol.ParseStored(raw); err != nil {
		return nil, fmt.Errorf("stored event %s: %w", id, err)
	}
	return entry, nil
}

func (s events) Delete(e *history.Entry) error {
	if err := s.unindex(e); err != nil {
		return err
	}
	return s.exec(`UPDATE events SET deleted = TRUE, raw = ? WHERE community = :community AND seq = ?`,
		[]byte("null"), e.Seq)
}

func (s events) Purge(e *history.Entry) error {
	if err := s.unindex(e); err != nil {
		return err
	}
	return s.exec(`DELETE`+eventByID, unhex(e.ID))
}

func (s events) unindex(e *history.Entry) error {
	if err := s.untag(e); err != nil {
		return err
	}
	return s.dropText(e.Seq)
}

func (s events) untag(e *history.Entry) error {
	for letter, value := range e.Indexed() {
		err := s.exec(`DELETE FROM event_tags
			WHERE community = :community AND tag = ? AND kind = ? AND created_at = ? AND id = ?`,
			tagKey(letter, value), e.Kind, e.Time(), unhex(e.ID))
		if err != nil {
			return err
		}
	}
	return nil
}

func (s events) Occupant(kind int, author, d string) (*history.Occupant, error) {
	return first(s.handle, func(o *history.Occupant) []any { return []any{hexed{&o.ID}, &o.Time, &o.Deleted} },
		`SELECT id, created_at, deleted FROM events
			WHERE community = :community AND kind = ? AND pubkey = ? AND slot = ?`,
		kind, unhex(author), slotKey(d))
}

// Vacate forgets a replaced event wholly, since any copy of it would lose to its
// successor. A deleted one stays known.
func (s events) Vacate(o *history.Occupant) error {
	entry, err := s.Get(o.ID)
	if err != nil {
		return err
	}
	if entry == nil && !o.Deleted {
		return s.purgeDamaged(o.ID)
	}
	if entry == nil {
		return s.exec(`UPDATE events SET slot = NULL WHERE community = :community AND id = ?`, unhex(o.ID))
	}
	return s.Purge(entry)
}
