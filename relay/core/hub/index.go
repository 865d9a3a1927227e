package hub

import (
	"iter"
	"maps"
	"slices"
	"strconv"

	"github.com/skep-relay/skep/relay/feature/git"
	"github.com/skep-relay/skep/relay/protocol"
)

// subscription is a REQ that has gone live.
type subscription struct {
	session *Session
	id      string
	head    []byte
	filters []protocol.Filter
	channel string // the one channel that all its filters name, or ""
	weight  int
	round   uint64 // the last delivery that looked at it, which may find it under several terms
}

// termWeight is about what one entry of the index costs, in bytes.
const termWeight = 256

func newSubscription(session *Session, id string, filters []protocol.Filter, size int) *subscription {
	sub := &subscription{
		session: session, id: id, head: protocol.EventHead(id), filters: filters,
		channel: protocol.SoleChannel(filters), weight: size,
	}

	for range sub.terms() {
		sub.weight += termWeight
	}
	return sub
}

// confined reports whether live delivery takes a record only to filters that name its
// channel. Buzz's clients count on that, but take a repository's events for global.
// NIP-29's clients watch for all groups and their members with one filter.
func confined(r protocol.Record) bool {
	return r.Channel != "" && !git.LooksGlobal(r.Event) && !slices.Contains(aboutGroups, r.Kind)
}

var aboutGroups = []int{
	protocol.KindChannelMetadata, protocol.KindChannelAdmins, protocol.KindChannelMembers,
	protocol.KindPutUser, protocol.KindRemoveUser,
}

// matches applies the filters as live delivery does.
func (s *subscription) matches(r protocol.Record) bool {
	for i := range s.filters {
		if f := &s.filters[i]; (!confined(r) || f.Tags["h"] != nil) && f.Matches(r) {
			return true
		}
	}
	return false
}

// term is one value of one field: "id", "author", "kind", or a tag's letter. The
// zero term is in every event.
type term struct{ field, value string }

// terms yields, for each filter, the values of its most selective field. An event
// that matches the filter has one of them.
func (s *subscription) terms() iter.Seq[term] {
	return func(yield func(term) bool) {
		for _, f := range s.filters {
			field, values := narrowest(f)
			for _, value := range values {
				if !yield(term{field, value}) {
					return
				}
			}
		}
	}
}

func narrowest(f protocol.Filter) (field string, values []string) {
	switch {
	case f.Tags["h"] != nil:
		return "h", f.Tags["h"]
	case f.IDs != nil:
		return "id", f.IDs
	case len(f.Tags) > 0:
		letter := slices.Min(slices.Collect(maps.Keys(f.Tags)))
		return letter, f.Tags[letter]
	case f.Authors != nil:
		return "author", f.Authors
	case f.Kinds != nil:
		for _, kind := range f.Kinds {
			values = append(values, strconv.Itoa(kind))
		}
		return "kind", values
	}
	return "", []string{""}
}

// index finds the subscriptions that an event might match, without a look at the rest.
type index map[term]map[*subscription]struct{}

func (x index) add(sub *subscription) {
	for t := range sub.terms() {
		if x[t] == nil {
			x[t] = map[*subscription]struct{}{}
		}
		x[t][sub] = struct{}{}
	}
}

func (x index) remove(sub *subscription) {
	for t := range sub.terms() {
		delete(x[t], sub)
		if len(x[t]) == 0 {
			delete(x, t)
		}
	}
}

// match returns the subscriptions that a record matches, each once. Round must be
// new at each call.
func (x index) match(r protocol.Record, round uint64) []*subscription {
	var found []*subscription
	try := func(field, value string) {
		for sub := range x[term{field, value}] {
			if sub.round != round && sub.matches(r) {
				found = append(found, sub)
			}
			sub.round = round
		}
	}
	if confined(r) {
		try("h", r.Channel)
		return found
	}

	try("", "")
	try("id", r.ID)
	try("author", r.PubKey)
	try("kind", strconv.Itoa(r.Kind))
	for letter, value := range r.Indexed() {
		try(letter, value)
	}
	return found
}
