package erasure

import (
	"math"
	"net/http"

	"github.com/skep-relay/skep/relay/base/history"
	"github.com/skep-relay/skep/relay/feature/member"
	"github.com/skep-relay/skep/relay/protocol"
)

// EraseMember is ErasePerson at the operator's word. It returns the person's keys.
func (r Rules) EraseMember(key string) ([]string, error) {
	latest, err := member.Latest(r.Roster.Store, key)
	if err != nil {
		return nil, err
	}
	if latest.Role == member.Owner && latest.Key != r.HostKey {
		const text = "the owner cannot be erased: make someone else the owner first"
		return nil, protocol.Refuse(http.StatusConflict, text)
	}

	known, err := r.Roster.Store.Known(key)
	if err != nil {
		return nil, err
	}
	hasData, err := r.HasData(key)
	if err != nil {
		return nil, err
	}
	if !known && !hasData {
		return nil, protocol.Refuse(http.StatusNotFound, "this community holds nothing of %s", protocol.Npub(key))
	}

	if err := r.ErasePerson(key); err != nil {
		return nil, err
	}
	return member.KeysOf(r.Roster.Store, key)
}

// Held is what a community holds of a person.
type Held struct {
	Events, Messages, Reactions int
	Files                       map[string]int64 // their sizes, by hash
}

// CountHeld counts what is left of a person's keys.
func CountHeld(events history.Store, store Store, keys []string) (Held, error) {
	h := Held{Files: map[string]int64{}}
	for total, kinds := range map[*int][]int{
		&h.Events: nil, &h.Messages: MessageKinds, &h.Reactions: {protocol.KindReaction},
	} {
		n, err := events.Count(history.Query{Filter: protocol.Filter{Authors: keys, Kinds: kinds}})
		if err != nil {
			return h, err
		}
		*total = n
	}

	for _, key := range keys {
		uploads, err := store.Uploads(key, math.MaxInt64)
		if err != nil {
			return h, err
		}

		for _, file := range uploads {
			h.Files[file.SHA256] = file.Size
		}
	}

	return h, nil
}
