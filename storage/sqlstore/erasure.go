package sqlstore

import (
	"math"

	"github.com/skep-relay/skep/relay/feature/erasure"
	"github.com/skep-relay/skep/relay/feature/media"
	"github.com/skep-relay/skep/relay/protocol"
)

type erasures struct{ handle }

const selectErasure = `SELECT subject, of_event, until FROM erasures WHERE community = :community`

var (
	putErasure   = upsert("erasures", "subject, of_event, until, pending", 1)
	putRetention = upsert("retentions", "channel, days", 1)
)

func erasureRow(e *erasure.Erasure) []any { return []any{&e.Subject, &e.OfEvent, &e.Until} }

func (s erasures) Get(subject string) (*erasure.Erasure, error) {
	return firstOf(recall(s.handle, erasureRow, selectErasure+` AND subject = ?`, subject))
}

func (s erasures) Put(e erasure.Erasure) error {
	return s.exec(putErasure, e.Subject, e.OfEvent, e.Until, true)
}

func (s erasures) All() ([]erasure.Erasure, error) { return all(s.handle, erasureRow, selectErasure) }

func (s erasures) Pending() ([]erasure.Erasure, error) {
	return all(s.handle, erasureRow, selectErasure+` AND pending`)
}

func (s erasures) Finish(e erasure.Erasure) error {
	return s.exec(`UPDATE erasures SET pending = FALSE WHERE community = :community AND subject = ? AND until = ?`,
		e.Subject, e.Until)
}

func (s erasures) FormerRelayKeys() ([]string, error) {
	return all(s.handle, column[string],
		`SELECT object FROM audit_log WHERE community = :community AND action = 'relay_key_rotated'`)
}

func (s erasures) Uploads(key string, until int64) ([]media.File, error) {
	return files(s).HeldBy(key, media.Page{Until: until, Limit: math.MaxInt64})
}

func (s erasures) Disown(sha256, key string) (bool, error) {
	if err := files(s).DropHolder(sha256, key); err != nil {
		return false, err
	}

	other, err := one(s.handle, column[string], `SELECT pubkey`+ofHolders+` AND sha256 = ? LIMIT 1`, sha256)
	if other == "" {
		return false, err
	}

	return true, s.exec(`UPDATE files SET uploader = ?, member = ?, filename = ''
		WHERE community = :community AND sha256 = ? AND uploader = ?`, other, other, sha256, key)
}

func (s erasures) Forget(e erasure.Erasure) error {
	key := e.Subject
	for _, rows := range []string{
		`reports WHERE reporter = ?`,
		`reminders WHERE pubkey = ?`,
		`handles WHERE pubkey = ?`,
		`join_requests WHERE pubkey = ?`,
		`push_subscriptions WHERE pubkey = ?`,
	} {
		if err := s.exec(`DELETE FROM `+rows+` AND community = :community`, key); err != nil {
			return err
		}
	}

	// A deleted event keeps its d tag, which is its author's text.
	err := s.exec(`UPDATE events SET slot = NULL WHERE deleted AND seq IN (
		SELECT seq FROM events WHERE community = :community AND slot IS NOT NULL AND pubkey = ?)`, unhex(key))
	if err != nil {
		return err
	}

	return s.purgeLeft(e)
}

// purgeLeft removes the events of a key that an erasure has passed over because they are damaged.
func (s erasures) purgeLeft(e erasure.Erasure) error {
	left, err := all(s.handle, hexColumn,
		`SELECT id FROM events WHERE community = :community AND NOT deleted
			AND pubkey = ? AND kind <> ? AND created_at <= ?`, unhex(e.Subject), protocol.KindRepository, e.Until)
	if err != nil {
		return err
	}

	for _, id := range left {
		if err := events(s).purgeDamaged(id); err != nil {
			return err
		}
	}
	return nil
}

func (s erasures) Retention() (erasure.Retention, error) {
	return pairs[int](s.handle, `SELECT channel, days FROM retentions WHERE community = :community`)
}

func (s erasures) SetRetention(channel string, days *int) error {
	if days == nil {
		return s.exec(`DELETE FROM retentions WHERE community = :community AND channel = ?`, channel)
	}
	return s.exec(putRetention, channel, *days)
}
