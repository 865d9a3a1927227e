package member

import (
	"net/http"

	"github.com/skep-relay/skep/relay/base/audit"
	"github.com/skep-relay/skep/relay/protocol"
)

// IsAgent reports whether an owner has vouched for the key, and it has not been removed.
func (s Standing) IsAgent() bool { return s.Owner != "" && !s.Retired }

// Agent returns an agent's standing, and refuses any other key.
func (r Roster) Agent(key string) (Standing, error) {
	s, err := r.Store.Get(key)
	if err != nil {
		return Standing{}, err
	}
	if !s.IsAgent() {
		return Standing{}, protocol.Refuse(http.StatusNotFound, "%s is not an agent here", protocol.Npub(key))
	}
	return s, nil
}

// RemoveAgent shuts an agent out for good, whatever tag it shows, and its own agents with it.
func (r Roster) RemoveAgent(key string) error {
	if _, err := r.Agent(key); err != nil {
		return err
	}

	r.Audit("agent_removed", key, audit.Fields{})
	return r.Depart(Departure{From: key, Retire: true})
}

// HumanAdmins returns the keys of the owner and admins but not the host key, with which
// no person chats.
func (r Roster) HumanAdmins() (keys []string, _ error) {
	roster, err := r.Store.Roster()
	for _, s := range roster {
		if s.Role.Manages() && s.Key != r.HostKey {
			keys = append(keys, s.Key)
		}
	}
	return keys, err
}
