// Package relay is a Nostr relay that speaks Buzz's protocol, as an http.Handler. It
// knows no SQL, Redis or window: whoever opens it supplies the stores and listens.
package relay

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"net/http"
	"time"

	"github.com/jonboulle/clockwork"
	"golang.org/x/sync/errgroup"

	"github.com/skep-relay/skep/relay/base/act"
	"github.com/skep-relay/skep/relay/base/admission"
	"github.com/skep-relay/skep/relay/base/auth"
	"github.com/skep-relay/skep/relay/base/community"
	"github.com/skep-relay/skep/relay/base/monitor"
	"github.com/skep-relay/skep/relay/base/settings"
	"github.com/skep-relay/skep/relay/core/env"
	"github.com/skep-relay/skep/relay/core/hub"
	"github.com/skep-relay/skep/relay/core/ingest"
	"github.com/skep-relay/skep/relay/core/query"
	"github.com/skep-relay/skep/relay/core/store"
	"github.com/skep-relay/skep/relay/feature/media"
	"github.com/skep-relay/skep/relay/feature/workflow/outbound"
	"github.com/skep-relay/skep/relay/protocol"
	"github.com/skep-relay/skep/relay/service/eraser"
	"github.com/skep-relay/skep/relay/service/hosting"
	"github.com/skep-relay/skep/relay/service/library"
	"github.com/skep-relay/skep/relay/service/push"
	"github.com/skep-relay/skep/relay/service/replica"
	"github.com/skep-relay/skep/relay/transport/gate"
	"github.com/skep-relay/skep/relay/transport/httpapi"
	"github.com/skep-relay/skep/relay/transport/huddle"
	"github.com/skep-relay/skep/relay/transport/pair"
	"github.com/skep-relay/skep/relay/transport/socket"
	"github.com/skep-relay/skep/relay/transport/web"
)

// Config is what a relay is made of.
type Config struct {
	DB       store.DB
	Blobs    media.Blobs
	Limiter  admission.Limiter
	Replay   auth.ReplayStore
	RelayKey *protocol.Signer
	HostKey  *protocol.Signer
	Settings *settings.Values
	Clock    clockwork.Clock
	Log      *slog.Logger
	Version  string
	GitDir   string // the folder of repositories, which need not exist yet

	// Chat is the built browser chat, or nil in a build without it.
	Chat fs.FS
	// Probes check the services behind the stores, by name, for /_readiness.
	Probes map[string]func(context.Context) error
	// Replica is for a database that other processes may write to, and otherwise nil.
	Replica *replica.Config
	// FileLock, if set, keeps those processes from changing one file at the same time.
	FileLock library.Lock
	// FreeDisk returns the room that is left for Blobs. It is nil if they are not on a disk.
	FreeDisk func() (uint64, error)
	// PingEvery is the sockets' heartbeat; 0 means 30 seconds.
	PingEvery time.Duration
	// PushHosts may be pushed to although they are not public, as a test's push service is not.
	PushHosts outbound.Allowed
}

// Relay serves the protocol. Its fields are for the operator's side, which reads
// through DB and writes through Pipeline.Operate.
type Relay struct {
	*env.Env
	http.Handler

	Pipeline *ingest.Pipeline
	Hub      *hub.Hub
	API      *httpapi.API
	Eraser   *eraser.Eraser
	// Replica is nil unless Config has one. Run it before listening.
	Replica *replica.Replica
}

