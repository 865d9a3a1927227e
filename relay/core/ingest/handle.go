package ingest

import (
	"github.com/skep-relay/skep/relay/base/act"
	"github.com/skep-relay/skep/relay/base/history"
	"github.com/skep-relay/skep/relay/feature/channel"
	"github.com/skep-relay/skep/relay/protocol"
)

// repeat is the reply to an event that is known, or that loses to the one that it
// would replace. It travels as an error so that a command's changes are undone.
type repeat string

func (r repeat) Error() string { return string(r) }

// handle takes an event through its kind's row.
func (tx *Tx) handle(row *kind, e *protocol.Event) error {
	tx.Event = &history.Entry{Record: protocol.Record{Event: e, Audience: row.Audience}}
	home, err := tx.check(row)

	// A client that lost an OK sends the event again, when its first effect may be
	// the very reason to refuse it, or a command would run twice.
	mayBeRepeat := row.Command != nil
	if err != nil {
		mayBeRepeat = protocol.AsRefusal(err) != nil
	}
	if mayBeRepeat && row.Keep != notStored {
		if err := tx.requireNew(row, e); err != nil {
			return err
		}
	}
	if err != nil {
		return err
	}

	if err := tx.run(row.Command); err != nil {
		return err
	}

	if err := tx.keep(row); err != nil {
		return err
	}
	if tx.Event.Channel == "" || row.Keep == notStored {
		return nil
	}

	if home == nil {
		home, err = channel.Live(tx.Channels, tx.Event.Channel)
		if home == nil {
			return err
		}
	}

	return tx.ChannelRules().Touch(home)
}

// requireNew returns a repeat for an event that is known.
func (tx *Tx) requireNew(row *kind, e *protocol.Event) error {
	known, err := tx.Events.Known(e.ID)
	if err != nil {
		return err
	}
	if known {
		return row.repeat()
	}
	return nil
}

// check makes the checks that change nothing, and returns the event's channel if
// it has one and they needed it.
func (tx *Tx) check(row *kind) (home *channel.Channel, err error) {
	if err := tx.run(row.Place); err != nil {
		return nil, err
	}
	if err := tx.checkGuest(row); err != nil {
		return nil, err
	}
	if tx.Event.Channel != "" && !row.OwnAccess {
		if home, err = tx.access(tx.Event.Channel); err != nil {
			return nil, err
		}
	}

	if err := tx.run(row.Check); err != nil {
		return nil, err
	}

	if err := tx.MessageRules().CheckNotDeleted(); err != nil {
		return nil, err
	}

	if err := tx.checkRecipients(row, home); err != nil {
		return nil, err
	}

	if err := tx.checkBudgets(row); err != nil {
		return nil, err
	}

	if err := tx.checkFiles(); err != nil {
		return nil, err
	}
	if row.Threaded {
		err = tx.MessageRules().PlaceInThread()
	}
	return home, err
}

// keep stores and delivers an event that has passed its rules.
func (tx *Tx) keep(row *kind) error {
	if err := tx.confine(); err != nil {
		return err
	}

	entry := tx.Event
	if row.Keep == notStored {
		if row.Command == nil {
			tx.Deliver(entry.Record)
		}
		return nil
	}

	saved, err := history.Save(tx.Events, entry)
	if err != nil {
		return err
	}
	if !saved {
		return row.repeat()
	}

	if err := tx.spendBudgets(row); err != nil {
		return err
	}

	if row.Keep != storedQuietly {
		tx.Deliver(entry.Record)
	}

	if err := tx.index(row); err != nil {
		return err
	}

	if err := tx.MessageRules().CountReply(tx.Now.Unix()); err != nil {
		return err
	}

	if err := tx.run(row.Stored); err != nil {
		return err
	}
	return tx.noticeWorkflows()
}

// index brings in line with a stored event what points at it, the search, and the files that it shows.
func (tx *Tx) index(row *kind) error {
	if err := tx.confinePointers(); err != nil {
		return err
	}

	if row.Searchable {
		if err := tx.Events.SetText(tx.Event, tx.Event.Content); err != nil {
			return err
		}
	}
	return tx.shareFiles()
}

func (tx *Tx) run(r rule) error {
	if r == nil {
		return nil
	}
	return r(tx)
}

func (k *kind) repeat() error {
	if k.Keep == storedQuietly {
		return repeat(act.AlreadyProcessed)
	}
	return repeat("duplicate:")
}
