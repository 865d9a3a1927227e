package git

import "github.com/skep-relay/skep/relay/protocol"

// PlaceImported refuses an imported event about a repository that is not here: Place
// would leave it global, though its repository may be a private channel's.
func (r Rules) PlaceImported() error {
	for _, address := range r.Event.Values("a") {
		if owner, name, ok := parseAddress(address); ok && r.Event.Channel == "" {
			if repo, err := owned(r.Store, owner, name); err != nil {
				return err
			} else if repo == nil {
				return protocol.Invalid("the repository %.64q is not here", name)
			}
		}
	}
	return nil
}
