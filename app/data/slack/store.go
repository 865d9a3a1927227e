package slack

import (
	"github.com/skep-relay/skep/relay/core/ingest"
	"github.com/skep-relay/skep/relay/feature/erasure"
	"github.com/skep-relay/skep/relay/protocol"
)

// store waits until the step before is stored, and has the writer begin on this one.
func (t *transcript) store(entries []entry) {
	t.writer.Go(func() error {
		if entries == nil {
			return nil
		}

		var step Report
		err := t.Pipeline.ImportStep(t.ctx, t.Community.ID, func(tx *ingest.Tx) error {
			for _, e := range entries {
				if err := t.storeEntry(tx, e, &step); err != nil {
					return err
				}
			}
			return nil
		})
		if err != nil {
			return err
		}

		t.stored.addStored(step)
		return t.Pipeline.Index(t.ctx, t.Community.ID)
	})
}

// storeEntry reports only a message that is skipped. An edit or a mark is when its message was deleted here.
func (t *transcript) storeEntry(tx *ingest.Tx, e entry, report *Report) error {
	if e.event != nil {
		outcome, err := t.storeEvent(tx, e.event, report)
		if err != nil {
			return err
		}
		failed := outcome.Skipped != "" && outcome.Skipped != erasure.ErrErased.Text
		if failed && e.event.Kind == protocol.KindMessage {
			report.skip("a message in " + t.conversation.folder + ": " + outcome.Skipped)
			return nil
		}
		if err := tx.Imports.PutMessage(e.record); err != nil {
			return err
		}
	}

	for _, mark := range e.marks {
		if _, err := t.storeEvent(tx, mark, report); err != nil {
			return err
		}
	}
	return nil
}

func (t *transcript) storeEvent(tx *ingest.Tx, e *protocol.Event, report *Report) (ingest.Outcome, error) {
	outcome, err := tx.ImportOwn(e)
	if err != nil {
		return outcome, err
	}
	if outcome != (ingest.Outcome{}) {
		return outcome, nil
	}

	report.countStored(e.Kind)
	if t.authors[e.PubKey] {
		return outcome, nil
	}
	t.authors[e.PubKey] = true
	return outcome, tx.Imports.PutAuthor(t.channel, e.PubKey)
}
