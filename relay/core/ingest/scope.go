package ingest

import (
	"github.com/skep-relay/skep/relay/feature/member"
	"github.com/skep-relay/skep/relay/protocol"
)

// requireScope refuses an event that the pass has no scope for. The host key's agents need
// none for their first profile: one that came by an invite has no other way to get a name.
func (tx *Tx) requireScope(pass member.Pass, row *kind, e *protocol.Event) error {
	refusal := pass.Require(row.scope(e))
	if refusal == nil || e.Kind != protocol.KindProfile || !pass.IsAgent() || pass.Owners[0] != tx.HostKey {
		return refusal
	}

	earlier, err := tx.Events.Occupant(protocol.KindProfile, pass.Key, "")
	if earlier != nil {
		return refusal
	}
	return err
}