// Open makes a relay, and in an empty database its first community. It starts nothing:
// without Run the relay still reads and writes, but does no timed work.
func Open(ctx context.Context, cfg Config) (*Relay, error) {
	if cfg.GitDir == "" { // which would mean the working directory
		return nil, errors.New("relay: Config.GitDir is not set")
	}

	e := &env.Env{
		DB: cfg.DB, RelayKey: cfg.RelayKey, HostKey: cfg.HostKey, Clock: cfg.Clock, Log: cfg.Log,
		Metrics: monitor.NewMetrics(),
	}

	e.Settings.Store(cfg.Settings)
	r := &Relay{Env: e, Hub: hub.New(e)}
	r.Pipeline = ingest.New(e, r.Hub)
	reads := query.New(e, r.Hub, r.Pipeline)
	r.API = &httpapi.API{
		Env: e, Pipeline: r.Pipeline, Hub: r.Hub, Query: reads, Version: cfg.Version, Probes: cfg.Probes,
		Gate:    &gate.Gate{Env: e, Pipeline: r.Pipeline, Limiter: cfg.Limiter, Replay: cfg.Replay},
		Chat:    &web.Chat{Files: cfg.Chat},
		Files:   library.New(e, r.Pipeline, cfg.Blobs, cfg.FileLock),
		Huddles: huddle.NewServer(e, r.Hub, r.Pipeline),
		Pairing: pair.NewServer(cfg.Clock),
		Git:     hosting.New(e, r.Pipeline, cfg.GitDir),
		Push:    push.New(e, r.Pipeline, cfg.PushHosts),
		Sockets: &socket.Server{
			Env: e, Pipeline: r.Pipeline, Hub: r.Hub, Query: reads, PingEvery: cmp.Or(cfg.PingEvery, 30*time.Second),
		},
	}

	r.Eraser = eraser.New(e, r.Pipeline, r.API.Files)
	r.API.Files.FreeDisk = cfg.FreeDisk
	r.Pipeline.OnCommit = func(change act.Change) {
		r.API.Push.Notice(change)
		r.Eraser.Notice(change)
	}
	r.Handler = r.API.Handler()
	if cfg.Replica != nil {
		r.Replica = replica.New(*cfg.Replica, replica.Relay{
			Env: e, Hub: r.Hub, HangUp: r.API.Sockets.HangUp, Wake: r.Pipeline.Workflows.Wake,
		})
		e.Peers, r.Pipeline.Committer = r.Replica, r.Replica
	}

	if err := r.load(ctx); err != nil {
		return nil, fmt.Errorf("loading communities: %w", err)
	}

	for _, c := range r.Directory.All() {
		if err := r.Pipeline.Upgrade(ctx, c.ID); err != nil {
			return nil, fmt.Errorf("upgrading stored events: %w", err)
		}
	}

	// Only here: replicas whose clocks differ would go on correcting each other.
	for _, c := range r.Directory.All() {
		if err := r.Pipeline.RedateLists(ctx, c.ID); err != nil {
			r.Log.Error("redating lists failed", "error", err)
		}
	}

	return r, nil
}

func (r *Relay) load(ctx context.Context) error {
	all, err := store.Communities(ctx, r.DB)
	if err != nil {
		return err
	}

	r.Directory.Set(all)
	if len(all) > 0 {
		return r.CatchUp(ctx)
	}

	beaten := errors.New("another replica has made the first community")
	err = r.Pipeline.CreateCommunity(ctx, func(tx *ingest.Tx) error {
		if tx.Community.ID != community.First {
			return beaten
		}
		return nil
	})
	if errors.Is(err, beaten) {
		return nil
	}
	return err
}

// Configure puts new settings in force. Sockets that they shut out are closed.
func (r *Relay) Configure(ctx context.Context, s *settings.Values) {
	r.Settings.Store(s)
	r.Hub.Readmit(context.WithoutCancel(ctx))
	r.Managed.Fire()
}

// Run does the relay's timed work until ctx ends.
func (r *Relay) Run(ctx context.Context) error {
	group, ctx := errgroup.WithContext(ctx)
	for _, work := range r.timedWork() {
		group.Go(func() error { return work(ctx) })
	}
	return group.Wait()
}

// Drain refuses new sockets and closes the open ones with code 1012. Call it before
// shutting the listeners down, so that readiness fails first.
func (r *Relay) Drain() { r.API.Sockets.Close() }

// Close drains, and returns once the last write is on disk. Run must have returned,
// and the listeners be shut down; the database may be closed next.
func (r *Relay) Close() {
	r.Drain()
	r.Pipeline.Close()
	r.Managed.Fire()
}
