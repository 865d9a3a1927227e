package ingest

import (
	"context"
	"fmt"

	"github.com/skep-relay/skep/relay/base/community"
	"github.com/skep-relay/skep/relay/base/search"
	"github.com/skep-relay/skep/relay/core/store"
	"github.com/skep-relay/skep/relay/protocol"
)

// upgrades are the parts of migrations that SQL cannot express. A migration asks for one by
// putting its name in the table upgrades, and its rule then gets each stored event as tx.Event.
// They run after all migrations, so they use today's stores.
var upgrades = map[string]rule{
	"confine pointers": confineStored,
	"fold accents":     indexAgain,
	"index reactions":  indexReaction,
	"republish":        func(*Tx) error { return nil }, // it starts after the last event
	"repair":           repairStored,
}

// upgradeBatch is how many events one write visits.
const upgradeBatch = 2000

// Upgrade finishes a community's upgrades. It goes on from wherever an earlier call stopped,
// and writes nothing if there are none.
func (p *Pipeline) Upgrade(ctx context.Context, id community.ID) error {
	for {
		pending, err := store.Get(ctx, p.env.DB, id, func(tx store.Tx) (*store.Upgrade, error) {
			return tx.Upgrades.Pending()
		})
		if pending == nil {
			return err
		}
		if pending.Seq == 0 {
			p.env.Log.Info("upgrading stored events", "upgrade", pending.Name)
		}

		if err := p.Maintain(ctx, id, (*Tx).advanceUpgrade); err != nil {
			return fmt.Errorf("%s: %w", pending.Name, err)
		}
	}
}

// advanceUpgrade looks again at what is pending, since another replica may be at it too.
func (tx *Tx) advanceUpgrade() error {
	pending, err := tx.Upgrades.Pending()
	if pending == nil {
		return err
	}

	visit := upgrades[pending.Name]
	if visit == nil {
		return fmt.Errorf("this Skep does not know the upgrade %q", pending.Name)
	}

	ids, err := tx.Upgrades.Advance(*pending, upgradeBatch)
	if err != nil {
		return err
	}
	if len(ids) == 0 && (pending.Name == "repair" || pending.Name == "republish") {
		return republish(tx)
	}

	for _, id := range ids {
		if tx.Event, err = tx.Events.Get(id); err != nil {
			return err
		}
		if tx.Event == nil {
			continue
		}

		if err := visit(tx); err != nil {
			return err
		}
	}

	return nil
}

// indexAgain queues the texts whose words may have changed, which those in ASCII have not.
func indexAgain(tx *Tx) error {
	switch e := tx.Event; {
	case search.IsASCII(e.Content):
		return nil
	case e.Kind == protocol.KindEdit:
		return tx.MessageRules().Reindex(e.Tag("e"))
	case tx.pipeline.row(e.Kind).Searchable:
		return tx.MessageRules().Reindex(e.ID)
	}
	return nil
}

// indexReaction has a reaction found by history.SameReactions. Saving its readers indexes it anew.
func indexReaction(tx *Tx) error {
	if tx.Event.Kind != protocol.KindReaction {
		return nil
	}
	return tx.Events.SetReaders(tx.Event)
}

// confineStored narrows the readers of an event that an earlier Skep stored.
func confineStored(tx *Tx) error {
	if !tx.pipeline.confines(tx.Event.Kind) {
		return nil
	}

	changed, err := tx.confineEntry(tx.Event)
	if err != nil {
		return err
	}
	if !changed {
		return nil
	}
	return tx.confinePointers()
}

// repairStored makes again what follows from an event in a database that has been repaired.
// One that was damaged until now has missed the other upgrades.
func repairStored(tx *Tx) error {
	if err := confineStored(tx); err != nil {
		return err
	}
	if !tx.pipeline.row(tx.Event.Kind).Searchable {
		return nil
	}
	return tx.MessageRules().Reindex(tx.Event.ID)
}

// republish signs the roster and each channel's lists anew, since a repair may have lost one, or
// their form has changed.
func republish(tx *Tx) error {
	channels, err := tx.Channels.All()
	if err != nil {
		return err
	}

	for _, c := range channels {
		if err := tx.ChannelRules().Describe(c); err != nil {
			return err
		}
	}

	return tx.Roster().Publish()
}
