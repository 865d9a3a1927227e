// Package reminder is kind 30300: a note to oneself that the relay sends again, once,
// when its not_before time comes. What is pending is a row, so it outlasts a restart.
package reminder

import (
	"strconv"

	"github.com/skep-relay/skep/relay/base/act"
	"github.com/skep-relay/skep/relay/base/history"
	"github.com/skep-relay/skep/relay/protocol"
)

// Store keeps a community's pending reminders, one for each author and d value.
type Store interface {
	// Put schedules an event in place of its earlier version.
	Put(author, d, event string, due int64) error
	// Due returns the ids of up to most events that are due, the earliest first.
	Due(now int64, most int) ([]string, error)
	// Drop takes an event off the schedule.
	Drop(event string) error
}

// Rules check, schedule and send reminders.
type Rules struct {
	*act.Act
	Store  Store
	Events history.Store
}

// batchSize bounds how long one SendDue holds the writer.
const batchSize = 200

// notBefore reads the due time, which is at most JavaScript's largest integer.
func notBefore(e *protocol.Event) (due int64, wellFormed bool) {
	text := e.Tag("not_before")
	n, _ := strconv.ParseUint(text, 10, 53)            // What is no number does not print as itself.
	return int64(n), text == strconv.FormatUint(n, 10) //nolint:gosec // 53 bits fit
}

// Check refuses a reminder that has no one name, or that could never go out.
func (r Rules) Check() error {
	due, wellFormed := notBefore(r.Event.Event)
	names, times, expiry := r.Event.Values("d"), r.Event.Values("not_before"), r.Event.Expiry()
	switch {
	case len(times) > 1 || len(times) == 1 && !wellFormed:
		return protocol.Invalid("malformed not_before")
	case len(names) == 0:
		return protocol.Invalid("missing d tag")
	case len(names) > 1:
		return protocol.Invalid("duplicate d tag")
	case names[0] == "":
		return protocol.Invalid("empty d tag")
	case due > r.Now.Unix()+protocol.MaxReminderAheadSec:
		return protocol.Invalid("not_before too far in future")
	case expiry != 0 && expiry <= due:
		return protocol.Invalid("expiration before not_before")
	}
	return nil
}

// Schedule notes when a stored reminder is due, if it has a time.
func (r Rules) Schedule() error {
	due, timed := notBefore(r.Event.Event)
	if !timed {
		return nil
	}
	d, _ := r.Event.Slot()
	return r.Store.Put(r.Event.PubKey, d, r.Event.ID, due)
}

// SendDue delivers the reminders whose time has come, except those that have been
// deleted or replaced since.
func (r Rules) SendDue() error {
	ids, err := r.Store.Due(r.Now.Unix(), batchSize)
	if err != nil {
		return err
	}

	for _, id := range ids {
		entry, err := r.Events.Get(id)
		if err != nil {
			return err
		}
		if entry != nil {
			r.Deliver(entry.Record)
		}
		if err := r.Store.Drop(id); err != nil {
			return err
		}
	}
	return nil
}
