package engine

import (
	"maps"
	"sync"
)

// How many calls may be under way at once: in all, and for one member with their agents.
const (
	MaxCalls          = 64
	MaxCallsPerMember = 8
)

// calls are the calls under way. Only Run's goroutine starts one, so room that it has
// seen stays free.
type calls struct {
	running sync.WaitGroup

	mu    sync.Mutex
	total int
	held  map[string]int // by member
}

func (c *calls) hasRoom(member string) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.total < MaxCalls && c.held[member] < MaxCallsPerMember
}

func (c *calls) byMember() map[string]int {
	c.mu.Lock()
	defer c.mu.Unlock()
	return maps.Clone(c.held)
}

// start runs call for a member, and then, once its room is free again, done.
func (c *calls) start(member string, call, done func()) {
	c.add(member, 1)
	c.running.Go(func() {
		call()
		c.add(member, -1)
		done()
	})
}

func (c *calls) add(member string, n int) {
	c.mu.Lock()
	defer c.mu.Unlock()

	c.total += n
	c.held[member] += n
	if c.held[member] == 0 {
		delete(c.held, member)
	}
}

func (c *calls) wait() { c.running.Wait() }
