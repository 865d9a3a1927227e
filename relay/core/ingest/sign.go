package ingest

import (
	"crypto/rand"
	"slices"
	"time"

	"github.com/skep-relay/skep/relay/base/act"
	"github.com/skep-relay/skep/relay/base/history"
	"github.com/skep-relay/skep/relay/protocol"
)

// hiddenDMsLead is by how many seconds a list of hidden DMs may be dated back. Buzz promises
// that each is dated after the last, even within a second, and this leaves room for that.
const hiddenDMsLead = 10

// sign makes an event that is sure to be stored, and is never dated into the future.
func (tx *Tx) sign(key *protocol.Signer, draft protocol.Draft) (*protocol.Event, error) {
	if !protocol.HasSlot(draft.Kind) {
		return tx.signUnique(key, draft, tx.Now)
	}

	d := draft.Tags.GetD()
	old, err := tx.Events.Occupant(draft.Kind, key.Public(), d)
	if err != nil {
		return nil, err
	}

	at := tx.timeFor(draft.Kind, old)
	if old == nil || old.Time < at.Unix() {
		return key.Sign(draft, at), nil
	}

	// By its time it need not win the slot, so the slot is cleared for it.
	if err := tx.Events.Vacate(old); err != nil {
		return nil, err
	}

	e, err := tx.signUnique(key, draft, at)
	if err != nil {
		return nil, err
	}

	if e.ID == old.ID || e.PubKey != tx.RelayKey { // nothing has changed, or it is no list
		return e, nil
	}
	return e, tx.renewAfter(draft.Kind, d, old.Time)
}

// timeFor returns the time of an event that replaces old, which may be nil.
func (tx *Tx) timeFor(kind int, old *history.Occupant) time.Time {
	if kind != protocol.KindHiddenDMs {
		return tx.Now
	}

	at := tx.Now.Unix() - hiddenDMsLead
	if old != nil {
		at = max(at, old.Time+1)
	}
	return time.Unix(min(at, tx.Now.Unix()), 0)
}

// signUnique adds a nonce to a draft whose twin was already signed within this second.
func (tx *Tx) signUnique(key *protocol.Signer, draft protocol.Draft, at time.Time) (*protocol.Event, error) {
	e := key.Sign(draft, at)
	known, err := tx.Events.Known(e.ID)
	if known {
		draft.Tags = append(slices.Clip(draft.Tags), protocol.Tag{"nonce", rand.Text()})
		e = key.Sign(draft, at)
	}
	return e, err
}

func (tx *Tx) signDrafts() error {
	for i, draft := range tx.Drafts {
		if slices.ContainsFunc(tx.Drafts[i+1:], func(later act.Draft) bool { return supersedes(later, draft) }) {
			continue
		}
		if _, err := tx.Publish(draft); err != nil {
			return err
		}
	}
	return nil
}

// supersedes reports whether a draft makes an earlier one of the same write
// pointless, as the last of several rosters does.
func supersedes(later, earlier act.Draft) bool {
	if later.Kind != earlier.Kind {
		return false
	}
	if protocol.IsAddressable(later.Kind) {
		return later.Tags.GetD() == earlier.Tags.GetD()
	}
	return protocol.IsReplaceable(later.Kind)
}

// Publish is Emit for a caller that needs the event at once. No kind's rules apply.
func (tx *Tx) Publish(draft act.Draft) (*protocol.Event, error) {
	key := tx.pipeline.env.RelayKey
	entry := &history.Entry{
		Record: protocol.Record{Channel: draft.Channel, Audience: draft.Audience, Cited: draft.Cited},
	}

	var err error
	if draft.Transient {
		entry.Event = key.Sign(draft.Draft, tx.Now)
	} else if entry.Event, err = tx.sign(key, draft.Draft); err == nil {
		_, err = history.Save(tx.Events, entry)
	}

	tx.Deliver(entry.Record)
	return entry.Event, err
}
