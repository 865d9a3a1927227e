// Package history is a community's stored events: how they are asked for, and
// the rule by which one replaces another.
package history

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/skep-relay/skep/relay/base/search"
	"github.com/skep-relay/skep/relay/protocol"
)

// Entry is a stored event.
type Entry struct {
	protocol.Record
	Thread Thread
	Seq    int64 // its number, once it is stored; what is accepted later has a higher one
}

// Thread is a reply's place. It is zero for an event that is not a reply.
type Thread struct {
	Root      string
	Depth     int  // 1 for a direct answer to the root
	Broadcast bool // also shown in the channel's timeline
}

// Position is an event's place in the order of history.
type Position struct {
	Time int64  `json:"created_at"`
	ID   string `json:"id"`
}

// Newest orders positions as NIP-01 does: the newest first, then the lowest id.
func Newest(a, b Position) int {
	return cmp.Or(cmp.Compare(b.Time, a.Time), strings.Compare(a.ID, b.ID))
}

// Oldest orders positions as threads are read: the oldest first, then the lowest id.
func Oldest(a, b Position) int {
	return cmp.Or(cmp.Compare(a.Time, b.Time), strings.Compare(a.ID, b.ID))
}

// Query asks for stored events. Every condition applies before Max.
type Query struct {
	Filter protocol.Filter // its Limit and Search are not read
	Text   *search.Query   // if set, the order is that of storing, the latest first

	// Reader is the key whose view is wanted: only channels that it has access
	// to, only audiences that include it, and nothing that has expired by Now.
	// The empty string is the relay, which sees everything.
	Reader string
	Now    int64

	Timeline bool   // only what a channel shows outside threads
	Root     string // only replies in this thread,
	MaxDepth int    // down to this depth

	Ascending bool // the oldest first, not the newest
	// AcceptedOrder keeps the events of one second in the order in which the relay accepted
	// them. Without it they go by id, as NIP-01 says and Buzz's desktop app checks.
	AcceptedOrder bool

	After *Position // only what comes after this in that order
	// AfterSeq is the Seq at After, for AcceptedOrder. If it is 0 the store looks it up, and
	// if that event has been replaced since, gives all of its second.
	AfterSeq int64

	Skip, Max int

	// WithDamaged also gives the hits of damaged events, for which Get and Raw return nil.
	WithDamaged bool
}

// Compare orders two hits as the query asks.
func (q Query) Compare(a, b Hit) int {
	switch {
	case q.AcceptedOrder && q.Ascending:
		return cmp.Or(cmp.Compare(a.Time, b.Time), cmp.Compare(a.Seq, b.Seq))
	case q.AcceptedOrder:
		return cmp.Or(cmp.Compare(b.Time, a.Time), cmp.Compare(b.Seq, a.Seq))
	case q.Ascending:
		return Oldest(a.Position, b.Position)
	default:
		return Newest(a.Position, b.Position)
	}
}

// Hit is one answer to a Query.
type Hit struct {
	Position
	Seq int64
	// Raw is shared with other readers, and must not be changed. It is nil for a large
	// event, so that an answer stays small; see Store.Raw.
	Raw []byte
}

// Occupant is the event in a replaceable event's slot.
type Occupant struct {
	Position
	Deleted bool
}

