package transport

import (
	"crypto/rand"
	"crypto/sha256"
	"maps"
	"sync"
	"time"

	"github.com/jonboulle/clockwork"
)

const (
	tokenTTL  = 10 * time.Minute
	bearerTTL = 24 * time.Hour
)

// sessions holds the browser console's secrets: one-time tokens, and the bearer
// tokens that they buy. Only the operator can add to it.
type sessions struct {
	clock clockwork.Clock

	mu      sync.Mutex
	tokens  secrets
	bearers secrets
}

// secrets maps the hash of a secret to its expiry; with hashes, the time that a
// look-up takes tells nothing.
type secrets map[[sha256.Size]byte]time.Time

func newSessions(clock clockwork.Clock) *sessions {
	return &sessions{clock: clock, tokens: secrets{}, bearers: secrets{}}
}

func (s *sessions) mint(into secrets, ttl time.Duration) (string, time.Time) {
	now, secret := s.clock.Now(), rand.Text()
	maps.DeleteFunc(into, func(_ [sha256.Size]byte, expiry time.Time) bool { return !now.Before(expiry) })
	into[sha256.Sum256([]byte(secret))] = now.Add(ttl)
	return secret, now.Add(ttl)
}

func (s *sessions) newToken() (token string, expiry time.Time) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.mint(s.tokens, tokenTTL)
}

func (s *sessions) exchange(token string) (bearer string, ok bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	hash := sha256.Sum256([]byte(token))
	if !s.clock.Now().Before(s.tokens[hash]) {
		return "", false
	}
	delete(s.tokens, hash)
	bearer, _ = s.mint(s.bearers, bearerTTL)
	return bearer, true
}

func (s *sessions) valid(bearer string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.clock.Now().Before(s.bearers[sha256.Sum256([]byte(bearer))])
}
