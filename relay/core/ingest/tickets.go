package ingest

import "github.com/skep-relay/skep/relay/feature/ticket"

// TicketRules returns the rules for rejoin links and the operator's link to the chat.
func (tx *Tx) TicketRules() ticket.Rules {
	return ticket.Rules{Roster: tx.Roster(), Tickets: tx.Tickets}
}
