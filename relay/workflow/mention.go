package workflow

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/skep-relay/skep/relay/profile"
	"github.com/skep-relay/skep/relay/protocol"
)

// maxMentions bounds how many @ of one message are looked up.
const maxMentions = 500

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

func (r Rules) directory(channelID string) (directory, error) {
	members, err := r.Messages.Store.Members(channelID)
	if err != nil {
		return nil, err
	}
	d := directory{}
	for _, m := range members {
		name, err := profile.Name(r.Messages.Events, m.Key)
		if err != nil {
			return nil, err
		}
		d.add(name, m.Key)
	}
	return d, nil
}

// person returns the key that a step's field stands for: a key, or the name of one of
// the channel's members, with or without an @.
func (r Rules) person(channelID, field, text string) (string, error) {
	if key, err := protocol.ParseKey(text); err == nil {
		return key, nil
	}
	d, err := r.directory(channelID)
	if err != nil {
		return "", err
	}
	key := d[strings.ToLower(strings.TrimPrefix(strings.TrimSpace(text), "@"))]
	if key == "" {
		return "", failure("`%s` is neither a public key nor the name of exactly one member of the channel", field)
	}
	return key, nil
}
