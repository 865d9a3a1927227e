package ingest

import (
	"slices"

	"github.com/skep-relay/skep/relay/protocol"
)

// managedKinds are the events that the operator's lists show, although they leave no entry in the audit log.
var managedKinds = []int{protocol.KindProfile, protocol.KindReport, protocol.KindFeedback}

// noteManaged marks a write that may have changed the operator's lists. Messages and the relay's own
// upkeep are left unmarked, so that they do not wake the console.
func (tx *Tx) noteManaged() error {
	hasEffects := len(tx.Audits)+len(tx.Erased)+len(tx.Change.Keys)+len(tx.Change.Channels) > 0
	isListed := tx.Event != nil && slices.Contains(managedKinds, tx.Event.Kind)
	isCall := tx.Change.Cause == "" && tx.Actor != tx.RelayKey // such as a request to join

	if hasEffects || isListed || isCall {
		tx.Change.Managed = true
	}
	return nil
}
