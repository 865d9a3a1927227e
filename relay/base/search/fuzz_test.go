package search_test

import (
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/relay/base/search"
)

// Only short, plain words reach a storage engine, and not too many.
func FuzzParse(f *testing.F) {
	f.Add(`honey "queen bee" or -wasp`)
	f.Add(`-"unclosed NEAR(a b) col:* & !x' \`)
	f.Add("Crème 蜂蜜 🐝\ufe0f \xff\x00")
	f.Add(strings.Repeat("a-b ", 100) + strings.Repeat("é", 200))

	f.Fuzz(func(t *testing.T, text string) {
		for _, query := range []search.Query{search.Parse(text), search.ParsePrefix(text)} {
			var words []string
			for _, terms := range query {
				require.NotEmpty(t, terms)
				for _, term := range terms {
					require.NotEmpty(t, term.Words)
					words = append(words, term.Words...)
				}
			}

			require.LessOrEqual(t, len(words), 128)
			for _, word := range words {
				require.True(t, utf8.ValidString(word), "%q", word)
				require.LessOrEqual(t, len(word), 128)
				require.Regexp(t, plainWord, word)
			}
		}
	})
}

var plainWord = regexp.MustCompile(`^([a-z0-9]|[^[:ascii:]])+$`)
