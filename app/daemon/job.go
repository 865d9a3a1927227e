package daemon

import (
	"cmp"
	"context"
	"io"
	"sync"

	"github.com/skep-relay/skep/app/problem"
)

// Progress is how far a backup, a restore or an import has come.
type Progress struct {
	// Step says what is being done, and is "" while nothing is.
	Step string `json:"step"`
	// Done and Total count the step's bytes. Total is 0 if it is not known.
	Done  int64 `json:"done"`
	Total int64 `json:"total"`
}

// job is long work on the data folder as a whole, of which there is one at a time.
type job struct {
	mu       sync.Mutex
	name     string
	progress Progress
	cancel   context.CancelFunc
}

// Progress returns that of the job under way. It never waits.
func (d *Daemon) Progress() Progress { return cmp.Or(d.job.current(), d.auto.job.current()) }

func (j *job) current() Progress {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.progress
}

// Cancel ends the job under way, unless it is a restore that has begun to change the folder.
func (d *Daemon) Cancel() { d.job.stop() }

func (j *job) stop() {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.name != "" {
		j.cancel()
	}
}

// do runs work, unless other work is under way.
func (j *job) do(ctx context.Context, name string, work func(context.Context) error) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	j.mu.Lock()
	other := j.name
	if other == "" {
		j.name, j.cancel = name, cancel
	}

	j.mu.Unlock()
	if other != "" {
		return errBusy(other)
	}
	defer func() {
		j.mu.Lock()
		defer j.mu.Unlock()
		j.name, j.progress = "", Progress{}
	}()

	err := work(ctx)
	if err == nil {
		return nil
	}
	if ctx.Err() != nil {
		return &problem.Error{Kind: problem.Other, Message: "Skep was told to stop " + name + "."}
	}
	return err
}

// checkIdle refuses while work is under way.
func (j *job) checkIdle() error {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.name != "" {
		return errBusy(j.name)
	}
	return nil
}

func errBusy(name string) error {
	return &problem.Error{
		Kind: problem.Other, Message: "Skep is busy with " + name + ".", Fix: "Try again when that is done.",
	}
}

func (j *job) step(name string, total int64) { j.set(Progress{Step: name, Total: total}) }

func (j *job) set(progress Progress) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.progress = progress
}

// meter counts what is written to it as done, and fails once ctx has ended.
type meter struct {
	ctx context.Context
	job *job
}

func (m meter) Write(p []byte) (int, error) {
	m.job.mu.Lock()
	defer m.job.mu.Unlock()
	m.job.progress.Done += int64(len(p))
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
