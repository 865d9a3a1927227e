package channel

import (
	"net/http"
	"strings"

	"github.com/skep-relay/skep/relay/protocol"
)

// Match returns the channel with an id, or else those with that name as people type
// it. It returns no DM.
func Match(store Store, nameOrID string) (named []*Channel, _ error) {
	all, err := store.All()
	if err != nil {
		return nil, err
	}

	wanted := CleanName(nameOrID)
	for _, c := range all {
		switch {
		case c.Type == DM:
		case strings.EqualFold(c.ID, wanted):
			return []*Channel{c}, nil
		case strings.EqualFold(c.Name, wanted):
			named = append(named, c)
		}
	}
	return named, nil
}

// Find returns the one channel that the operator means by an id or a name. Members may
// give two channels one name, so that is refused rather than guessed at.
func Find(store Store, nameOrID string) (*Channel, error) {
	found, err := Match(store, nameOrID)
	switch {
	case err != nil:
		return nil, err
	case len(found) == 0:
		return nil, protocol.Refuse(http.StatusNotFound,
			`there is no channel %q; "skep channel list" shows them`, nameOrID)
	case len(found) == 1:
		return found[0], nil
	}

	var ids []string
	for _, c := range found {
		ids = append(ids, c.ID)
	}
	return nil, protocol.Refuse(http.StatusConflict,
		"%d channels are named %q; give the id of one: %s", len(ids), nameOrID, strings.Join(ids, ", "))
}
