package workflow

import (
	"strings"

	"github.com/skep-relay/skep/relay/feature/member"
	"github.com/skep-relay/skep/relay/feature/profile"
	"github.com/skep-relay/skep/relay/protocol"
)

func (r Rules) directory(channelID string) (profile.Directory, error) {
	members, err := r.Messages.Store.Members(channelID)
	if err != nil {
		return nil, err
	}

	d := profile.Directory{}
	for _, m := range members {
		name, err := profile.Name(r.Messages.Events, m.Key)
		if err != nil {
			return nil, err
		}
		d.Add(name, m.Key)
	}

	return d, nil
}

// person returns the key that a step's field stands for: a key, or the name of one of
// the channel's members, with or without an @.
func (r Rules) person(channelID, field, text string) (string, error) {
	if key, err := protocol.ParseKey(text); err == nil {
		latest, err := member.Latest(r.Membership.Store, key) // a definition outlives the keys that it names
		return latest.Key, err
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
