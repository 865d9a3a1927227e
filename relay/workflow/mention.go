package workflow

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// directory maps a channel's display names, in lower case, to keys. A name
// that several members share maps to "".
type directory map[string]string

func (d directory) add(name, key string) {
	name = strings.ToLower(strings.TrimSpace(name))
	if other, taken := d[name]; taken && other != key {
		key = ""
	}
	if name != "" {
		d[name] = key
	}
}

// mentions lists the members that text names as @Name, once each and in
// order. The longest name wins, and a shared name tags nobody.
func (d directory) mentions(text string) (keys []string) {
	text = strings.ToLower(text)
	previous, end := ' ', 0
	for i, r := range text {
		if r == '@' && i >= end && (unicode.IsSpace(previous) || previous == '(') {
			name := d.longestAt(text[i+1:])
			end = i + 1 + len(name)
			if key := d[name]; key != "" && !slices.Contains(keys, key) {
				keys = append(keys, key)
			}
		}
		previous = r
	}
	return keys
}

// longestAt returns the longest name that text starts with as a whole word.
func (d directory) longestAt(text string) (longest string) {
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
