package sqlstore

import "github.com/skep-relay/skep/relay/feature/message"

type threads struct{ handle }

const summaryColumns = `replies, descendants, last_reply_at, participants`

var putSummary = upsert("threads", "root, "+summaryColumns, 1)

func summaryRow(s *message.Summary) []any {
	return []any{&s.Replies, &s.Descendants, &s.LastReplyAt, spaced(&s.Participants)}
}

func (s threads) Get(root string) (message.Summary, error) {
	return one(s.handle, summaryRow,
		`SELECT `+summaryColumns+` FROM threads WHERE community = :community AND root = ?`, root)
}

func (s threads) Put(root string, summary message.Summary) error {
	return s.exec(putSummary, append([]any{root}, summaryRow(&summary)...)...)
}

func (s threads) Repliers(root string, most int) ([]string, error) {
	return all(s.handle, hexColumn,
		`SELECT e.pubkey FROM event_tags d CROSS JOIN events e
		WHERE d.community = :community AND d.tag = ? AND e.seq = d.seq AND e.root = ?
		GROUP BY e.pubkey ORDER BY max(e.seq) DESC LIMIT ?`, tagKey("e", root), root, most)
}
