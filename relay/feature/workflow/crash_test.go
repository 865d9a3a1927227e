package workflow_test

import (
	"context"
	"errors"
	"net/http/httptest"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/jonboulle/clockwork"
	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/relay/base/community"
	"github.com/skep-relay/skep/relay/core/env"
	"github.com/skep-relay/skep/relay/core/ingest"
	"github.com/skep-relay/skep/relay/core/store"
	"github.com/skep-relay/skep/relay/feature/workflow"
	"github.com/skep-relay/skep/relay/service/engine"
)

var errKilled = errors.New("killed")

// dying is a database whose process is killed in the middle of a write: that write and
// all later ones do their work, and commit none of it.
type dying struct {
	store.DB
	left atomic.Int32 // writes that will still commit
	dead chan struct{}
	die  sync.Once
}

func (d *dying) Begin(ctx context.Context) (store.Batch, error) {
	batch, err := d.DB.Begin(ctx)
	return dyingBatch{batch, d}, err
}

type dyingBatch struct {
	store.Batch
	db *dying
}

func (b dyingBatch) Atomically(f func() error) error {
	return b.Batch.Atomically(func() error {
		err := f()
		if b.db.left.Add(-1) < 0 {
			b.db.die.Do(func() { close(b.db.dead) })
			return errKilled
		}
		return err
	})
}

// replica returns a second engine on the team's relay's keys, over a database.
func (f *team) replica(db store.DB) *engine.Engine {
	e := &env.Env{DB: db, RelayKey: f.RelayKey, HostKey: f.HostKey, Clock: f.Clock, Log: f.Log, Metrics: f.Metrics}
	e.Settings.Store(f.Settings.Load())
	e.Directory.Set([]community.Community{*f.Directory.Get(f.Community)})
	return engine.New(e, ingest.New(e, f.Hub))
}

// queueQuietly queues runs through a pipeline whose wake-up the relay's engine does not hear.
func (f *team) queueQuietly(id string, n int) {
	quiet := ingest.New(f.Env, f.Hub)
	require.NoError(f.T, quiet.Operate(f.T.Context(), f.Community, func(tx *ingest.Tx) error {
		w, err := tx.Workflows.Get(id)
		if err != nil {
			return err
		}
		for range n {
			if _, err := tx.WorkflowRules().Test(w); err != nil {
				return err
			}
		}
		return nil
	}))
}

// crashAfter lets an engine make some writes and die, and starts the relay again.
func (f *team) crashAfter(writes int32, allowed *httptest.Server) {
	db := &dying{DB: f.DB, dead: make(chan struct{})}
	db.left.Store(writes)
	ctx, cancel := context.WithCancel(f.T.Context())
	go func() {
		<-db.dead
		cancel()
	}()
	require.NoError(f.T, f.replica(db).Run(ctx))

	f.Stop()
	f.Clock.Advance(workflow.Lease)
	f.restart()
	f.allow(allowed)
}

func TestAPostWhoseAnswerWasLostIsNotMadeAgain(t *testing.T) {
	for fields, calls := range map[string]int{"": 1, ", method: patch": 1, ", headers: {idempotency-key: k}": 2} {
		t.Run(fields, func(t *testing.T) {
			f := newTeam(t)
			server, requests := service(t, func() {})
			f.allow(server)
			id := f.save(f.lead, onHook, "action: call_webhook, url: '"+server.URL+"'"+fields).ID
			f.queueQuietly(id, 1)

			f.crashAfter(1, server)
			run := f.finished(id)
			require.Len(t, requests, calls)
			if calls == 1 {
				require.Contains(t, run.Error, "may have arrived")
			}
		})
	}
}

func TestARunKilledAtAnyWritePostsEachMessageOnce(t *testing.T) {
	const writes = 7 // one for each step, and a second for the call and for the delay
	for survive := range int32(writes) {
		t.Run("after "+strconv.Itoa(int(survive)), func(t *testing.T) {
			f := newTeam(t)
			server, requests := service(t, func() {})
			f.allow(server)
			id := f.save(f.lead, onHook, say("one"), "action: call_webhook, method: PUT, url: '"+server.URL+"'",
				say("two"), "action: delay, duration: 0", say("three")).ID
			f.queueQuietly(id, 1)

			f.crashAfter(survive, server)
			run := f.finished(id)
			require.Equal(t, workflow.Completed, run.Status, run.Error)
			f.requireSaid("one", "two", "three")
			// Only a call whose answer was lost is made again, and with the same key.
			require.Len(t, requests, map[bool]int{true: 2, false: 1}[survive == 2])
			for range len(requests) {
				require.Contains(t, <-requests, run.ID+":s2")
			}
		})
	}
}

func TestEnginesThatShareADatabaseTakeEachStepOnce(t *testing.T) {
	f := newTeam(t)
	id := f.save(f.lead, onHook, say("one"), say("two")).ID
	f.queueQuietly(id, 10)
	ctx, cancel := context.WithCancel(t.Context())
	var engines sync.WaitGroup
	for range 3 {
		e := f.replica(f.DB)
		engines.Go(func() { _ = e.Run(ctx) })
	}
	f.awaitIdle()
	cancel()
	engines.Wait()
	require.Len(t, f.posts(), 20)
}

// counting is a database that counts its transactions.
type counting struct {
	store.DB
	n atomic.Int32
}

func (c *counting) Read(ctx context.Context, id community.ID, f func(store.Tx) error) error {
	defer c.n.Add(1)
	return c.DB.Read(ctx, id, f)
}

func (c *counting) Begin(ctx context.Context) (store.Batch, error) {
	c.n.Add(1)
	return c.DB.Begin(ctx)
}

func TestAnIdleEngineLeavesTheDatabaseAlone(t *testing.T) {
	f := newTeam(t)
	f.save(f.lead, "{on: schedule, interval: 24h}", say("tick"))
	db := &counting{DB: f.DB}
	clock := clockwork.NewFakeClockAt(f.Clock.Now())
	e := &env.Env{DB: db, Clock: clock, RelayKey: f.RelayKey, HostKey: f.HostKey}
	e.Settings.Store(f.Settings.Load())
	e.Directory.Set([]community.Community{*f.Directory.Get(f.Community)})
	ctx, cancel := context.WithCancel(t.Context())
	var running sync.WaitGroup
	running.Go(func() { _ = engine.New(e, ingest.New(e, f.Hub)).Run(ctx) })
	for range 23 {
		require.NoError(t, clock.BlockUntilContext(ctx, 1))
		clock.Advance(time.Hour)
	}
	cancel()
	running.Wait()
	require.EqualValues(t, 1, db.n.Load())
}
