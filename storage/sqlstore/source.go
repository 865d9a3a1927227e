package sqlstore

import (
	"maps"
	"slices"
	"strings"

	"github.com/skep-relay/skep/relay/base/history"
	"github.com/skep-relay/skep/relay/protocol"
)

// source is the index that a query is read from. Skep picks it itself: it knows which
// of a filter's fields is narrow, and a planner without statistics does not.
type source struct {
	table  string // that has the index
	alias  string // of that table; events are always e
	from   string // the tables, and the start of WHERE
	column string // the one that the index has before kind, or ""
	values []any  // the ones to look under
	// channels is set if the values are channels that the reader has access to.
	channels bool
	reader   reader
}

// chooseSource returns the narrowest index for a query, and leaves in its filter only
// what is still to check on each row.
func (s events) chooseSource(q *history.Query) (src source, err error) {
	r, err := s.reader(q.Reader)
	if err != nil {
		return source{}, err
	}

	f := &q.Filter
	src = source{table: "events", alias: "e", from: `events e WHERE e.community = :community`}
	switch letter := narrowestTag(*f); {
	case f.IDs != nil:
		src.column = "id"
		src.values = arguments(f.IDs, unhex)
		f.IDs = nil
	case letter != "":
		src = source{
			table: "event_tags", alias: "d", column: "tag", values: tagArguments(letter, f.Tags[letter]),
			from: `event_tags d CROSS JOIN events e WHERE d.community = :community AND e.seq = d.seq`,
		}

		if ids := f.Channels(); letter == "h" && len(ids) == len(f.Tags["h"]) {
			ids, err = s.readable(ids, r)
			src.values, src.channels = tagArguments(letter, ids), true
		}

		f.Tags = maps.Clone(f.Tags)
		delete(f.Tags, letter)
	case f.Authors != nil:
		src.column = "pubkey"
		src.values = arguments(f.Authors, unhex)
		f.Authors = nil
	default:
		src.values = []any{nil}
	}

	src.reader = r
	return src, err
}

// readable returns the channels that a reader has access to. Asking once for each spares
// asking for each event, and reading a channel only to withhold all of it.
func (s events) readable(ids []string, r reader) (kept []string, _ error) {
	if r.key == "" {
		return ids, nil
	}

	access := r.access()
	for _, id := range ids {
		may, err := one(s.handle, column[bool], liveChannel+`? AND `+access.text, append([]any{id}, access.args...)...)
		if err != nil {
			return nil, err
		}
		if may {
			kept = append(kept, id)
		}
	}

	return kept, nil
}

// narrowestTag returns the letter of the tag to start from, or "" if the authors are
// narrower or there is none. A channel holds more than any other tag names.
func narrowestTag(f protocol.Filter) string {
	if f.Tags["e"] != nil {
		return "e"
	}

	fewEach := f.Kinds != nil && !slices.ContainsFunc(f.Kinds, func(kind int) bool { return !protocol.HasSlot(kind) })
	if f.Authors != nil && fewEach {
		return ""
	}

	best := ""
	for _, letter := range slices.Sorted(maps.Keys(f.Tags)) {
		if f.Tags[letter] != nil && (best == "" || best == "h") {
			best = letter
		}
	}

	return best
}

// sql fills in a statement's @, which stands for the alias of the indexed table.
func (src source) sql(text string) string { return strings.ReplaceAll(text, "@", src.alias) }

// under returns the condition that picks one of the values, for args.
func (src source) under() string {
	if src.column == "" {
		return ""
	}
	return " AND @." + src.column + " = ?"
}

func (src source) args(value any) []any {
	if src.column == "" {
		return nil
	}
	return []any{value}
}

// kindsQuery lists the kinds under a value, with one step in the index for each.
func (src source) kindsQuery() string {
	next := `SELECT min(@.kind) FROM ` + src.table + ` @ WHERE @.community = :community` + src.under()
	if src.table == "events" {
		next += ` AND NOT @.deleted`
	}

	return src.sql(`WITH RECURSIVE kinds (kind) AS (
		SELECT CAST(-1 AS BIGINT) UNION ALL
		SELECT (` + next + ` AND @.kind > kinds.kind) FROM kinds WHERE kinds.kind IS NOT NULL
	) SELECT kind FROM kinds WHERE kind >= 0`)
}
