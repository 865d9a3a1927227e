package ingest

import (
	"context"

	"github.com/skep-relay/skep/relay/base/community"
	"github.com/skep-relay/skep/relay/base/history"
	"github.com/skep-relay/skep/relay/core/store"
	"github.com/skep-relay/skep/relay/feature/channel"
	"github.com/skep-relay/skep/relay/protocol"
)

// A write that adds to a long list only marks it as outdated. The list is signed within a second, or
// before then if somebody asks for it, so no read sees the gap. A removal never waits.

func (tx *Tx) markOutdated() error {
	for _, list := range tx.Outdated {
		if err := tx.Renewals.Outdate(list); err != nil {
			return err
		}
	}
	return nil
}

// UpdateLists returns once the relay's lists have all who were added before the call. It writes
// nothing if they do already.
func (p *Pipeline) UpdateLists(ctx context.Context, id community.ID) error {
	lists, err := store.Get(ctx, p.env.DB, id, func(tx store.Tx) ([]history.List, error) {
		return tx.Renewals.Outdated()
	})
	if len(lists) == 0 {
		return err
	}

	return p.Maintain(ctx, id, (*Tx).UpdateLists)
}

// UpdateLists has the relay sign the lists that are outdated.
func (tx *Tx) UpdateLists() error {
	lists, err := tx.Renewals.Outdated()
	if len(lists) == 0 {
		return err
	}

	for _, list := range lists {
		if err := tx.updateList(list); err != nil {
			return err
		}
	}
	return tx.Renewals.ClearOutdated()
}

func (tx *Tx) updateList(list history.List) error {
	if list.Kind == protocol.KindRoster {
		return tx.Roster().Publish()
	}

	c, err := channel.Live(tx.Channels, list.Channel)
	if c == nil {
		return err
	}
	return tx.ChannelRules().Describe(c)
}
