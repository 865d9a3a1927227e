package sqlstore

import (
	"slices"
	"strings"

	"github.com/skep-relay/skep/relay/base/community"
	"github.com/skep-relay/skep/relay/protocol"
)

// probeRows is how many values one statement looks for.
const probeRows = 256

// absences are ids and tags that a transaction found missing at its start, and has not added since.
// No rollback to a savepoint can make that untrue. Of anything else they say nothing.
type absences map[absence]bool

// absence is an id or a tagKey, which differ in length.
type absence struct {
	community community.ID
	value     string
}

func (s events) isAbsent(value []byte) bool { return s.absent[absence{s.community, string(value)}] }

func (s events) notePresent(value []byte) { delete(s.absent, absence{s.community, string(value)}) }

func (s events) Expect(coming []*protocol.Event) error {
	var ids, tags []any
	for _, e := range coming {
		if s.dialect.Remote { // or inserting finds out as cheaply
			ids = append(ids, unhex(e.ID))
		}
		if e.Tag("h") != "" { // few others are hidden from anyone, so few are asked for their Pointers
			tags = append(tags, pointerTags(e.Names())...)
		}
	}

	if err := s.findAbsent("events", "id", ids); err != nil {
		return err
	}
	return s.findAbsent("event_tags", "tag", tags)
}

// findAbsent notes the values that no row has. Each is looked up by itself: given a long IN,
// PostgreSQL may choose to read all of a community.
func (s events) findAbsent(table, name string, values []any) error {
	for some := range slices.Chunk(values, probeRows) {
		some = padded(some)
		row := "(" + s.dialect.Bytes + ")"
		present, err := all(s.handle, column[[]byte],
			`SELECT v.column1 FROM (VALUES `+row+strings.Repeat(", "+row, len(some)-1)+`) v
			WHERE (SELECT 1 FROM `+table+` WHERE community = :community AND `+name+` = v.column1 LIMIT 1) = 1`, some...)
		if err != nil {
			return err
		}

		if s.absent == nil {
			s.absent = make(absences, len(values))
		}
		for _, value := range some {
			s.absent[absence{s.community, string(value.([]byte))}] = true
		}
		for _, value := range present {
			s.notePresent(value)
		}
	}

	return nil
}
