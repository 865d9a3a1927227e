package sqlstore

import (
	"github.com/skep-relay/skep/relay/base/history"
	"github.com/skep-relay/skep/relay/core/store"
)

type upgrades struct{ handle }

func (s upgrades) Pending() (*store.Upgrade, error) {
	return first(s.handle, func(u *store.Upgrade) []any { return []any{&u.Name, &u.Seq} },
		`SELECT name, seq FROM upgrades WHERE community = :community ORDER BY name LIMIT 1`)
}

func (s upgrades) Advance(upgrade store.Upgrade, most int) ([]string, error) {
	// The sum keeps the planner from reading all of a community by its index of ids.
	hits, err := all(s.handle, func(h *history.Hit) []any { return []any{&h.Seq, hexed{&h.ID}} },
		`SELECT seq, id FROM events WHERE community + 0 = :community AND seq > ? AND NOT deleted ORDER BY seq`+
			limitRows,
		upgrade.Seq, most)
	if err != nil {
		return nil, err
	}
	if len(hits) == 0 {
		return nil, s.exec(`DELETE FROM upgrades WHERE community = :community AND name = ?`, upgrade.Name)
	}

	ids := make([]string, len(hits))
	for i, hit := range hits {
		ids[i] = hit.ID
	}

	last := hits[len(hits)-1].Seq
	return ids, s.exec(`UPDATE upgrades SET seq = ? WHERE community = :community AND name = ?`, last, upgrade.Name)
}
