package sqlstore

import (
	"cmp"
	"slices"

	"github.com/skep-relay/skep/relay/base/history"
	"github.com/skep-relay/skep/relay/protocol"
)

func (s events) Target(id string) (*history.Target, error) {
	return first(s.handle, func(t *history.Target) []any {
		return []any{hexed{&t.ID}, &t.Channel, spaced(&t.Cited), &t.Audience}
	}, `SELECT id, channel, cited, audience`+eventByID, unhex(id))
}

// pointerTags returns the tags by which an event may point at any of some ids and addresses.
func pointerTags(names []string) (tags []any) {
	for _, letter := range protocol.PointerTags {
		tags = append(tags, tagArguments(letter, names)...)
	}
	return tags
}

func (s events) Pointers(names []string) ([]string, error) {
	tags := slices.DeleteFunc(pointerTags(names), func(tag any) bool { return s.isAbsent(tag.([]byte)) })
	if len(tags) == 0 {
		return nil, s.failure
	}

	var w where
	w.in(`tag IN (%s)`, tags)

	ids, err := all(s.handle, hexColumn,
		`SELECT id FROM event_tags WHERE community = :community`+w.text, w.args...)
	slices.Sort(ids)
	return slices.Compact(ids), err
}

func (s events) SetReaders(e *history.Entry) error {
	err := s.exec(`UPDATE events SET cited = ?, audience = ? WHERE community = :community AND seq = ?`,
		spaced(&e.Cited), int64(e.Audience), e.Seq)
	return cmp.Or(err, s.untag(e), s.tag(e)) // the index of tags notes what could hide the event
}
