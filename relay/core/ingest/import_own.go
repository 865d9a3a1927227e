package ingest

import (
	"context"
	"slices"

	"github.com/skep-relay/skep/relay/base/community"
	"github.com/skep-relay/skep/relay/core/store"
	"github.com/skep-relay/skep/relay/feature/imported"
	"github.com/skep-relay/skep/relay/protocol"
)

// ImportRules returns the rules for history from a service that has no keys.
func (tx *Tx) ImportRules() imported.Rules {
	return imported.Rules{
		Agents: tx.agentRules(), Channels: tx.ChannelRules(), Roster: tx.Roster(), Store: tx.Imports,
		Erased: func(key string) (bool, error) {
			erasure, err := tx.Erasures.Get(key)
			return erasure != nil, err
		},
	}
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

// ImportStep is Operate for an f that refuses nothing, and fails only if the database does. It needs
// no savepoint, which for hundreds of events would copy every page that they touch.
func (p *Pipeline) ImportStep(ctx context.Context, id community.ID, f func(*Tx) error) error {
	_, err := p.await(ctx, &job{community: id, plain: true, run: func(batch store.Batch) (*Tx, error) {
		tx := p.begin(batch, id, p.env.HostKey.Public())
		if err := f(tx); err != nil {
			return nil, err
		}
		return tx, tx.applyEffects()
	}})
	return err
}
