package profile

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// maxMentions bounds how many @ of one message are looked up.
const maxMentions = 500

// Directory maps a channel's display names, in lower case, to keys. A name
// that several members share maps to "".
type Directory map[string]string

// Add enters the name of a key.
func (d Directory) Add(name, key string) {
	name = strings.ToLower(strings.TrimSpace(name))
	if other, taken := d[name]; taken && other != key {
		key = ""
	}
	if name != "" {
		d[name] = key
	}
}

// Mentions lists the members that text names as @Name, once each and in
// order. The longest name wins, and a shared name tags nobody.
func (d Directory) Mentions(text string) (keys []string) {
	text = strings.ToLower(text)
	previous, end, tried := ' ', 0, 0
	for i, r := range text {
		if r == '@' && i >= end && tried < maxMentions && (unicode.IsSpace(previous) || previous == '(') {
			name := d.longestAt(text[i+1:])
			end, tried = i+1+len(name), tried+1
			if key := d[name]; key != "" && !slices.Contains(keys, key) {
				keys = append(keys, key)
			}
		}
		previous = r
	}
	return keys
}

// longestAt returns the longest name that text starts with as a whole word.
func (d Directory) longestAt(text string) (longest string) {
	for name := range d {
		rest, ok := strings.CutPrefix(text, name)
		if !ok || len(name) <= len(longest) {
			continue
		}
		if next, _ := utf8.DecodeRuneInString(rest); next != '_' && !unicode.IsLetter(next) && !unicode.IsNumber(next) {
			longest = name
		}
	}
	return longest
}
