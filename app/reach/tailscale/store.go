package tailscale

import (
	"tailscale.com/ipn"

	"github.com/skep-relay/skep/app/reach/secrets"
)

// folder starts the names of the node's values among the other secrets.
const folder = "tailscale/"

// store keeps the node's state, which has its keys.
type store struct{ file *secrets.File }

func (s store) ReadState(key ipn.StateKey) ([]byte, error) {
	value, found := s.file.Get(folder + string(key))
	if !found {
		return nil, ipn.ErrStateNotExist
	}

	return value, nil
}

func (s store) WriteState(key ipn.StateKey, value []byte) error {
	return s.file.Set(folder+string(key), value)
}

func (s store) hasSignedIn() bool {
	profile, _ := s.ReadState(ipn.CurrentProfileStateKey)

	return len(profile) > 0
}

// keepName returns the name under which the node signed in or, for a new node, the one that is
// wanted. Asking Tailscale for another later would change the address.
func (s store) keepName(wanted string) (string, error) {
	const key = "tailscale-name"
	if kept, found := s.file.Get(key); found && s.hasSignedIn() {
		return string(kept), nil
	}

	return wanted, s.file.Set(key, []byte(wanted))
}
