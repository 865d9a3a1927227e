package protocol

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// PointerTags are the tags by which an event answers, reposts, quotes, labels or reacts to
// another. Their value is its id or its address.
var PointerTags = []string{"e", "E", "a", "A", "q"}

// Targets returns the ids and addresses that the event points at, each once.
func (e *Event) Targets() []string {
	var targets []string
	for _, tag := range e.Tags {
		if len(tag) > 1 && slices.Contains(PointerTags, tag[0]) {
			targets = append(targets, tag[1])
		}
	}
	slices.Sort(targets)
	return slices.Compact(targets)
}

// Names returns what others may point at the event by: its id, and its address if it has one.
func (e *Event) Names() []string {
	d, replaceable := e.Slot()
	if !replaceable {
		return []string{e.ID}
	}
	return []string{e.ID, Address(e.Kind, e.PubKey, d)}
}

// Address returns how an a tag names a slot.
func Address(kind int, author, d string) string { return fmt.Sprintf("%d:%s:%s", kind, author, d) }

// ParseAddress takes an address apart. It reports false for any other text.
func ParseAddress(address string) (kind int, author, d string, ok bool) {
	number, rest, _ := strings.Cut(address, ":")
	author, d, _ = strings.Cut(rest, ":")
	author = strings.ToLower(author)
	kind, err := strconv.Atoi(number)
	if err != nil {
		return 0, "", "", false
	}
	return kind, author, d, IsID(author)
}
