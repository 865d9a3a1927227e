package daemon

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/skep-relay/skep/app/config"
	"github.com/skep-relay/skep/app/host/datadir"
	"github.com/skep-relay/skep/app/host/keychain"
	"github.com/skep-relay/skep/app/problem"
	"github.com/skep-relay/skep/app/reach"
	"github.com/skep-relay/skep/app/reach/lan"
	"github.com/skep-relay/skep/app/version"
	"github.com/skep-relay/skep/frontend"
	"github.com/skep-relay/skep/relay"
	"github.com/skep-relay/skep/relay/base/settings"
	"github.com/skep-relay/skep/storage/postgres"
	"github.com/skep-relay/skep/storage/sqlstore"
)

// parts fill in what the relay is made of, in order, also when it is offline.
// One that opens something passes its closing to OnClose.
func parts() []func(context.Context, *Instance, *relay.Config) error {
	return []func(context.Context, *Instance, *relay.Config) error{
		openDatabase,
		openGateStores,
		openFiles,
		embedChat,
	}
}

// services start, in order, once the relay is open, unless it is offline. One
// returns when it is ready, leaving its long work to Go.
var services = []func(*Instance) error{
	followReplicas,
	serveMetrics,
	serveRelay,
	share,
	runWays,
	runTimedWork,
	takeDailySnapshots,
	scheduleBackups,
}

// Instance is one opening of the relay, with its stores and listeners.
type Instance struct {
	*relay.Relay
	Folder    *datadir.Dir
	Keys      *keychain.Keys
	StartedAt time.Time
	// Listening holds the relay's bound addresses; it is empty when offline.
	Listening []string
	// MetricsURL is where metrics are served, or "".
	MetricsURL string
	// LAN shares the relay on the local network.
	LAN *lan.Sharer
	// Tailscale and Domain are the ways in from the internet. One that is off is nil.
	Tailscale, Domain *reach.Runner
	// DatabaseFile is the path of the SQLite database, or "" on PostgreSQL.
	DatabaseFile string

	lease           *postgres.Lease // nil on SQLite, and offline
	configuring     sync.Mutex
	firstRun        bool // the database was made by this opening
	snapshotting    sync.Mutex
	snapshotFailure atomic.Pointer[problem.Error]
	damage          *sqlstore.Damage // nil until the database is open
	backupDamage    atomic.Pointer[[]string]

	daemon  *Daemon
	closers []func() error
	ctx     context.Context // of the work given to Go
	stop    context.CancelFunc
	work    sync.WaitGroup
}

// Config returns the settings in force. Live ones may change at any time.
func (in *Instance) Config() *config.Config { return in.daemon.Settings() }

// Offline reports whether the relay is open for one command only.
func (in *Instance) Offline() bool { return in.daemon.Offline }

// OnClose adds a step to closing. Steps run last first, after all work has ended.
func (in *Instance) OnClose(step func() error) { in.closers = append(in.closers, step) }

// Go runs work until its context ends, which is the first step of closing. An
// error before then brings the relay down.
func (in *Instance) Go(work func(context.Context) error) {
	in.work.Go(func() {
		err := work(in.ctx)
		if in.ctx.Err() != nil {
			return
		}
		if err != nil {
			in.Log.Error("the relay is going down", "error", err)
			in.daemon.fail(err)
			in.Managed.Fire()
			in.stop()
		}
	})
}

// open makes the daemon's instance. The caller holds d.life.
func (d *Daemon) open(ctx context.Context) error {
	in := &Instance{Folder: d.folder, Keys: d.keys, StartedAt: d.Clock.Now(), daemon: d}
	in.ctx, in.stop = context.WithCancel(context.Background())
	if err := in.open(ctx); err != nil {
		return errors.Join(in.ExplainDamage(err), in.close())
	}
	d.instance = in
	return nil
}

func (in *Instance) open(ctx context.Context) (err error) {
	cfg := in.Config()
	made := relay.Config{
		RelayKey: in.Keys.Relay, HostKey: in.Keys.Host, Settings: cfg.Values,
		Clock: in.daemon.Clock, Log: in.daemon.Logger(), Version: version.String(),
		Probes: map[string]func(context.Context) error{}, GitDir: in.Folder.Path(datadir.GitFolder),
	}

	for _, part := range parts() {
		if err := part(ctx, in, &made); err != nil {
			return err
		}
	}

	if in.Relay, err = relay.Open(ctx, made); err != nil {
		return err
	}
	in.OnClose(in.closeRelay)

	in.hearCommits()
	in.setOwnAddress(config.Listen.Get(cfg))
	for _, step := range []func(context.Context) error{
		in.findWays, in.configureRelay, in.replaceFormerKeys, in.addHostAsAdmin, in.keepClosed,
	} {
		if err := step(ctx); err != nil {
			return err
		}
	}

	if err := in.applyStartSettings(ctx, cfg); err != nil {
		return err
	}
	in.followAccess()

	if in.Offline() {
		return share(in)
	}

	// Whoever sees the relay answer may send a command at once. From here on that waits for the start.
	in.daemon.running.Store(true)
	for _, start := range services {
		if err := start(in); err != nil {
			return err
		}
	}

	in.Log.Info("relay started", "version", made.Version, "listen", in.Listening,
		"open", settings.Open.Get(in.Config()), "relay_key", in.Keys.Record.RelayPubkey,
		"key_store", in.Keys.Record.Store)
	return nil
}

func (in *Instance) closeRelay() error {
	if in.DatabaseFile != "" { // The file may then be set aside, or copied by hand.
		in.updateLists(context.Background())
	}

	in.Close()
	return nil
}

// shut closes the daemon's instance, if it has one. The caller holds d.life.
func (d *Daemon) shut() error {
	in := d.instance
	if in == nil {
		return nil
	}
	d.instance = nil
	defer in.Log.Info("relay stopped")
	return in.close()
}

func (in *Instance) close() (err error) {
	in.stop()
	in.work.Wait()
	for _, step := range slices.Backward(in.closers) {
		err = errors.Join(err, step())
	}
	return err
}

func embedChat(_ context.Context, _ *Instance, cfg *relay.Config) error {
	if files, built := frontend.Chat(); built {
		cfg.Chat = files
	}
	return nil
}

func runTimedWork(in *Instance) error {
	in.Go(in.Run)
	return nil
}
