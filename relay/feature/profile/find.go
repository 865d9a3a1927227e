package profile

import (
	"net/http"
	"regexp"
	"strings"

	"github.com/skep-relay/skep/relay/base/history"
	"github.com/skep-relay/skep/relay/feature/member"
	"github.com/skep-relay/skep/relay/protocol"
)

var keyLike = regexp.MustCompile(`(?i)(npub|nsec|nprofile)1|[0-9a-f]{32}`)

// LooksLikeKey reports whether a text reads as a key, or as part of one, and so is not to be taken for a name.
func LooksLikeKey(text string) bool { return keyLike.MatchString(text) }

// Find returns the key that the operator means by a key or a name. Anyone can take any name, so
// what reads as a key is never taken for one, and a name that several share is refused. Members
// and agents come before keys that are only known, as those that have left are.
func Find(events history.Store, members member.Store, nameOrKey string) (string, error) {
	key, err := protocol.ParseKey(nameOrKey)
	if err == nil {
		return key, nil
	}

	name := strings.TrimPrefix(strings.TrimSpace(nameOrKey), "@")
	if name == "" || LooksLikeKey(name) {
		return "", protocol.Refuse(http.StatusBadRequest, "%v", err)
	}

	keys, err := keysNamed(events, members, name)
	switch {
	case err != nil:
		return "", err
	case len(keys) == 0: // The text is not repeated: it may be part of a secret.
		return "", protocol.Refuse(http.StatusBadRequest,
			`nobody here has that name, and it is not a public key; "skep member list" shows both`)
	case len(keys) == 1:
		return keys[0], nil
	}

	var npubs []string
	for _, key := range keys {
		npubs = append(npubs, protocol.Npub(key))
	}
	return "", protocol.Refuse(http.StatusConflict,
		"%d keys are named %q; give one of them: %s", len(keys), name, strings.Join(npubs, ", "))
}

func keysNamed(events history.Store, members member.Store, name string) ([]string, error) {
	standings, err := members.All()
	if err != nil {
		return nil, err
	}

	var present, others []string
	for _, s := range standings {
		theirs, err := Name(events, s.Key)
		if err != nil {
			return nil, err
		}

		switch {
		case !strings.EqualFold(theirs, name):
		case s.Role != member.None || s.IsAgent():
			present = append(present, s.Key)
		default:
			others = append(others, s.Key)
		}
	}

	if len(present) == 0 {
		return others, nil
	}
	return present, nil
}
