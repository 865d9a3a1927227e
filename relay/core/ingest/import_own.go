package ingest

import (
	"slices"

	"github.com/skep-relay/skep/relay/feature/imported"
	"github.com/skep-relay/skep/relay/protocol"
)

// ImportRules returns the rules for history from a service that has no keys.
func (tx *Tx) ImportRules() imported.Rules {
	return imported.Rules{Channels: tx.ChannelRules(), Roster: tx.Roster(), Store: tx.Imports}
}

// ImportOwn is Pipeline.Import, as part of this write, for an event that this process has signed for
// an imported account. It must be no command, since nothing is undone if it is skipped.
func (tx *Tx) ImportOwn(e *protocol.Event) (Outcome, error) {
	if err := tx.pipeline.checkImportBounds(e); err != nil {
		return outcomeOf(err)
	}

	actor, operator, event := tx.Actor, tx.Operator, tx.Event
	defer func() { tx.Actor, tx.Operator, tx.Event = actor, operator, event }()

	tx.Actor = e.PubKey
	err := tx.importEvent(tx.pipeline.importRow(e, "", ""), e, Import{})
	tx.Drafts = slices.DeleteFunc(tx.Drafts, isTransient)
	return outcomeOf(err)
}
