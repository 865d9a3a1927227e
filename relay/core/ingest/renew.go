package ingest

import (
	"context"
	"slices"

	"github.com/skep-relay/skep/relay/base/act"
	"github.com/skep-relay/skep/relay/base/community"
	"github.com/skep-relay/skep/relay/base/history"
	"github.com/skep-relay/skep/relay/core/store"
	"github.com/skep-relay/skep/relay/protocol"
)

// A list may change many times in a second, and none is dated into the future. So the
// latest takes the slot whatever its id, which keeps reads current. A client that holds
// both versions may keep the wrong one by NIP-01's rule, and for its sake the list is
// renewed: signed again once the clock has passed the outdated one.

// renewAfter has the list in a slot signed again once a second has passed.
func (tx *Tx) renewAfter(kind int, d string, second int64) error {
	return tx.Renewals.Put(history.Renewal{Kind: kind, D: d, DueAt: second + 1})
}

// RenewLists signs the lists that are outdated, and carries out the renewals that are due. It
// looks before it writes, so that an idle relay leaves the writer alone.
func (p *Pipeline) RenewLists(ctx context.Context, id community.ID) error {
	if err := p.UpdateLists(ctx, id); err != nil {
		return err
	}

	for {
		due, err := store.Get(ctx, p.env.DB, id, func(tx store.Tx) ([]history.Renewal, error) {
			return tx.Renewals.Due(p.env.Clock.Now().Unix(), 1)
		})
		if len(due) == 0 {
			return err
		}

		if err := p.Maintain(ctx, id, (*Tx).renewDue); err != nil {
			return err
		}
	}
}

func (tx *Tx) renewDue() error {
	due, err := tx.Renewals.Due(tx.Now.Unix(), resignBatch)
	if err != nil {
		return err
	}

	for _, renewal := range due {
		if err := tx.renew(renewal); err != nil {
			return err
		}
	}

	return nil
}

func (tx *Tx) renew(renewal history.Renewal) error {
	if err := tx.Renewals.Drop(renewal); err != nil {
		return err
	}

	list, err := history.Current(tx.Events, renewal.Kind, tx.RelayKey, renewal.D)
	if err != nil {
		return err
	}
	if list == nil || list.Time() >= renewal.DueAt { // deleted, or changed again since
		return nil
	}

	renewed := &history.Entry{Record: list.Record}
	renewed.Event = tx.pipeline.env.RelayKey.Sign(draftOf(list).Draft, tx.Now)
	tx.Deliver(renewed.Record)
	_, err = history.Save(tx.Events, renewed)
	return err
}

// RedateLists brings lists that are dated in the future back to the present. A clock that
// was set back leaves those, as did earlier releases.
func (p *Pipeline) RedateLists(ctx context.Context, id community.ID) error {
	kinds := slices.DeleteFunc(slices.Clone(stateKinds), func(kind int) bool { return !protocol.HasSlot(kind) })
	ahead := func(tx store.Tx, most int) ([]*history.Entry, error) {
		return history.Entries(tx.Events, protocol.Filter{
			Authors: []string{p.env.RelayKey.Public()}, Kinds: kinds, Since: p.env.Clock.Now().Unix() + 1,
		}, most)
	}

	for {
		found, err := store.Get(ctx, p.env.DB, id, func(tx store.Tx) ([]*history.Entry, error) { return ahead(tx, 1) })
		if len(found) == 0 {
			return err
		}

		err = p.Maintain(ctx, id, func(tx *Tx) error {
			lists, err := ahead(tx.Tx, resignBatch)
			for _, list := range lists {
				tx.Emit(draftOf(list))
			}
			return err
		})
		if err != nil {
			return err
		}
	}
}

// draftOf returns a draft that says what an entry says, to the same readers.
func draftOf(e *history.Entry) act.Draft {
	return act.Draft{
		Draft:   protocol.Draft{Kind: e.Kind, Tags: e.Tags, Content: e.Content},
		Channel: e.Channel, Audience: e.Audience,
	}
}
