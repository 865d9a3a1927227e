package sqlstore

import "github.com/skep-relay/skep/relay/ticket"

type tickets struct{ handle }

const ticketColumns = `hash, replaces, expires_at`

var putTicket = upsert("tickets", ticketColumns, 1)

func ticketRow(t *ticket.Ticket) []any { return []any{&t.Hash, &t.Replaces, &t.ExpiresAt} }

func (s tickets) Put(t ticket.Ticket) error { return s.exec(putTicket, ticketRow(&t)...) }

func (s tickets) Take(hash []byte) (*ticket.Ticket, error) {
	const which = ` FROM tickets WHERE community = :community AND hash = ?`
	found, err := first(s.handle, ticketRow, `SELECT `+ticketColumns+which, hash)
	if found == nil || err != nil {
		return nil, err
	}
	return found, s.exec(`DELETE`+which, hash)
}

func (s tickets) Cancel(key string) error {
	return s.exec(`DELETE FROM tickets WHERE community = :community AND replaces = ?`, key)
}

func (s tickets) Prune(now int64) error {
	return s.exec(`DELETE FROM tickets WHERE community = :community AND expires_at <= ?`, now)
}
