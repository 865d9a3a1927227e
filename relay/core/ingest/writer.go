package ingest

import (
	"context"
	"fmt"
	"net/http"
	"runtime/debug"
	"slices"
	"time"

	"github.com/skep-relay/skep/relay/base/act"
	"github.com/skep-relay/skep/relay/base/community"
	"github.com/skep-relay/skep/relay/base/monitor"
	"github.com/skep-relay/skep/relay/base/stack"
	"github.com/skep-relay/skep/relay/core/env"
	"github.com/skep-relay/skep/relay/core/store"
	"github.com/skep-relay/skep/relay/protocol"
)

// maxBatch bounds how long the first write of a batch waits for the last.
const maxBatch = 1024

// ErrClosed refuses a write that comes after Close.
var ErrClosed = protocol.Refuse(http.StatusServiceUnavailable, "error: relay restarting")

// Committer begins and ends the writer's batches.
type Committer interface {
	Begin(ctx context.Context) (store.Batch, error)
	// Commit ends a batch and, if that is on disk, calls apply to put its changes in force.
	Commit(batch store.Batch, changes []act.Change, apply func()) error
}

// localCommitter is the Committer of a relay that has its database to itself.
type localCommitter struct{ env *env.Env }

func (c localCommitter) Begin(ctx context.Context) (store.Batch, error) { return c.env.DB.Begin(ctx) }

func (localCommitter) Commit(batch store.Batch, _ []act.Change, apply func()) error {
	err := batch.Commit()
	if err == nil {
		apply()
	}
	return err
}

// job is one write that waits for its turn.
type job struct {
	community community.ID // 0 for the write that creates one
	actor     string
	run       func(*Tx) error
	event     *protocol.Event // the one that it is likely to store, if any
	// plain promises that run refuses before it changes anything, if at all.
	plain bool
	// done is called once, on the writer's goroutine, and must not block.
	done func(reply string, err error)

	tx  *Tx
	err error
}

// enqueue hands a job to the writer, and starts the writer if it is at rest.
func (p *Pipeline) enqueue(j *job) {
	p.mu.Lock()
	closed := p.closed
	if !closed {
		p.queue = append(p.queue, j)
		if !p.writing {
			p.writing = true
			p.writer.Go(p.write)
		}
	}
	p.mu.Unlock()
	if closed {
		j.done("", ErrClosed)
	}
}

// await enqueues a job, unless ctx has ended, and waits for it whatever ctx does
// then: the caller must learn whether the write happened.
func (p *Pipeline) await(ctx context.Context, j *job) (string, error) {
	type result struct {
		reply string
		err   error
	}

	done := make(chan result, 1)
	j.done = func(reply string, err error) { done <- result{reply, err} }
	if err := ctx.Err(); err != nil {
		return "", err
	}

	p.enqueue(j)
	r := <-done
	return r.reply, r.err
}

// write commits whatever is waiting until nothing is. There is no timer: a lone
// write goes at once, and batches form by themselves while the disk is busy.
func (p *Pipeline) write() {
	stack.Grow()

	for {
		p.mu.Lock()
		n := min(len(p.queue), maxBatch)
		jobs := p.queue[:n]
		p.queue, p.writing = p.queue[n:], n > 0
		if len(p.queue) == 0 {
			p.queue = nil
		}
		p.mu.Unlock()
		if n == 0 {
			return
		}

		p.answer(jobs, p.commit(jobs))
	}
}

// commit runs jobs in one transaction, and delivers. Nothing cancels it: SQLite would roll
// back a cancelled statement's transaction, and with it other callers' writes.
func (p *Pipeline) commit(jobs []*job) error {
	start := time.Now()
	batch, err := p.Committer.Begin(context.Background())
	if err != nil {
		return err
	}

	if err := expect(batch, jobs); err != nil {
		_ = batch.Commit() // it is empty
		return err
	}

	var (
		changes   []act.Change
		directory []community.Community
	)
	for _, j := range jobs {
		if p.isDeleted(j.community, directory) {
			j.err = community.ErrUnknownHost
			continue
		}

		step := batch.Atomically
		if j.plain {
			step = batch.Step
		}

		j.err = step(func() error { return p.attempt(j, batch) })
		if j.err != nil {
			continue
		}

		changes = append(changes, j.tx.Change)
		if j.tx.Change.Directory {
			directory = j.tx.directory
		}
	}

	return p.Committer.Commit(batch, changes, func() {
		p.env.Metrics.CommitSeconds.Observe(time.Since(start).Seconds())
		p.env.Metrics.CommitWrites.Observe(float64(len(jobs)))
		if directory != nil {
			p.env.Directory.Set(directory)
		}
		p.hub.Apply(context.Background(), changes)
	})
}

// expect tells the stores which events are coming, so that they need not ask about each in turn.
func expect(batch store.Batch, jobs []*job) error {
	coming := map[community.ID][]*protocol.Event{}
	for _, j := range jobs {
		if j.event != nil {
			coming[j.community] = append(coming[j.community], j.event)
		}
	}

	for id, events := range coming {
		if len(events) == 1 {
			continue
		}
		if err := batch.In(id).Events.Expect(events); err != nil {
			return err
		}
	}
	return nil
}

// isDeleted reports whether a community is gone. Changed is the directory as an earlier write of the
// batch left it, or nil.
func (p *Pipeline) isDeleted(id community.ID, changed []community.Community) bool {
	switch {
	case id == 0:
		return false
	case changed == nil:
		return p.env.Directory.Get(id) == nil
	}

	return !slices.ContainsFunc(changed, func(c community.Community) bool { return c.ID == id })
}

// attempt runs a job and applies its effects. A panic is the failure of that one write, since the
// relay may share its process with the operator's window.
func (p *Pipeline) attempt(j *job, batch store.Batch) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic in a write: %v\n%s", cause, debug.Stack())
		}
	}()

	j.tx = p.begin(batch, j.community, j.actor)
	if err := j.run(j.tx); err != nil {
		return err
	}
	return j.tx.applyEffects()
}

// answer tells each job how it went. If the commit failed even a refusal is void, as it
// may rest on a write that was undone.
func (p *Pipeline) answer(jobs []*job, commitErr error) {
	for _, j := range jobs {
		if commitErr != nil {
			j.err = fmt.Errorf("committing: %w", commitErr)
		}

		if j.err != nil {
			j.done("", j.err)
			continue
		}

		if j.tx.counts {
			p.count(j.tx)
		}

		for _, f := range j.tx.Followup {
			f()
		}

		p.noteAccess(j.tx)
		p.OnCommit(j.tx.Change)
		j.done(j.tx.Reply, nil)
	}
}

// count tells the monitor of an event that was stored in a channel.
func (p *Pipeline) count(tx *Tx) {
	sender := monitor.Sender{Community: tx.Change.Community, Key: tx.Actor, Agent: tx.sender.IsAgent()}
	p.env.Traffic.Count(sender, tx.Now)
	if tx.said {
		p.env.AgentLoops.Said(sender, tx.Event.Channel, tx.Now)
	}
}

// Close refuses new writes, and returns once those that were waiting are done.
func (p *Pipeline) Close() {
	p.mu.Lock()
	p.closed = true
	p.mu.Unlock()
	p.writer.Wait()
}
