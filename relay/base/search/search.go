// Package search turns content and queries into words. Storage engines only ever
// see those words, so nothing that people type reaches them as syntax, and every
// engine finds the same things.
package search

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
)

const (
	maxQueryChars = 4096
	maxQueryWords = 128
	maxWordBytes  = 128
)

// unspaced are the scripts that are written without spaces between words. Each
// of their letters counts as a word, and a query for several is a phrase.
var unspaced = []*unicode.RangeTable{
	unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul,
	unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar, unicode.Tibetan,
}

// Words splits text into runs of letters, digits and marks, without case or accents.
// Emoji are words too.
func Words(text string) []string {
	text = fold(text)
	words := make([]string, 0, len(text)/6)
	start := 0
	flush := func(end int) {
		if start < end {
			words = append(words, strings.ToValidUTF8(text[start:min(end, start+maxWordBytes)], ""))
		}
	}

	for i, r := range text {
		ownWord := r > unicode.MaxASCII &&
			(unicode.Is(unicode.So, r) || unicode.In(r, unspaced...) && !unicode.IsPunct(r))
		inWord := unicode.IsLetter(r) || unicode.IsNumber(r) ||
			r > unicode.MaxASCII && unicode.IsMark(r) && !unicode.Is(unicode.Variation_Selector, r)
		if inWord && !ownWord {
			continue
		}
		flush(i)
		if ownWord {
			words = append(words, string(r))
		}
		start = i + len(string(r))
	}
	flush(len(text))
	return words
}

// Term is words that must follow each other.
type Term struct {
	Words  []string
	Not    bool // the text must lack them
	Prefix bool // the last may go on
}

// Query matches a text that meets every term of any one alternative. An empty
// query matches nothing.
type Query [][]Term

// extension is NIP-50's key:value. A link, a time or a name such as std::vector is none.
var extension = regexp.MustCompile(`^[a-z][a-z0-9_-]*:[^:/]+$`)

// Parse reads web-search syntax: all words are required, with "a phrase", or, and -word.
// It knows no extension of NIP-50, so it passes over them, unless there is nothing else.
func Parse(text string) Query {
	if query := parse(text, true); len(query) > 0 {
		return query
	}
	return parse(text, false)
}

func parse(text string, skipExtensions bool) Query {
	var (
		query  Query
		terms  []Term
		budget = maxQueryWords
	)
	for rest := clip(text); rest != "" && budget > 0; {
		var token string
		var not, quoted bool
		token, not, quoted, rest = next(rest)
		if skipExtensions && !quoted && !not && extension.MatchString(token) {
			continue
		}

		if !quoted && !not && strings.EqualFold(token, "or") && len(terms) > 0 && rest != "" {
			query, terms = append(query, terms), nil
		} else if words := Words(token); len(words) > 0 {
			terms = append(terms, Term{Words: words[:min(len(words), budget)], Not: not})
			budget -= len(words)
		}
	}
	if len(terms) > 0 {
		query = append(query, terms)
	}
	return query
}

// next cuts a word or a quoted phrase, with any minus before it, off the text.
func next(text string) (token string, not, quoted bool, rest string) {
	text, not = strings.CutPrefix(text, "-")
	if text, quoted = strings.CutPrefix(text, `"`); quoted {
		token, rest, _ = strings.Cut(text, `"`)
	} else if end := strings.IndexFunc(text, func(r rune) bool { return r == '"' || unicode.IsSpace(r) }); end >= 0 {
		token, rest = text[:end], text[end:]
	} else {
		token = text
	}
	return token, not, quoted, strings.TrimSpace(rest)
}

// ParsePrefix reads what someone has typed so far: all words are required, the
// last as a prefix, and nothing is syntax.
func ParsePrefix(text string) Query {
	var terms []Term
	budget := maxQueryWords
	for token := range strings.FieldsSeq(clip(text)) {
		if words := Words(token); len(words) > 0 && budget > 0 {
			terms = append(terms, Term{Words: words[:min(len(words), budget)]})
			budget -= len(words)
		}
	}
	if len(terms) == 0 {
		return nil
	}
	terms[len(terms)-1].Prefix = true
	return Query{terms}
}

func clip(text string) string {
	runes := []rune(strings.TrimSpace(text))
	return string(runes[:min(len(runes), maxQueryChars)])
}

// Score returns how often a text has the words that the query wants.
func (q Query) Score(text string) int {
	words, score := Words(text), 0
	for _, term := range slices.Concat(q...) {
		for i := range words {
			if !term.Not && term.startsWith(words[i:]) {
				score++
			}
		}
	}
	return score
}

func (t Term) startsWith(words []string) bool {
	last := len(t.Words) - 1
	return last < len(words) && slices.Equal(words[:last], t.Words[:last]) &&
		(words[last] == t.Words[last] || t.Prefix && strings.HasPrefix(words[last], t.Words[last]))
}
