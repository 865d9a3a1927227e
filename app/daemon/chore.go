package daemon

import (
	"context"
	"io"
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
	cancel   context.CancelFunc
}

// Progress returns that of the backup or restore under way. It never waits.
func (d *Daemon) Progress() Progress {
	d.chore.mu.Lock()
	defer d.chore.mu.Unlock()
	return d.chore.progress
}

// Cancel ends the backup or restore under way, unless that has begun to change the folder.
func (d *Daemon) Cancel() {
	d.chore.mu.Lock()
	defer d.chore.mu.Unlock()
	if d.chore.name != "" {
		d.chore.cancel()
	}
}

// do runs work, unless other work is under way.
func (c *chore) do(ctx context.Context, name string, work func(context.Context) error) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	c.mu.Lock()
	other := c.name
	if other == "" {
		c.name, c.cancel = name, cancel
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
	err := work(ctx)
	if err != nil && ctx.Err() != nil {
		return &problem.Error{Kind: problem.Other, Message: "Skep was told to stop " + name + "."}
	}
	return err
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

// metered is a reader with a meter. An io.TeeReader would not do: io.ReadFull drops an
// error that comes with enough bytes.
type metered struct {
	source io.Reader
	meter  meter
}

func (m metered) Read(p []byte) (int, error) {
	if err := m.meter.ctx.Err(); err != nil {
		return 0, err
	}
	n, err := m.source.Read(p)
	_, _ = m.meter.Write(p[:n]) // The next read tells of its error.
	return n, err
}
