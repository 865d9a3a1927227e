package ingest

import (
	"slices"
	"strconv"

	"github.com/skep-relay/skep/relay/base/history"
	"github.com/skep-relay/skep/relay/feature/channel"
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
	return history.ConfinePointers(tx.Events, tx.Event, tx.pipeline.confines)
}

// confineStored narrows the readers of an event that an earlier Skep stored.
func confineStored(tx *Tx) error {
	if !tx.pipeline.confines(tx.Event.Kind) {
		return nil
	}

	changed, err := history.ConfineStored(tx.Events, tx.Event)
	if err != nil {
		return err
	}
	if !changed {
		return nil
	}
	return tx.confinePointers()
}

// noticeWorkflows offers the event to its channel's workflows, unless some in that channel may
// not read it: a workflow could repeat it to them.
func (tx *Tx) noticeWorkflows() error {
	if tx.Event.Audience != protocol.Everyone {
		return nil
	}

	for _, id := range tx.Event.Cited {
		if c, err := channel.Live(tx.Channels, id); c == nil || c.Private {
			return err
		}
	}

	return tx.WorkflowRules().Notice()
}

// confineImported is confine for an imported event. What that points at may not have come
// along, so its source may name the channels that it cited there.
func (tx *Tx) confineImported(cited, closed []string) error {
	for _, id := range cited {
		c, err := channel.Live(tx.Channels, id)
		if err != nil {
			return err
		}
		if c == nil || slices.Contains(closed, id) {
			return protocol.Invalid("it points into the channel %.40s, which was not imported", id)
		}
	}

	tx.Event.Cite(cited...)

	if err := tx.confine(); err != nil {
		return err
	}
	if tx.Event.Channel == "" && tx.Event.Cited == nil && tx.pointsAtMessage() {
		return protocol.Invalid("the message that it answers is not here, and may be private")
	}
	return nil
}

// pointsAtMessage reports whether the event says, as comments and reposts do, that it is about
// a kind that only channels hold.
func (tx *Tx) pointsAtMessage() bool {
	if !tx.pipeline.confines(tx.Event.Kind) || tx.Event.Targets() == nil {
		return false
	}
	return slices.ContainsFunc(append(tx.Event.Values("K"), tx.Event.Values("k")...), func(value string) bool {
		number, err := strconv.Atoi(value)
		if err != nil {
			return false
		}
		return tx.pipeline.row(number).Threaded
	})
}
