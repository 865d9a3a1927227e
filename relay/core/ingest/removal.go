package ingest

import (
	"time"

	"github.com/skep-relay/skep/relay/base/history"
	"github.com/skep-relay/skep/relay/feature/erasure"
	"github.com/skep-relay/skep/relay/feature/message"
	"github.com/skep-relay/skep/relay/protocol"
)

// ErasureRules returns the rules for erasure and retention.
func (tx *Tx) ErasureRules() erasure.Rules {
	return erasure.Rules{
		Act: tx.Act, Store: tx.Erasures, Roster: tx.Roster(), Events: tx.Events, Files: tx.Files, Imports: tx.Imports,
	}
}

// erasureKinds is NIP-62's request to vanish.
func erasureKinds() []kind {
	return []kind{{
		Kinds: []int{protocol.KindVanish}, AnyStanding: true, Keep: notStored, Unconfined: true,
		Check: (*Tx).checkNamesRelay, Command: using((*Tx).ErasureRules, erasure.Rules.Vanish),
	}}
}

func (tx *Tx) checkNamesRelay() error {
	for _, url := range tx.Event.Values("relay") {
		if _, own := tx.ownAddress(url); own || url == "ALL_RELAYS" {
			return nil
		}
	}

	return protocol.Invalid("a request to vanish needs a relay tag with this relay's URL, or ALL_RELAYS")
}

// Remove takes events out of history with their edits and files, and leaves the replies to them
// within reach. With live, the clients that are connected are told of each.
func (tx *Tx) Remove(ids []string, live bool) error {
	for _, id := range ids {
		if err := tx.remove(id); err != nil {
			return err
		}
	}

	if !live {
		tx.dropTransient()
	}
	return nil
}

func (tx *Tx) remove(id string) error {
	if err := tx.Workflows.ForgetCopy(id); err != nil {
		return err
	}

	entry, err := tx.Events.Get(id)
	if entry == nil {
		return err
	}

	if err := tx.MessageRules().Erase(entry); err != nil {
		return err
	}
	if entry.Channel == "" || entry.Audience != protocol.Everyone {
		return nil
	}

	roots, err := erasure.ThreadsUnder(tx.Threads, entry)
	if err != nil {
		return err
	}
	for _, root := range roots {
		if err := tx.keepDeletion(root, entry); err != nil {
			return err
		}
	}

	if len(roots) == 0 && !erasure.IsDeletion(entry.Kind) {
		deletion := message.DeletionDraft(id, entry)
		deletion.Transient = true
		tx.Emit(deletion)
	}
	return nil
}

// keepInReach is for an imported reply, whose root may have been removed while it had none.
func (tx *Tx) keepInReach() error {
	root := tx.Event.Thread.Root
	if root == "" {
		return nil
	}

	stored, err := tx.Events.Raw(root)
	if err != nil {
		return err
	}
	if stored != nil {
		return nil
	}

	removed, err := tx.Events.Known(root)
	if !removed {
		return err
	}

	reached, err := tx.MessageRules().HasDeletion(root, tx.Event.Channel)
	if err != nil {
		return err
	}
	if reached {
		return nil
	}
	return tx.keepDeletion(root, tx.Event)
}

// keepDeletion stores the deletion of a thread's root in the place of an entry that has gone, and
// with its date. Clients reach the thread by it.
func (tx *Tx) keepDeletion(root string, gone *history.Entry) error {
	signed := tx.pipeline.env.RelayKey.Sign(message.DeletionDraft(root, gone).Draft, time.Unix(gone.Time(), 0))
	deletion := &history.Entry{Record: protocol.Record{Event: signed, Channel: gone.Channel, Cited: gone.Cited}}

	tx.Deliver(deletion.Record)
	_, err := history.Save(tx.Events, deletion)
	return err
}
