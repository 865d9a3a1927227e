package profile

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/skep-relay/skep/relay/protocol"
)

const (
	// maxMentions bounds how many @ of one message are looked up.
	maxMentions = 500
	// maxWarnings bounds what is said about a text that is full of @, as a log may be.
	maxWarnings = 10
	// maxNamesakes bounds the keys that one warning offers.
	maxNamesakes = 5

	// everybody is the name that calls a channel's people. It leaves the agents out, since each would answer.
	everybody = "channel"
)

// The chat finds mentions by the same patterns, and testdata/mentions.json holds both to the same cases.
var (
	// verbatim is where an @ calls nobody: in code, in a link's address, and behind a backslash.
	verbatim = regexp.MustCompile("```[\\s\\S]*?(?:```|$)|``[^\n]*?``|`[^`\n]*`|https?://[^\\s<>()|]+|\\\\@")
	// unspaced are the scripts in which the next word may touch a name.
	unspaced = `\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}`
	letter   = `[^\p{C}\p{M}\p{P}\p{S}\p{Z}` + unspaced + `]`
	// sign is an @, with the part before it if it is that of an email address.
	sign = regexp.MustCompile(`(` + letter + `_*)?@`)
	// goesOn is the rest of a longer name, as "-2" is after "agent".
	goesOn = regexp.MustCompile(`^(?:\p{M}|(?:_*|[.-])` + letter + `)`)
	// word is what stands for a name that nobody has.
	word = regexp.MustCompile(`^[\p{L}\p{N}][\p{L}\p{M}\p{N}]*(?:(?:_+|[.-])[\p{L}\p{M}\p{N}]+)*`)
)

// Directory is who can be mentioned in a channel. The zero Directory is empty.
type Directory struct {
	keys   map[string][]string // by name in lower case, and by npub
	people []string
}

// Add enters a member, who may have no name.
func (d *Directory) Add(name, key string, agent bool) {
	if d.keys == nil {
		d.keys = map[string][]string{}
	}

	d.keys[protocol.Npub(key)] = []string{key}
	if name = foldName(name); name != "" {
		d.keys[name] = append(d.keys[name], key)
	}
	if !agent {
		d.people = append(d.people, key)
	}
}

func foldName(name string) string { return strings.ToLower(strings.TrimSpace(name)) }

// Named returns the keys that have a name, which may have an @ before it.
func (d *Directory) Named(name string) []string {
	return d.keys[foldName(strings.TrimPrefix(strings.TrimSpace(name), "@"))]
}

// Mentions lists the members that a Markdown text calls as @Name, @npub or @channel, once each
// and in order. The longest name wins. One that nobody has, or several, gets a warning for the sender.
func (d *Directory) Mentions(text string) (keys, warnings []string) {
	text = verbatim.ReplaceAllString(strings.ToLower(text), " ")
	done, called := 0, map[string]bool{}
	for _, found := range sign.FindAllStringSubmatchIndex(text, maxMentions) {
		start := found[1]
		inAddress := found[2] >= 0 && start-1 != done // "@ann@bob" is two names
		if inAddress || start <= done {
			continue
		}

		name := d.longestAt(text[start:])
		if name == "" {
			continue
		}
		done = start + len(name)

		named, warning := d.resolve(name)
		if warning != "" && len(warnings) < maxWarnings && !slices.Contains(warnings, warning) {
			warnings = append(warnings, warning)
		}
		for _, key := range named {
			if !called[key] {
				called[key], keys = true, append(keys, key)
			}
		}
	}
	return keys, warnings
}

// longestAt returns the longest name that text starts with, or else its first word.
func (d *Directory) longestAt(text string) (longest string) {
	consider := func(name string) {
		rest, fits := strings.CutPrefix(text, name)
		if fits && len(name) > len(longest) && !goesOn.MatchString(rest) {
			longest = name
		}
	}

	consider(everybody)
	for name := range d.keys {
		consider(name)
	}

	if longest == "" {
		return word.FindString(text)
	}
	return longest
}

// resolve returns whom a name calls, or why it calls nobody.
func (d *Directory) resolve(name string) (keys []string, warning string) {
	keys = d.keys[name]
	switch {
	case name == everybody:
		return d.people, ""
	case len(keys) == 0:
		return nil, fmt.Sprintf("@%.64s mentions nobody: no member of the channel has that name", name)
	case len(keys) == 1:
		return keys, ""
	}

	var choices []string
	for _, key := range keys[:min(len(keys), maxNamesakes)] {
		choices = append(choices, "@"+protocol.Npub(key))
	}
	return nil, fmt.Sprintf("@%.64s mentions nobody: %d members have that name; write %s",
		name, len(keys), strings.Join(choices, " or "))
}
