package postgres

import (
	"strings"

	"github.com/skep-relay/skep/relay/base/search"
)

// anything is a word in every document, which package search never makes. It lets the
// index answer a query that is nothing but exclusions.
const anything = "§"

func document(words []string) string {
	return " " + strings.Join(append([]string{anything}, words...), " ") + " "
}

// matching asks the index for the documents that have the right words, and then looks
// in each for the terms themselves. Words hold no ASCII punctuation, so neither a tsquery
// nor LIKE can take one for syntax.
func matching(query search.Query) (string, []any) {
	var (
		lexemes, conditions []string
		patterns            []any
	)
	for _, terms := range query {
		var needed, tests []string
		for _, term := range terms {
			words := "'" + strings.Join(term.Words, "' & '") + "'"
			pattern := "% " + strings.Join(term.Words, " ")
			if term.Prefix {
				words += ":*"
			} else {
				pattern += " "
			}

			patterns = append(patterns, pattern+"%")
			if term.Not {
				tests = append(tests, "search.words NOT LIKE ?")
			} else {
				tests = append(tests, "search.words LIKE ?")
				needed = append(needed, words)
			}
		}

		if needed == nil {
			needed = []string{anything}
		}

		lexemes = append(lexemes, strings.Join(needed, " & "))
		conditions = append(conditions, strings.Join(tests, " AND "))
	}

	return "search CROSS JOIN events e WHERE e.seq = search.seq AND search.lexemes @@ ?::tsquery AND (" +
			strings.Join(conditions, " OR ") + ")",
		append([]any{strings.Join(lexemes, " | ")}, patterns...)
}
