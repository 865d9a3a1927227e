package sqlstore

import (
	"github.com/skep-relay/skep/relay/base/history"
	"github.com/skep-relay/skep/relay/feature/message"
)

// guardedReply is the condition of the index events_guarded, which SQLite uses only if a
// statement repeats it.
const guardedReply = `root <> '' AND NOT deleted AND (cited IS NOT NULL OR audience <> 0 OR expires_at <> 0)`

func (s threads) Guarded(root string) ([]history.Target, error) {
	row := func(t *history.Target) []any { return []any{spaced(&t.Cited), &t.Audience} }
	return all(s.handle, row,
		`SELECT DISTINCT cited, audience FROM events WHERE community = :community AND root = ? AND `+guardedReply, root)
}

func (s threads) Replies(root, key string, now int64) ([]message.Reply, error) {
	r, err := s.reader(key)
	if err != nil {
		return nil, err
	}

	w := where{args: []any{tagKey("e", root), root}}
	w.visibleTo(r, now, true)

	row := func(r *message.Reply) []any { return []any{hexed{&r.Author}, &r.Depth, &r.Time, &r.Seq} }
	return all(s.handle, row, `SELECT e.pubkey, e.depth, e.created_at, e.seq FROM event_tags d CROSS JOIN events e
		WHERE d.community = :community AND d.tag = ? AND e.seq = d.seq AND e.root = ?`+w.text, w.args...)
}
