package sqlstore

import "github.com/skep-relay/skep/relay/base/history"

type renewals struct{ handle }

func (s renewals) Put(r history.Renewal) error {
	return s.exec(`INSERT INTO renewals (community, kind, slot, due_at) VALUES (:community, ?, ?, ?)
		ON CONFLICT (community, kind, slot) DO UPDATE SET due_at = excluded.due_at
		WHERE renewals.due_at < excluded.due_at`,
		r.Kind, slotKey(r.D), r.DueAt)
}

func (s renewals) Due(now int64, most int) ([]history.Renewal, error) {
	// A slot is the d tag after one byte; see slotKey.
	return all(s.handle, func(r *history.Renewal) []any { return []any{&r.Kind, &r.D, &r.DueAt} },
		`SELECT kind, substr(slot, 2), due_at FROM renewals WHERE community = :community AND due_at <= ?`+limitRows,
		now, most)
}

func (s renewals) Drop(r history.Renewal) error {
	return s.exec(`DELETE FROM renewals WHERE community = :community AND kind = ? AND slot = ?`, r.Kind, slotKey(r.D))
}

const ofOutdated = ` FROM outdated_lists WHERE community = :community`

func (s renewals) Outdate(list history.List) error {
	return s.exec(`INSERT INTO outdated_lists (community, kind, channel) VALUES (:community, ?, ?)
		ON CONFLICT DO NOTHING`, list.Kind, list.Channel)
}

func (s renewals) Outdated() ([]history.List, error) {
	return all(s.handle, func(l *history.List) []any { return []any{&l.Kind, &l.Channel} },
		`SELECT kind, channel`+ofOutdated)
}

func (s renewals) ClearOutdated() error { return s.exec(`DELETE` + ofOutdated) }
