package admission

import (
	"slices"
	"sync"
)

// Slots bounds the long requests of a kind that run at once, so that no key can take
// all the room. It is safe for concurrent use.
type Slots struct {
	Max, MaxByKey int

	mu   sync.Mutex
	keys []string // one for each slot that is taken
}

// Take reports whether key got a slot, which it must then release.
func (s *Slots) Take(key string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	own := 0
	for _, other := range s.keys {
		if other == key {
			own++
		}
	}
	if own == s.MaxByKey || len(s.keys) == s.Max {
		return false
	}
	s.keys = append(s.keys, key)
	return true
}

// Release frees one of key's slots.
func (s *Slots) Release(key string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	i := slices.Index(s.keys, key)
	s.keys = slices.Delete(s.keys, i, i+1)
}
