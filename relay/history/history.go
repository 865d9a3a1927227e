// Package history is a community's stored events: how they are asked for, and
// the rule by which one replaces another.
package history

import (
	"cmp"
	"strings"

	"github.com/skep-relay/skep/relay/protocol"
	"github.com/skep-relay/skep/relay/search"
)

// Entry is a stored event.
type Entry struct {
	protocol.Record
	Thread Thread
	Seq    int64 // its number in the store, once it is there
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

	Ascending bool      // order by Oldest, not by Newest
	After     *Position // only what comes after this in that order
	Skip, Max int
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

// Store keeps a community's events. Deleted events are known, but never returned.
type Store interface {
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
	if known, err := store.Known(entry.ID); known || err != nil {
		return false, err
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
	if occupant == nil || err != nil {
		return nil, err
	}
	return store.Get(occupant.ID)
}

// Entries returns up to most of the events that match a filter, newest first,
// whoever may read them.
func Entries(store Store, filter protocol.Filter, most int) ([]*Entry, error) {
	hits, err := store.Find(Query{Filter: filter, Max: most})
	if err != nil {
		return nil, err
	}
	entries := make([]*Entry, len(hits))
	for i, hit := range hits {
		if entries[i], err = store.Get(hit.ID); err != nil {
			return nil, err
		}
	}
	return entries, nil
}
