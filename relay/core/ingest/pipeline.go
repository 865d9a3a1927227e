// Package ingest is the one write path. Sockets, HTTP, workflows and the console all
// come through here; one writer applies what they send, in order, many to a commit.
//
// A write is checked, takes effect and causes the relay's own events all inside one
// transaction. Only when that is on disk is it delivered and answered.
package ingest

import (
	"context"
	"errors"
	"sync"

	"github.com/google/uuid"

	"github.com/skep-relay/skep/relay/base/act"
	"github.com/skep-relay/skep/relay/base/audit"
	"github.com/skep-relay/skep/relay/base/auth"
	"github.com/skep-relay/skep/relay/base/community"
	"github.com/skep-relay/skep/relay/core/env"
	"github.com/skep-relay/skep/relay/core/hub"
	"github.com/skep-relay/skep/relay/feature/erasure"
	"github.com/skep-relay/skep/relay/feature/invite"
	"github.com/skep-relay/skep/relay/feature/workflow"
	"github.com/skep-relay/skep/relay/protocol"
)

// Pipeline takes writes from any goroutine. It runs a goroutine of its own only
// while there are writes to do.
type Pipeline struct {
	// Workflows wakes their engine when a write queues a run.
	Workflows *workflow.Runtime
	// Committer may be replaced before the first write.
	Committer Committer
	// OnCommit may be too. It hears of each write that this process commits, and must not block.
	OnCommit func(act.Change)
	// AccessChanged holds a signal after a write that may have changed an Access.
	AccessChanged chan struct{}

	env   *env.Env
	hub   *hub.Hub
	seal  invite.Seal
	kinds map[int]*kind

	writer  sync.WaitGroup
	mu      sync.Mutex // guards what follows
	queue   []*job
	writing bool
	closed  bool
}

// New returns a pipeline that delivers through the hub.
func New(e *env.Env, h *hub.Hub) *Pipeline {
	return &Pipeline{
		Workflows: workflow.NewRuntime(e.RelayKey, e.HostKey), Committer: localCommitter{e},
		AccessChanged: make(chan struct{}, 1), OnCommit: func(act.Change) {},

		env: e, hub: h, seal: invite.NewSeal(e.RelayKey), kinds: kindTable(),
	}
}

// Submission is an event from an authenticated caller.
type Submission struct {
	Community community.ID
	Caller    auth.Identity
	Event     *protocol.Event
	OverHTTP  bool
}

// Submit writes an event, and returns the text of its OK once it is on disk.
func (p *Pipeline) Submit(ctx context.Context, s Submission) (string, error) {
	j, err := p.prepare(s)
	if err != nil {
		return p.outcome("", err)
	}
	return p.outcome(p.await(ctx, j))
}

// prepare makes the checks that need no database, so that they stay out of the
// transaction and run in parallel.
func (p *Pipeline) prepare(s Submission) (*job, error) {
	row, err := p.screen(s)
	if err != nil {
		return nil, err
	}

	j := &job{community: s.Community, actor: s.Caller.Key, plain: row.Command == nil, run: func(tx *Tx) error {
		if err := tx.authorize(s.Caller, row, s.Event); err != nil {
			return err
		}

		if err := erasure.CheckKeys(tx.Erasures, s.Event); err != nil {
			return err
		}

		tx.Change.Cause = s.Event.ID
		if err := tx.handle(row, s.Event); err != nil {
			return err
		}

		tx.counts = row.Keep != notStored && tx.Event.Channel != ""
		return nil
	}}

	if row.Keep != notStored {
		j.event = s.Event
	}
	return j, nil
}

// outcome turns a repeat, which was undone like a refusal, into the success that
// it is to the client.
func (p *Pipeline) outcome(reply string, err error) (string, error) {
	result := "accepted"
	if r, ok := errors.AsType[repeat](err); ok {
		result, reply, err = "duplicate", string(r), nil
	} else if err != nil {
		result = "refused"
	}

	p.env.Metrics.Events.WithLabelValues(result).Inc()
	return reply, err
}

// Do runs f as one atomic write by a key that the caller has authenticated.
// It runs on the writer: f must not block or use the pipeline.
func (p *Pipeline) Do(ctx context.Context, id community.ID, actor string, f func(*Tx) error) error {
	_, err := p.await(ctx, &job{community: id, actor: actor, run: f})
	return err
}

// Maintain is Do for the relay's own work.
func (p *Pipeline) Maintain(ctx context.Context, id community.ID, f func(*Tx) error) error {
	return p.Do(ctx, id, p.env.RelayKey.Public(), f)
}

// Operate is Do for the operator: the host key acts, above every role.
func (p *Pipeline) Operate(ctx context.Context, id community.ID, f func(*Tx) error) error {
	return p.Do(ctx, id, p.env.HostKey.Public(), func(tx *Tx) error {
		tx.Operator = true
		return f(tx)
	})
}

// CreateCommunity creates a community that the host key owns, and runs f in it as the
// operator. If f fails there is no such community.
func (p *Pipeline) CreateCommunity(ctx context.Context, f func(*Tx) error) error {
	return p.Do(ctx, 0, p.env.HostKey.Public(), func(tx *Tx) error {
		id, err := tx.Communities.Create(uuid.NewString())
		if err != nil {
			return err
		}

		// The write goes on in the new community. The writer holds this pointer, and so ends it there.
		*tx = *p.begin(tx.batch, id, tx.Actor)
		c, err := tx.Communities.Get()
		if err != nil {
			return err
		}

		tx.Community, tx.Operator, tx.Change.Directory = &c, true, true
		tx.Audit("community_created", c.UUID, audit.Fields{})
		if err := tx.Roster().SetOwner(tx.HostKey); err != nil {
			return err
		}
		return f(tx)
	})
}
