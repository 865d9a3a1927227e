package ingest

import (
	"github.com/skep-relay/skep/relay/protocol"
)

// AsHost signs a draft with the host key and takes it through its kind's rules, with
// the operator's authority. It returns the event and the text of its OK.
func (tx *Tx) AsHost(draft protocol.Draft) (*protocol.Event, string, error) {
	if !tx.Operator {
		panic("ingest: only the operator signs with the host key")
	}
	return tx.submitAs(tx.pipeline.env.HostKey, draft)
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
