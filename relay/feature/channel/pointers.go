package channel

import "errors"

// MayReadPointers reports whether a key may read events elsewhere that point into a channel.
// Deleting the channel leaves those to its last readers.
func MayReadPointers(store Store, id, key string) (bool, error) {
	c, err := store.Get(id)
	if c == nil {
		return false, err
	}

	err = CheckGuests(store, c, key)
	if errors.Is(err, ErrNoAccess) {
		return false, nil
	}
	if err != nil {
		return false, err
	}
	if !c.Private {
		return true, nil
	}

	role, err := store.Role(id, key)
	return role != None, err
}