// Store keeps a community's events. Deleted and damaged events are known, but never returned.
type Store interface {
	// Expect looks up at once what storing each of some events would ask for in turn. It changes no
	// answer, as long as it comes before the transaction's first write.
	Expect(coming []*protocol.Event) error
	// Insert adds an entry and sets its Seq. It reports false if the id is known.
	Insert(entry *Entry) (bool, error)
	// Known reports whether an id was ever stored, and has not been replaced.
	Known(id string) (bool, error)
	// Get returns an entry, or nil.
	Get(id string) (*Entry, error)
	// Delete erases an entry's content, and keeps its id known. Like Purge, it needs the
	// entry as it is stored now, to find all that is indexed for it.
	Delete(entry *Entry) error
	// Purge removes an entry, id and all. It is for one that nobody could send again.
	Purge(entry *Entry) error

	// Occupant returns what is in a slot, or nil.
	Occupant(kind int, author, d string) (*Occupant, error)
	// Vacate takes an occupant out of its slot, and out of history.
	Vacate(occupant *Occupant) error

	// Target returns who may read an event, even a deleted one, or nil.
	Target(id string) (*Target, error)
	// Pointers returns the ids of the events that point at any of some ids and addresses.
	Pointers(names []string) ([]string, error)
	// SetReaders saves a change to a stored entry's Cited and Audience.
	SetReaders(entry *Entry) error

	// Find answers a query.
	Find(q Query) ([]Hit, error)
	// Count returns how many events Find would return with no Skip or Max.
	Count(q Query) (int, error)
	// Raw returns the JSON of a hit, or nil if it has been deleted since.
	Raw(id string) ([]byte, error)

	// SetText makes search find an entry by this text, and by no earlier one, once
	// Index has got to it.
	SetText(entry *Entry, text string) error
	// Unindexed returns the highest Seq whose text waits for Index, or 0.
	Unindexed() (int64, error)
	// Index indexes some of the texts that wait, up to a Seq, and reports whether
	// that was all of them.
	Index(upTo int64) (done bool, err error)
}

// Save stores an entry, in place of the one that it replaces. It reports false,
// and changes nothing, if the id is known or the entry loses to what is there.
func Save(store Store, entry *Entry) (bool, error) {
	d, replaceable := entry.Slot()
	if !replaceable {
		return store.Insert(entry)
	}

	known, err := store.Known(entry.ID)
	if err != nil {
		return false, err
	}
	if known {
		return false, nil
	}

	old, err := store.Occupant(entry.Kind, entry.PubKey, d)
	if err != nil {
		return false, err
	}
	if old != nil {
		if !wins(Position{entry.Time(), entry.ID}, old) {
			return false, nil
		}
		if err := store.Vacate(old); err != nil {
			return false, err
		}
	}
	return store.Insert(entry)
}

// wins lets a deleted version yield to any from the same second, so that deleting
// and saving again never depends on how two ids happen to compare.
func wins(candidate Position, old *Occupant) bool {
	return Newest(candidate, old.Position) < 0 || old.Deleted && candidate.Time == old.Time
}

// Current returns the live event in a slot, or nil.
func Current(store Store, kind int, author, d string) (*Entry, error) {
	occupant, err := store.Occupant(kind, author, d)
	if err != nil {
		return nil, err
	}
	if occupant == nil {
		return nil, nil
	}
	return store.Get(occupant.ID)
}

// Entries returns up to most of the events that match a filter, whoever may read them:
// the newest first, and of one second the last accepted.
func Entries(store Store, filter protocol.Filter, most int) ([]*Entry, error) {
	hits, err := store.Find(Query{Filter: filter, AcceptedOrder: true, Max: most})
	if err != nil {
		return nil, err
	}
	entries := make([]*Entry, len(hits))
	for i, hit := range hits {
		if entries[i], err = store.Get(hit.ID); err != nil {
			return nil, err
		}
	}
	return slices.DeleteFunc(entries, func(e *Entry) bool { return e == nil }), nil // a large one that is damaged
}

// Visible returns an event if a key may read it, by the rule of every query, or nil.
func Visible(store Store, id, reader string, now int64) (*Entry, error) {
	hits, err := store.Find(Query{Filter: protocol.Filter{IDs: []string{id}}, Reader: reader, Now: now, Max: 1})
	if len(hits) == 0 {
		return nil, err
	}
	return store.Get(id)
}

// DeleteAll deletes the events that match a filter.
func DeleteAll(store Store, filter protocol.Filter) error {
	entries, err := Entries(store, filter, math.MaxInt32)
	if err != nil {
		return err
	}

	for _, entry := range entries {
		if err := store.Delete(entry); err != nil {
			return err
		}
	}
	return nil
}
