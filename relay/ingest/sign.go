package ingest

import (
	"crypto/rand"
	"slices"
	"time"

	"github.com/skep-relay/skep/relay/act"
	"github.com/skep-relay/skep/relay/history"
	"github.com/skep-relay/skep/relay/protocol"
)

// sign makes an event that is sure to be stored: a replaceable one is dated after
// the one that it replaces, and any other gets a nonce if its twin was already
// signed within this second.
func (tx *Tx) sign(key *protocol.Signer, draft protocol.Draft) (*protocol.Event, error) {
	if protocol.IsReplaceable(draft.Kind) || protocol.IsAddressable(draft.Kind) {
		old, err := tx.Events.Occupant(draft.Kind, key.Public(), draft.Tags.GetD())
		if old != nil && old.Time >= tx.Now.Unix() {
			return key.Sign(draft, time.Unix(old.Time+1, 0)), nil
		}
		return key.Sign(draft, tx.Now), err
	}
	e := key.Sign(draft, tx.Now)
	known, err := tx.Events.Known(e.ID)
	if known {
		draft.Tags = append(slices.Clip(draft.Tags), protocol.Tag{"nonce", rand.Text()})
		e = key.Sign(draft, tx.Now)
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
	return later.Kind == earlier.Kind &&
		(protocol.IsReplaceable(later.Kind) || protocol.IsAddressable(later.Kind) && later.Tags.GetD() == earlier.Tags.GetD())
}

// Publish is Emit for a caller that needs the event at once. No kind's rules apply.
func (tx *Tx) Publish(draft act.Draft) (*protocol.Event, error) {
	key := tx.pipeline.env.RelayKey
	entry := &history.Entry{Record: protocol.Record{Channel: draft.Channel, Audience: draft.Audience}}
	var err error
	if draft.Transient {
		entry.Event = key.Sign(draft.Draft, tx.Now)
	} else if entry.Event, err = tx.sign(key, draft.Draft); err == nil {
		_, err = history.Save(tx.Events, entry)
	}
	tx.Deliver(entry.Record)
	return entry.Event, err
}

// AsHost signs a draft with the host key and takes it through its kind's rules, with
// the operator's authority. It returns the event and the text of its OK.
func (tx *Tx) AsHost(draft protocol.Draft) (*protocol.Event, string, error) {
	if !tx.Operator {
		panic("ingest: only the operator signs with the host key")
	}
	e, reply, err := tx.submitAs(tx.pipeline.env.HostKey, draft)
	if err == nil {
		tx.Audit("event_created", e.ID, "kind %d", e.Kind)
	}
	return e, reply, err
}

// AsRelay is AsHost for the relay's key, which may write in any channel in use.
func (tx *Tx) AsRelay(draft protocol.Draft) (*protocol.Event, string, error) {
	return tx.submitAs(tx.pipeline.env.RelayKey, draft)
}

func (tx *Tx) submitAs(key *protocol.Signer, draft protocol.Draft) (*protocol.Event, string, error) {
	e, err := tx.sign(key, draft)
	if err != nil {
		return nil, "", err
	}
	reply, err := tx.Handle(e)
	return e, reply, err
}

// Handle takes an event that the relay made itself through its kind's rules, as part
// of this write and with the event's author as the actor. It returns the text of
// the OK. Nothing is verified, and no gate applies.
func (tx *Tx) Handle(e *protocol.Event) (string, error) {
	row := tx.pipeline.row(e.Kind)
	if row.Refusal != nil {
		return "", row.Refusal
	}
	if len(e.Content) > protocol.MaxContentBytes {
		return "", errTooLong(e)
	}
	actor, event, reply := tx.Actor, tx.Event, tx.Reply
	defer func() { tx.Actor, tx.Event, tx.Reply = actor, event, reply }()
	tx.Actor, tx.Reply = e.PubKey, ""
	err := tx.handle(row, e)
	return tx.Reply, err
}
