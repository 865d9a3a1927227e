package history

import (
	"cmp"
	"iter"

	"github.com/skep-relay/skep/relay/protocol"
)

// reactionIndex is the name under which reactions are indexed. It is no letter, so no client can
// put it in an event or a filter.
const reactionIndex = "+"

// reactionKey is the same for the reactions that have one author, target and emoji.
func reactionKey(e *protocol.Event) string {
	var target string
	if tag := e.Tags.FindLast("e"); tag != nil {
		target = tag[1]
	}
	return e.PubKey + " " + target + " " + cmp.Or(e.Content, "+")
}

// Indexed yields what a store finds an entry by: its Record's tags, and what SameReactions asks for.
func (e *Entry) Indexed() iter.Seq2[string, string] {
	return func(yield func(name, value string) bool) {
		if e.Kind == protocol.KindReaction && !yield(reactionIndex, reactionKey(e.Event)) {
			return
		}
		e.Record.Indexed()(yield)
	}
}

// SameReactions returns the stored reactions that have the author, target and emoji of one.
func SameReactions(store Store, reaction *protocol.Event) ([]*Entry, error) {
	same := protocol.Tagged(reactionIndex, reactionKey(reaction), protocol.KindReaction)
	return Entries(store, same, protocol.MaxLimit)
}
