package slack

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/skep-relay/skep/relay/core/store"
	"github.com/skep-relay/skep/relay/feature/imported"
	"github.com/skep-relay/skep/relay/protocol"
)

// A step ends at whichever of these it reaches first.
const (
	stepMessages = 500
	stepBytes    = 2 << 20
)

// transcript takes one conversation's messages through an import.
type transcript struct {
	*importing
	conversation *conversation
	channel      string

	step []message // read, and not yet signed
	size int
	// underWay has the messages of the step before, which the database may not have yet.
	underWay map[int64]imported.Message
	authors  map[string]bool // only the writer touches it
}

// entry is what one message adds.
type entry struct {
	record imported.Message
	event  *protocol.Event // the message, or its edit; nil if this version is here
	marks  []*protocol.Event
}

func (t *transcript) importDays() error {
	for _, day := range t.conversation.days {
		for item, fault := range items(day) {
			if fault != nil {
				t.report.skip("the rest of a file: " + protocol.AsRefusal(fault).Text)
				break
			}
			if isNotice(item) {
				t.noteBot(item)
				continue
			}

			m := parseMessage(item)
			if m.sentAt == 0 {
				t.report.skip(fmt.Sprintf("an entry of %s: it has no time", day.Name))
				continue
			}
			if err := t.add(m); err != nil {
				return err
			}
		}

		if err := t.advance(sizeOf(day)); err != nil {
			return err
		}
	}
	return t.flush()
}

func (t *transcript) add(m message) error {
	t.step = append(t.step, m)
	t.size += len(m.Raw)
	if len(t.step) < stepMessages && t.size < stepBytes {
		return nil
	}
	return t.flush()
}

// flush signs a step, and hands it to the writer.
func (t *transcript) flush() error {
	step := t.step
	t.step, t.size = nil, 0
	slices.SortStableFunc(step, func(a, b message) int { return cmp.Compare(a.sentAt, b.sentAt) })

	records, err := t.lookUp(step)
	if err != nil {
		return err
	}

	var entries []entry
	for _, m := range step {
		e, err := t.entryFor(m, records)
		if err != nil {
			return err
		}
		if e.event != nil || e.marks != nil {
			entries = append(entries, e)
		}
	}

	t.underWay = records
	t.store(entries)
	return nil
}

// lookUp returns the records of those of a step's messages, and of their threads' roots, that are here.
func (t *transcript) lookUp(step []message) (map[int64]imported.Message, error) {
	records := map[int64]imported.Message{}
	err := t.read(func(tx store.Tx) (err error) {
		for _, m := range step {
			for _, at := range []int64{m.sentAt, m.rootAt} {
				if _, asked := records[at]; asked || at == 0 {
					continue
				}

				if records[at] = t.underWay[at]; records[at].SentAt != 0 {
					continue
				}
				if records[at], err = tx.Imports.Message(t.channel, at); err != nil {
					return err
				}
			}
		}
		return nil
	})
	return records, err
}

// entryFor counts a message and, unless this is a preview, signs what it adds and updates its record.
func (t *transcript) entryFor(m message, records map[int64]imported.Message) (entry, error) {
	author, err := t.authorOf(m.Result)
	if err != nil {
		return entry{}, err
	}

	e := entry{record: records[m.sentAt]}
	known := e.record.SentAt != 0
	if known {
		t.report.Known++
	}

	switch {
	case author.erased:
		return entry{}, nil
	case t.Preview && !known:
		if text, _ := t.text(m); text != "" {
			t.report.Messages++
			t.countIfExpired(m)
		}
		return entry{}, nil
	case t.Preview:
		return entry{}, nil
	case !known:
		// A reply whose root the export lacks goes into the channel, where it can be seen.
		if e.event = t.signMessage(m, author, records[m.rootAt].Event); e.event == nil {
			return entry{}, nil
		}
		t.countIfExpired(m)
		e.record = imported.Message{Channel: t.channel, SentAt: m.sentAt, EditedAt: m.editedAt, Event: e.event.ID}
	case m.editedAt > e.record.EditedAt:
		e.event, e.record.EditedAt = t.signEdit(m, author, e.record.Event), m.editedAt
	}

	records[m.sentAt] = e.record
	e.marks, err = t.signMarks(m, author, e.record.Event)
	return e, err
}

func (t *transcript) countIfExpired(m message) {
	if t.retention.Expired(t.channel, time.UnixMicro(m.sentAt).Unix(), t.now) {
		t.report.Expired++
	}
}
