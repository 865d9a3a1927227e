package member

// KeysOf returns all the keys that one person is known to have had: the given one first, and then those
// that took its place or gave theirs up to it.
func KeysOf(store Store, key string) ([]string, error) {
	standings, err := store.All()
	if err != nil {
		return nil, err
	}

	linked := map[string][]string{}
	for _, s := range standings {
		if s.Successor != "" {
			linked[s.Key] = append(linked[s.Key], s.Successor)
			linked[s.Successor] = append(linked[s.Successor], s.Key)
		}
	}

	keys, seen := []string{key}, map[string]bool{key: true}
	for i := 0; i < len(keys); i++ {
		for _, other := range linked[keys[i]] {
			if !seen[other] {
				seen[other], keys = true, append(keys, other)
			}
		}
	}
	return keys, nil
}
