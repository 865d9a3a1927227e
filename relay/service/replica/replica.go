// Package replica makes the processes that share a database act as one relay.
//
// What a process holds in memory (sockets' passes, channels' rolls, hosts, settings)
// follows from commits. Each commit that bears on it takes the next number from a counter
// in the database, and is then published on a bus. Every replica applies them in that
// order. The bus may lose a message, but the counter shows that it has: the replica then
// closes its sockets, so that clients catch up, and reads everything anew.
package replica

import (
	"context"
	"crypto/rand"
	"fmt"
	"maps"
	"sync"
	"sync/atomic"
	"time"

	"github.com/skep-relay/skep/relay/base/act"
	"github.com/skep-relay/skep/relay/core/env"
	"github.com/skep-relay/skep/relay/core/hub"
	"github.com/skep-relay/skep/relay/core/store"
)

const (
	// Patience is how long a commit's message may take before it counts as lost. Like
	// all times here it is real time: it is about the network.
	Patience = 2 * time.Second
	// maxHeld bounds the messages that wait for an earlier one.
	maxHeld = 1024
	// nowhere is the place of a replica that cannot tell what it has missed.
	nowhere = -1
)

// Config is what a replica needs besides the database.
type Config struct {
	// Bus may be nil. Each commit by another process then counts as lost.
	Bus Bus
	// Latest returns the counter, as store.Replicas does, and gives up when ctx ends.
	// Two calls must be able to run at once.
	Latest func(ctx context.Context) (int64, error)
	// Import puts the settings in force that the database holds.
	Import func(ctx context.Context, settings map[string]string) error
}

// Relay is the parts of a relay that a replica keeps current.
type Relay struct {
	*env.Env
	Hub *hub.Hub
	// HangUp closes every socket, in a way that makes its client come back.
	HangUp func()
	// Wake has the workers look for work.
	Wake func()
}

// Replica is one process's place in the order of commits.
type Replica struct {
	cfg     Config
	relay   Relay
	id      string
	counter *counter

	applied   atomic.Int64 // the latest commit applied, or nowhere; set under mu
	listening atomic.Bool  // set under mu
	serving   atomic.Bool  // from the time that Run has started until it ends
	begun     int64        // the counter as the open batch found it; the writer's own

	mu    sync.Mutex             // guards what follows, and is held while a commit is applied
	held  map[int64]announcement // by number
	own   int64                  // the number that the writer is committing, or 0
	moved chan struct{}          // closed and replaced when there is less reason to wait
}

// New returns a replica that knows nothing yet; its first CatchUp reads everything.
func New(cfg Config, relay Relay) *Replica {
	r := &Replica{
		cfg: cfg, relay: relay, id: rand.Text(), counter: newCounter(cfg.Latest), held: map[int64]announcement{},
		moved: make(chan struct{}),
	}
	r.applied.Store(nowhere)
	return r
}

// CatchUp returns once all that any replica committed before the call is in force here.
func (r *Replica) CatchUp(ctx context.Context) error {
	_, err := r.reach(ctx, func() (int64, error) { return r.counter.shared(ctx) })
	return err
}

// reach reads the counter, and returns it once that commit is applied.
func (r *Replica) reach(ctx context.Context, counter func() (int64, error)) (int64, error) {
	before := r.applied.Load()
	latest, err := counter()
	if err != nil {
		return 0, fmt.Errorf("counting commits: %w", err)
	}
	if latest < before { // the database has gone back to a backup, or to a standby that lagged
		r.lose("the database has gone back in time")
	}

	for r.applied.Load() < latest {
		if err := r.await(ctx, latest); err != nil {
			return latest, err
		}
	}

	return latest, nil
}

// await waits for the next commit on the way to the latest, or gives it up for lost.
func (r *Replica) await(ctx context.Context, latest int64) error {
	r.mu.Lock()
	applied, moved := r.applied.Load(), r.moved
	var late <-chan time.Time
	switch {
	case applied >= latest:
		r.mu.Unlock()
		return nil
	case r.own != 0 && r.own == applied+1: // the writer will tell
	case applied != nowhere && r.listening.Load():
		late = time.After(Patience)
	default:
		late = time.After(0)
	}
	r.mu.Unlock()
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-moved:
		return nil
	case <-late:
	}

	r.mu.Lock()
	defer r.mu.Unlock()

	if r.moved != moved {
		return nil
	}
	return r.skipTo(latest)
}

// skipTo starts afresh from the database, which has reached at least that commit.
func (r *Replica) skipTo(latest int64) error {
	r.leave("a commit by another process did not arrive")
	r.relay.Hub.Forget()
	if err := r.reload(act.Change{Directory: true, Settings: true}); err != nil {
		return err
	}

	r.relay.HangUp() // on any that was being opened meanwhile
	r.relay.Wake()
	maps.DeleteFunc(r.held, func(n int64, _ announcement) bool { return n <= latest })
	r.advance(latest)
	return nil
}

func (r *Replica) lose(why string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.leave(why)
}

// leave gives up the replica's place, and with it the sockets.
func (r *Replica) leave(why string) {
	if r.applied.Swap(nowhere) != nowhere {
		if r.serving.Load() {
			r.relay.Log.Warn("this replica may have missed events, so its clients must reconnect", "cause", why)
		}
		r.relay.HangUp()
		r.signal()
	}
}

// advance notes that a commit is applied, and applies those that were waiting for it.
func (r *Replica) advance(applied int64) {
	defer r.signal()
	for {
		r.applied.Store(applied)
		applied++
		next, arrived := r.held[applied]
		if !arrived {
			return
		}

		delete(r.held, applied)
		if err := r.reload(next.changes...); err != nil {
			r.leave(err.Error())
			return
		}

		r.relay.Hub.Apply(context.Background(), next.changes)
		for _, change := range next.changes {
			if change.Work {
				r.relay.Wake()
			}
		}
	}
}

func (r *Replica) signal() {
	close(r.moved)
	r.moved = make(chan struct{})
}

// reload reads the communities and the settings, if the changes touched them.
func (r *Replica) reload(changes ...act.Change) error {
	var directory, settings bool
	for _, change := range changes {
		directory = directory || change.Directory
		settings = settings || change.Settings
	}

	ctx := context.Background()
	if directory {
		all, err := store.Communities(ctx, r.relay.DB)
		if err != nil {
			return fmt.Errorf("reading the communities: %w", err)
		}
		r.relay.Directory.Set(all)
	}

	if !settings {
		return nil
	}

	saved, err := store.Get(ctx, r.relay.DB, 0, func(tx store.Tx) (map[string]string, error) {
		return tx.Replicas.Settings()
	})
	if err != nil {
		return fmt.Errorf("reading the settings: %w", err)
	}
	return r.cfg.Import(ctx, saved)
}
