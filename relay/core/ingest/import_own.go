package ingest

import (
	"context"

	"github.com/skep-relay/skep/relay/base/community"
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
	return outcomeOf(tx.importEvent(tx.pipeline.importRow(e, "", ""), e, Import{}))
}

// ImportStep is Operate for an f that refuses nothing, and fails only if the database does. It needs
// no savepoint, which for hundreds of events would copy every page that they touch.
func (p *Pipeline) ImportStep(ctx context.Context, id community.ID, f func(*Tx) error) error {
	_, err := p.await(ctx, &job{community: id, actor: p.env.HostKey.Public(), plain: true, run: f})
	return err
}
