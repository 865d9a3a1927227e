package memory

import (
	"context"
	"crypto/sha256"
	"encoding/gob"
	"errors"
	"io"
	"sync"
	"time"

	"github.com/jonboulle/clockwork"

	"github.com/skep-relay/skep/relay/base/auth"
)

// The room in a replay table, in tokens.
const (
	TrustedShare = 250_000
	OthersShare  = 50_000
)

// ErrFull is Mark's error when a share has no room. Forgetting a token instead would
// let it be used again.
var ErrFull = errors.New("the table of used tokens is full")

// Replay is an auth.ReplayStore.
type Replay struct {
	clock clockwork.Clock

	mu     sync.Mutex
	used   map[digest]struct{}
	shares map[bool][]mark // by Use.Trusted; each in the order of marking, and so of expiry
}

type digest [16]byte

func digestOf(use auth.Use) digest {
	sum := sha256.Sum256([]byte(use.Name()))
	return digest(sum[:])
}

type mark struct {
	Digest digest
	Until  int64 // Unix nanoseconds: tokens are judged by the wall clock, which runs on through sleep
}

var _ auth.ReplayStore = (*Replay)(nil)

// NewReplay returns an empty table.
func NewReplay(clock clockwork.Clock) *Replay {
	return &Replay{clock: clock, used: map[digest]struct{}{}, shares: map[bool][]mark{}}
}

// Mark implements auth.ReplayStore.
func (r *Replay) Mark(_ context.Context, use auth.Use, ttl time.Duration) (bool, error) {
	room := OthersShare
	if use.Trusted {
		room = TrustedShare
	}

	r.mu.Lock()
	defer r.mu.Unlock()

	now, d := r.clock.Now(), digestOf(use)
	r.expire(now)
	if _, seen := r.used[d]; seen {
		return false, nil
	}
	if len(r.shares[use.Trusted]) >= room {
		return false, ErrFull
	}

	r.used[d] = struct{}{}
	r.shares[use.Trusted] = append(r.shares[use.Trusted], mark{d, now.Add(ttl).UnixNano()})
	return true, nil
}

func (r *Replay) expire(now time.Time) {
	for trusted, marks := range r.shares {
		for len(marks) > 0 && marks[0].Until <= now.UnixNano() {
			delete(r.used, marks[0].Digest)
			marks = marks[1:]
		}
		r.shares[trusted] = marks
	}
}

func (r *Replay) isEmpty() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.expire(r.clock.Now())
	return len(r.used) == 0
}

// Save writes the table, so that a restart is no chance to use a token again.
func (r *Replay) Save(w io.Writer) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.expire(r.clock.Now())
	return gob.NewEncoder(w).Encode(r.shares)
}

// Load fills an empty table with what Save wrote.
func (r *Replay) Load(from io.Reader) error {
	r.mu.Lock()
	defer r.mu.Unlock()

	err := gob.NewDecoder(from).Decode(&r.shares)
	for _, marks := range r.shares {
		for _, m := range marks {
			r.used[m.Digest] = struct{}{}
		}
	}

	return err
}
