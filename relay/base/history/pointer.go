package history

import (
	"slices"
	"strings"

	"github.com/skep-relay/skep/relay/protocol"
)

// Target is what decides who may read an event that another points at.
type Target struct {
	ID       string
	Channel  string
	Cited    []string
	Audience protocol.Audience
}

// Confine narrows an entry's readers to those who may read all that it points at, and reports
// whether that changed the entry. It writes nothing, and never widens.
func Confine(store Store, e *Entry) (changed bool, err error) {
	cited, audience := len(e.Cited), e.Audience
	for _, name := range e.Targets() {
		target, err := findTarget(store, name)
		if err != nil {
			return false, err
		}
		if target == nil {
			continue
		}

		e.Cite(target.Channel)
		e.Cite(target.Cited...)
		if err := confineAudience(store, e, target); err != nil {
			return false, err
		}
	}
	return len(e.Cited) != cited || e.Audience != audience, nil
}

// findTarget returns what an id or an address names, or nil.
func findTarget(store Store, name string) (*Target, error) {
	if id := strings.ToLower(name); protocol.IsID(id) {
		return store.Target(id)
	}

	kind, author, d, ok := protocol.ParseAddress(name)
	if !ok {
		return nil, nil
	}
	occupant, err := store.Occupant(kind, author, d)
	if occupant == nil {
		return nil, err
	}
	return store.Target(occupant.ID)
}

// confineAudience keeps what points at an event for a few to its own author, and to its
// addressees if all of them are among those few.
func confineAudience(store Store, e *Entry, target *Target) error {
	if target.Audience == protocol.Everyone || e.Audience == protocol.Author {
		return nil
	}
	whole, err := store.Get(target.ID)
	if err != nil {
		return err
	}

	stranger := func(key string) bool { return key != whole.PubKey && !whole.Addresses(key) }
	if whole == nil || slices.ContainsFunc(e.Values("p"), stranger) {
		e.Audience = protocol.Author
	} else {
		e.Audience = protocol.Author | protocol.Addressees
	}
	return nil
}

// ConfinePointers confines the stored events that point at an entry, and those that point at
// them. They may have come first, or been about an earlier version that more could read.
// confine does it for one, saves that, and reports whether it changed.
func ConfinePointers(store Store, e *Entry, applies func(kind int) bool, confine func(*Entry) (bool, error)) error {
	if e.Channel == "" && e.Cited == nil && e.Audience == protocol.Everyone {
		return nil
	}

	seen := map[string]bool{}
	for queue := [][]string{e.Names()}; len(queue) > 0; queue = queue[1:] {
		ids, err := store.Pointers(queue[0])
		if err != nil {
			return err
		}
		for _, id := range ids {
			pointer, err := store.Get(id)
			if err != nil {
				return err
			}
			if pointer == nil || !applies(pointer.Kind) {
				continue
			}

			changed, err := confine(pointer)
			if err != nil {
				return err
			}
			// One that is unchanged may have moved along with the entry, as a repository's issues do.
			if changed || !seen[id] {
				queue = append(queue, pointer.Names())
			}
			seen[id] = true
		}
	}
	return nil
}
