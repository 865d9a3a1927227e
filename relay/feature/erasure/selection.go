package erasure

import (
	"github.com/skep-relay/skep/relay/base/history"
	"github.com/skep-relay/skep/relay/feature/message"
	"github.com/skep-relay/skep/relay/protocol"
)

// MessageKinds are those that people count as messages.
var MessageKinds = []int{
	protocol.KindMessage, protocol.KindMessageV2, protocol.KindForumPost, protocol.KindForumComment,
	protocol.KindThread, protocol.KindComment, protocol.KindDiff, protocol.KindGiftWrap,
}

// Selection is some events that are to go.
type Selection struct {
	Filter protocol.Filter
	// Spares, if set, reports whether an event that the filter matches stays all the same.
	Spares func(threads message.Store, e *history.Entry) (bool, error)
}

// Selections returns the events that an erasure takes. Relay has all of RelayKeys.
func (e Erasure) Selections(relay []string) []Selection {
	if e.OfEvent {
		return []Selection{{Filter: protocol.Filter{IDs: []string{e.Subject}}}}
	}

	key := []string{e.Subject}
	tagged := map[string][]string{"p": key}
	ofAnother := func(_ message.Store, entry *history.Entry) (bool, error) {
		return message.Author(entry.Event, entry.PubKey) != e.Subject, nil
	}

	return []Selection{
		{Filter: protocol.Filter{Authors: key, Until: &e.Until}, Spares: announcesRepository},
		// Only the key could open these.
		{Filter: protocol.Filter{Kinds: []int{protocol.KindGiftWrap}, Tags: tagged, Until: &e.Until}},
		// What the relay has signed in the key's name.
		{
			Filter: protocol.Filter{Authors: relay, Kinds: []int{protocol.KindMessage}, Tags: tagged, Until: &e.Until},
			Spares: ofAnother,
		},
		{
			Filter: protocol.Filter{Authors: relay, Kinds: []int{protocol.KindReaction}, Until: &e.Until},
			Spares: ofAnother,
		},
	}
}

// RelayKeys returns the relay's key and its former ones, under which its older posts remain.
func RelayKeys(store Store, present string) ([]string, error) {
	former, err := store.FormerRelayKeys()
	return append(former, present), err
}

// announcesRepository spares the event that has the rules of a repository, which holds others' work too.
func announcesRepository(_ message.Store, e *history.Entry) (bool, error) {
	return e.Kind == protocol.KindRepository, nil
}

// ThreadsUnder returns the roots of the threads that readers reach by an event: its own, or
// those of the messages that it deleted.
func ThreadsUnder(threads message.Store, e *history.Entry) (roots []string, _ error) {
	ids := []string{e.ID}
	if IsDeletion(e.Kind) {
		ids = e.Values("e")
	}

	for _, id := range ids {
		summary, err := threads.Get(id)
		if err != nil {
			return nil, err
		}
		if summary.Descendants > 0 {
			roots = append(roots, id)
		}
	}

	return roots, nil
}

// IsDeletion reports whether events of a kind delete others.
func IsDeletion(kind int) bool {
	return kind == protocol.KindDeletion || kind == protocol.KindDeleteEvent
}
