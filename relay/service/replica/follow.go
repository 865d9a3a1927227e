package replica

import (
	"context"
	"sync"
	"time"
)

// lookEvery is how soon an idle replica finds that the last message was lost.
const lookEvery = 250 * time.Millisecond

// Bus carries messages between replicas, quickly and at most once.
type Bus interface {
	// Publish sends a message to all who listen, the sender included.
	Publish(ctx context.Context, message []byte) error
	// Listen calls ready once it is sure to hear what is published, and then receive with
	// each message in turn. It returns when ctx ends, or when it may have missed one.
	Listen(ctx context.Context, ready func(), receive func(message []byte)) error
}

// Listening reports whether the replica hears the bus.
func (r *Replica) Listening() bool { return r.listening.Load() }

// Run follows the other replicas until ctx ends. It calls started once, as soon as it
// hears the bus or has failed to.
func (r *Replica) Run(ctx context.Context, started func()) {
	var listener sync.WaitGroup
	defer r.serving.Store(false)
	defer listener.Wait()

	serve := sync.OnceFunc(func() {
		r.serving.Store(true)
		started()
	})
	if r.cfg.Bus == nil {
		serve()
	} else {
		listener.Go(func() { r.listen(ctx, serve) })
	}

	for pause(ctx) {
		_, err := r.reach(ctx, func() (int64, error) { return r.counter.readNow(ctx) })
		if r.cfg.Bus == nil || ctx.Err() != nil {
			continue
		}
		if err != nil { // the others may be going on without this one
			r.lose(err.Error())
		}
	}
}

func (r *Replica) listen(ctx context.Context, started func()) {
	for again := true; again; again = pause(ctx) {
		err := r.cfg.Bus.Listen(ctx, func() {
			_ = r.CatchUp(ctx) // so as not to wait for what was published before; Run tries again
			r.setListening(true)
			started()
		}, r.receive)
		if r.Listening() && ctx.Err() == nil {
			r.relay.Log.Warn("this replica no longer hears the others", "error", err)
		}

		r.setListening(false)
		started()
	}
}

func (r *Replica) setListening(listening bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.listening.Swap(listening) != listening {
		r.signal()
	}
}

// receive takes messages in any order, since a commit is published after its lock is
// released. One that it drops shows as a gap.
func (r *Replica) receive(message []byte) {
	if sentBy(message, r.id) {
		return
	}

	n, err := decode(message)
	if err != nil {
		r.relay.Log.Warn("a message from another replica cannot be read", "error", err)
		return
	}

	r.mu.Lock()
	defer r.mu.Unlock()

	switch applied := r.applied.Load(); {
	case applied != nowhere && n.number == applied+1:
		r.held[n.number] = n
		r.advance(applied)
	case n.number > applied && len(r.held) < maxHeld:
		r.held[n.number] = n
	}
}

// pause reports whether ctx has outlasted it.
func pause(ctx context.Context) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(lookEvery):
		return true
	}
}
