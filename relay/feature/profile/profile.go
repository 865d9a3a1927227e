// Package profile reads kind 0: the names that people go by, and their NIP-05 handles.
package profile

import (
	"cmp"
	"encoding/json"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"github.com/skep-relay/skep/relay/base/history"
	"github.com/skep-relay/skep/relay/feature/member"
	"github.com/skep-relay/skep/relay/protocol"
)

// Store keeps a community's NIP-05 handles, one for each key.
type Store interface {
	// Holder returns the key that has a handle, or "".
	Holder(handle string) (string, error)
	// Of returns a key's handle, or "".
	Of(key string) (string, error)
	// Put gives a key a free handle in place of its old one; "" only frees that.
	Put(key, handle string) error
}

const maxHandle = 64

// Check refuses a profile that is not JSON.
func Check(e *protocol.Event) error {
	if !json.Valid([]byte(e.Content)) {
		return protocol.Invalid("kind:0 content must be valid JSON")
	}
	return nil
}

// Register makes a stored profile's nip05 its author's handle, if the domain is one
// of the community's own. A handle that someone else has changes nothing.
func Register(store Store, e *protocol.Event, isOwn func(domain string) bool) error {
	handle, domain, _ := strings.Cut(strings.ToLower(strings.TrimSpace(gjson.Get(e.Content, "nip05").Str)), "@")
	if handle == "" || len(handle) > maxHandle || !isOwn(domain) {
		return store.Put(e.PubKey, "")
	}
	holder, err := store.Holder(handle)
	if err != nil {
		return err
	}
	if holder != "" {
		return nil
	}
	return store.Put(e.PubKey, handle)
}

// Depart frees the handle of a key that has gone, or gives it to the key's successor.
func Depart(store Store, gone member.Standing) error {
	handle, err := store.Of(gone.Key)
	if err != nil {
		return err
	}
	if handle == "" {
		return nil
	}

	if err := store.Put(gone.Key, ""); err != nil {
		return err
	}
	if gone.Successor == "" {
		return nil
	}
	return store.Put(gone.Successor, handle)
}

// Name returns the name in a key's profile, or "".
func Name(events history.Store, key string) (string, error) {
	entry, err := history.Current(events, protocol.KindProfile, key, "")
	if entry == nil {
		return "", err
	}
	return NameIn(entry.Event), nil
}

// NameIn returns the name in a profile, or "".
func NameIn(e *protocol.Event) string { return nameInContent(e.Content) }

func nameInContent(content string) string {
	names := gjson.GetMany(content, "display_name", "name")
	return cmp.Or(strings.TrimSpace(names[0].Str), strings.TrimSpace(names[1].Str))
}

// MaxName bounds a name that Skep itself puts in a profile, in characters.
const MaxName = 64

// CleanName returns a name as someone typed it for a new profile, or says what is wrong.
func CleanName(typed string) (string, error) {
	name := strings.Join(strings.Fields(strings.TrimLeft(typed, "@ \t\ufeff")), " ")
	if name == "" || utf8.RuneCountInString(name) > MaxName || strings.ContainsFunc(name, unicode.IsControl) {
		return "", protocol.Invalid("a name is one line of 1 to %d characters", MaxName)
	}
	return name, nil
}
