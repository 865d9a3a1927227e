package library

import (
	"net/http"
	"slices"
	"sync"

	"github.com/skep-relay/skep/relay/protocol"
)

// Uploads that may run at once.
const (
	maxUploads      = 8
	maxUploadsByKey = 2
)

var errBusy = protocol.Refuse(http.StatusTooManyRequests, "upload concurrency limit reached")

// slots is the key of each upload in progress.
type slots struct {
	mu   sync.Mutex
	keys []string
}

func (s *slots) take(key string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	own := 0
	for _, other := range s.keys {
		if other == key {
			own++
		}
	}
	if own == maxUploadsByKey || len(s.keys) == maxUploads {
		return errBusy
	}
	s.keys = append(s.keys, key)
	return nil
}

func (s *slots) release(key string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	i := slices.Index(s.keys, key)
	s.keys = slices.Delete(s.keys, i, i+1)
}
