package ingest

import (
	"slices"

	"github.com/skep-relay/skep/relay/protocol"
)

// managedKinds are the events that the operator's lists show, although they leave no entry in the audit log.
var managedKinds = []int{protocol.KindProfile, protocol.KindReport, protocol.KindFeedback}

// noteManaged tells a write that the operator's lists should follow from talk and the relay's own upkeep.
func (tx *Tx) noteManaged() error {
	hasEffects := len(tx.Audits)+len(tx.Erased)+len(tx.Change.Keys)+len(tx.Change.Channels) > 0
	isListed := tx.Event != nil && slices.Contains(managedKinds, tx.Event.Kind)
	isCall := tx.Change.Cause == "" && tx.Actor != tx.RelayKey // such as a request to join

	if hasEffects || isListed || isCall {
		tx.Change.Managed = true
	}
	return nil
}
