package daemon

import (
	"context"
	"sync"

	"github.com/skep-relay/skep/app/problem"
)

// Progress is how far a backup or a restore has come.
type Progress struct {
	// Step says what is being done, and is "" while nothing is.
	Step string `json:"step"`
	// Done and Total count the step's bytes. Total is 0 if it is not known.
	Done  int64 `json:"done"`
	Total int64 `json:"total"`
}

// chore is long work on the data folder as a whole, of which there is one at a time.
type chore struct {
	mu       sync.Mutex
	name     string
	progress Progress
}

// Progress returns that of the backup or restore under way. It never waits.
func (d *Daemon) Progress() Progress {
	d.chore.mu.Lock()
	defer d.chore.mu.Unlock()
	return d.chore.progress
}

// do runs work, unless other work is under way.
func (c *chore) do(name string, work func() error) error {
	c.mu.Lock()
	other := c.name
	if other == "" {
		c.name = name
	}
	c.mu.Unlock()
	if other != "" {
		return errBusy(other)
	}
	defer func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.name, c.progress = "", Progress{}
	}()
	return work()
}

// idle refuses while work is under way.
func (c *chore) idle() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.name != "" {
		return errBusy(c.name)
	}
	return nil
}

func errBusy(name string) error {
	return &problem.Error{Kind: problem.Other, Message: "Skep is busy with " + name + ".", Fix: "Try again when that is done."}
}

func (c *chore) step(name string, total int64) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.progress = Progress{Step: name, Total: total}
}

// meter counts what is written to it as done, and fails once ctx has ended.
type meter struct {
	ctx   context.Context
	chore *chore
}

func (m meter) Write(p []byte) (int, error) {
	m.chore.mu.Lock()
	defer m.chore.mu.Unlock()
	m.chore.progress.Done += int64(len(p))
	return len(p), m.ctx.Err()
}
