package profile

import (
	"math"
	"net/http"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/skep-relay/skep/relay/base/history"
	"github.com/skep-relay/skep/relay/feature/member"
	"github.com/skep-relay/skep/relay/protocol"
)

// Person is a key as people know it.
type Person struct {
	Pubkey string `json:"pubkey"`
	Npub   string `json:"npub"`
	// Name is from the key's profile, or "".
	Name string `json:"name"`
}

// PersonOf looks a key's name up.
func PersonOf(events history.Store, key string) (Person, error) {
	name, err := Name(events, key)
	return Person{Pubkey: key, Npub: protocol.Npub(key), Name: name}, err
}

// RequireFreeName refuses a member's name, since a mention of a shared one calls nobody.
func RequireFreeName(events history.Store, members member.Store, name string) error {
	roster, err := members.Roster()
	if err != nil {
		return err
	}

	for _, s := range roster {
		taken, err := Name(events, s.Key)
		if err != nil {
			return err
		}
		if strings.EqualFold(taken, name) {
			return protocol.Refuse(http.StatusConflict, "there is already a member named %q", taken)
		}
	}
	return nil
}

// Names returns the name of each key that has a profile.
func Names(events history.Store) (map[string]string, error) {
	hits, err := events.Find(history.Query{
		Filter: protocol.Filter{Kinds: []int{protocol.KindProfile}}, Max: math.MaxInt32,
	})
	if err != nil {
		return nil, err
	}

	names := make(map[string]string, len(hits))
	for _, hit := range hits {
		if hit.Raw == nil {
			if hit.Raw, err = events.Raw(hit.ID); err != nil {
				return nil, err
			}
		}

		fields := gjson.GetManyBytes(hit.Raw, "pubkey", "content")
		names[fields[0].Str] = nameInContent(fields[1].Str)
	}
	return names, nil
}
