package sqlite

import (
	"cmp"
	"strings"

	"github.com/skep-relay/skep/relay/base/search"
)

// anything is a word in every document, which package search never makes. FTS5's NOT
// needs something on its left, and a query may be nothing but exclusions.
const anything = "§"

func document(words []string) string { return anything + " " + strings.Join(words, " ") }

func matching(query search.Query) (string, []any) {
	return "search CROSS JOIN events e WHERE search MATCH ? AND e.seq = search.rowid", []any{expression(query)}
}

// expression writes a query for FTS5. Its words hold no quote or other ASCII
// punctuation, so inside quotes they are only ever words.
func expression(query search.Query) string {
	alternatives := make([]string, len(query))
	for i, terms := range query {
		var with, without []string
		for _, term := range terms {
			phrase := `"` + strings.Join(term.Words, " ") + `"`
			if term.Prefix {
				phrase += "*"
			}
			if term.Not {
				without = append(without, " NOT "+phrase)
			} else {
				with = append(with, phrase)
			}
		}

		alternatives[i] = "((" + cmp.Or(strings.Join(with, " AND "), anything) + ")" + strings.Join(without, "") + ")"
	}

	return strings.Join(alternatives, " OR ")
}
