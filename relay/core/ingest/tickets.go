package ingest

import "github.com/skep-relay/skep/relay/feature/ticket"

// Booth returns the rules for rejoin links and the operator's link to the chat.
func (tx *Tx) Booth() ticket.Booth {
	return ticket.Booth{Roster: tx.Roster(), Tickets: tx.Tickets}
}
