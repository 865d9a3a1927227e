package erasure

import (
	"slices"

	"github.com/skep-relay/skep/relay/feature/message"
	"github.com/skep-relay/skep/relay/protocol"
)

// Set is some erasures, by their subjects.
type Set map[string]Erasure

// BySubject returns all of a community's erasures.
func BySubject(store Store) (Set, error) {
	all, err := store.All()

	set := Set{}
	for _, e := range all {
		set[e.Subject] = e
	}
	return set, err
}

// Takes reports whether one of the erasures removes an event. It is for where they are not carried
// out, as in a snapshot.
func (s Set) Takes(e *protocol.Event, relayKeys ...string) bool {
	if s[e.ID].OfEvent || e.Kind == protocol.KindEdit && s[e.Tag("e")].OfEvent {
		return true
	}

	key := e.PubKey
	if slices.Contains(relayKeys, key) {
		key = message.Author(e, key)
	}
	if e.Kind == protocol.KindGiftWrap {
		key = e.Tag("p")
	}

	erased, found := s[key]
	return found && e.Time() <= erased.Until && e.Kind != protocol.KindRepository
}
