package ingest

import "github.com/skep-relay/skep/relay/protocol"

// isMessage reports whether the event is something that the sender says to others. Reactions, edits,
// deletions and profiles are not, so an agent whose budget is spent can still tidy up.
func (tx *Tx) isMessage(row *kind) bool {
	if tx.Actor != tx.sender.Key {
		return false // the relay's own event, which the sender's has caused
	}
	return row.Searchable && tx.Event.Kind != protocol.KindProfile || tx.Event.Kind == protocol.KindGiftWrap
}

func (tx *Tx) checkBudgets(row *kind) error {
	if !tx.isMessage(row) {
		return nil
	}
	return tx.Membership().CheckBudgets(tx.sender)
}

func (tx *Tx) spendBudgets(row *kind) error {
	if !tx.isMessage(row) {
		return nil
	}

	tx.said = true
	if tx.sender.HasBudget() {
		tx.Change.Managed = true
	}
	return tx.Membership().SpendBudgets(tx.sender)
}
