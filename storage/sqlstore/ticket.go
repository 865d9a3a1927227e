package sqlstore

import "github.com/skep-relay/skep/relay/feature/invite"

type tickets struct{ handle }

const ticketColumns = `hash, replaces, expires_at, claimed_by`

var putTicket = upsert("tickets", ticketColumns, 1)

func ticketRow(t *invite.Ticket) []any {
	return []any{&t.Hash, &t.Replaces, &t.ExpiresAt, &t.ClaimedBy}
}

func (s tickets) Put(t invite.Ticket) error { return s.exec(putTicket, ticketRow(&t)...) }

func (s tickets) Get(hash []byte) (*invite.Ticket, error) {
	return first(s.handle, ticketRow,
		`SELECT `+ticketColumns+` FROM tickets WHERE community = :community AND hash = ?`, hash)
}

func (s tickets) Cancel(key string) error {
	return s.exec(`DELETE FROM tickets WHERE community = :community AND replaces = ? AND claimed_by = ''`, key)
}

func (s tickets) Prune(now int64) error {
	return s.exec(`DELETE FROM tickets WHERE community = :community AND expires_at <= ?`, now)
}
