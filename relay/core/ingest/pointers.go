package ingest

import (
	"github.com/skep-relay/skep/relay/base/history"
	"github.com/skep-relay/skep/relay/protocol"
)

// confines reports whether events of a kind are only for those who may read what they point at.
// All are, but those that the relay alone signs, or whose row says who reads them.
func (p *Pipeline) confines(number int) bool {
	row := p.row(number)
	if row == unknownKind { // an extra kind that is no longer accepted may still be stored
		return true
	}
	return row.Refusal == nil && row.Audience == protocol.Everyone && !row.Unconfined
}

// confine narrows the readers of the event, before it is stored or delivered.
func (tx *Tx) confine() error {
	if !tx.pipeline.confines(tx.Event.Kind) {
		return nil
	}
	_, err := history.Confine(tx.Events, tx.Event)
	return err
}

// confinePointers narrows the readers of what points at the event, once that is stored.
func (tx *Tx) confinePointers() error {
	return history.ConfinePointers(tx.Events, tx.Event, tx.pipeline.confines, tx.confineEntry)
}

// confineEntry narrows the readers of a stored event, and of the files that it shows.
func (tx *Tx) confineEntry(e *history.Entry) (changed bool, err error) {
	before := e.Record
	if changed, err = history.Confine(tx.Events, e); !changed {
		return false, err
	}
	if err := tx.Events.SetReaders(e); err != nil {
		return false, err
	}
	return true, tx.fileLinks().Narrowed(before, e.Record)
}
