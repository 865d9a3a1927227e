// Package daemon is the one place that wires a data folder, its keys, the
// stores, the relay and the listeners together, and starts and stops them.
package daemon

import (
	"cmp"
	"context"
	"errors"
	"io"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jonboulle/clockwork"

	"github.com/skep-relay/skep/app/config"
	"github.com/skep-relay/skep/app/data/backup"
	"github.com/skep-relay/skep/app/host/datadir"
	"github.com/skep-relay/skep/app/host/keychain"
	"github.com/skep-relay/skep/app/problem"
	"github.com/skep-relay/skep/app/reach"
	"github.com/skep-relay/skep/relay/protocol"
)

// ErrNotRunning is the answer to work that needs the relay while it is down.
var ErrNotRunning = errors.New("the relay is not running")

// Options are what a Daemon is given. Dir, Config and Log are required.
type Options struct {
	// Dir is the absolute path of the data folder.
	Dir string
	// Config holds the flags and variables; the daemon adds the settings file.
	Config *config.Config
	// Log receives log lines.
	Log io.Writer
	// Offline opens the relay for one command: no listeners and no services.
	Offline bool
	// Ways are needed by the settings anywhere and domain.
	Ways reach.Ways

	Clock    clockwork.Clock // the real one if nil
	Keychain keychain.Vault  // the system's if nil
}

// Daemon is one Skep. It outlives failed starts and changes of settings, each
// of which gives it a new Instance.
type Daemon struct {
	Options
	level  slog.LevelVar
	failed chan error
	job    job
	auto   *autoBackups

	// life is held for writing to start and stop, and for reading by Use.
	life     sync.RWMutex
	folder   *datadir.Dir
	keys     *keychain.Keys
	database string // the URL that the start has checked; a reopening keeps to it
	instance *Instance
	bound    map[string]string // the port that each listen address got, so that port 0 stays put

	// settingsMu is held to set config, and guards shared, which another replica may change at any time.
	settingsMu sync.Mutex
	shared     config.Shared // nil unless the database holds the relay's settings

	// These can be read while a start waits, as it may for a keychain prompt.
	config  atomic.Pointer[config.Config]
	log     atomic.Pointer[slog.Logger]
	problem atomic.Pointer[problem.Error]
	running atomic.Bool
}

// New returns a Daemon that has not started.
func New(opts Options) *Daemon {
	opts.Clock = cmp.Or(opts.Clock, clockwork.NewRealClock())
	opts.Keychain = cmp.Or[keychain.Vault](opts.Keychain, keychain.System{})
	d := &Daemon{Options: opts, failed: make(chan error, 1), bound: map[string]string{}, auto: newAutoBackups()}
	d.setConfig(opts.Config)
	return d
}

// Settings returns the settings in force.
func (d *Daemon) Settings() *config.Config { return d.config.Load() }

// Logger returns the daemon's logger.
func (d *Daemon) Logger() *slog.Logger { return d.log.Load() }

// Running reports whether the relay is open.
func (d *Daemon) Running() bool { return d.running.Load() }

// Problem returns why the relay is not running, or nil if it is running or
// still starting.
func (d *Daemon) Problem() *problem.Error { return d.problem.Load() }

// Failed delivers the error if the relay, once started, goes down by itself.
func (d *Daemon) Failed() <-chan error { return d.failed }

// Start takes the data folder and opens the relay. It calls taken as soon as
// the folder is this daemon's. After an error Start may be called again, and
// goes on from the step that failed.
func (d *Daemon) Start(ctx context.Context, taken func(*datadir.Dir) error) error {
	d.life.Lock()
	defer d.life.Unlock()
	if d.Running() {
		return nil
	}
	d.problem.Store(nil)
	err := d.start(ctx, taken)
	d.problem.Store(problem.From(err))
	d.running.Store(err == nil)
	return err
}

func (d *Daemon) start(ctx context.Context, taken func(*datadir.Dir) error) error {
	if err := d.shut(); err != nil { // what is left of a relay that went down by itself
		return err
	}
	if d.folder == nil {
		folder, err := datadir.Open(d.Dir)
		if err != nil {
			return err
		}

		if err := taken(folder); err != nil {
			return errors.Join(err, folder.Close())
		}
		d.folder = folder
	}

	if err := d.folder.FinishSwap(); err != nil {
		return err
	}

	cfg, err := d.Config.WithFile(d.folder.Path(config.FileName))
	if err != nil {
		return err
	}
	d.setConfig(cfg)
	if err := d.matchDatabase(ctx, cfg); err != nil {
		return err
	}

	d.database = config.Database.Get(cfg)
	if d.keys == nil {
		keys, err := d.openKeys(ctx, cfg)
		if err != nil {
			return err
		}
		d.keys = keys
	}
	return d.open(ctx)
}

func (d *Daemon) openKeys(ctx context.Context, cfg *config.Config) (*keychain.Keys, error) {
	opts, err := d.keyOptions(cfg)
	if err != nil {
		return nil, err
	}
	opts.HasData = d.folder.Has(datadir.DatabaseFile, backup.SnapshotFolder)
	return keychain.Open(ctx, d.folder, opts)
}

func (d *Daemon) keyOptions(cfg *config.Config) (opts keychain.Options, err error) {
	opts = keychain.Options{Keychain: d.Keychain, Store: keychain.Store(config.KeyStore.Get(cfg))}
	if secret := config.RelayKey.Get(cfg); secret != "" {
		opts.RelayKey, err = protocol.ParseSecret(secret)
	}
	return opts, err
}

// setConfig puts cfg in force.
func (d *Daemon) setConfig(cfg *config.Config) {
	d.settingsMu.Lock()
	d.config.Store(cfg.WithShared(d.shared))
	d.settingsMu.Unlock()
	_ = d.level.UnmarshalText([]byte(config.LogLevel.Get(cfg))) // the setting holds only slog's names
	opts := &slog.HandlerOptions{Level: &d.level}
	if d.Offline {
		opts.Level = slog.LevelError
	}

	var handler slog.Handler = slog.NewTextHandler(d.Log, opts)
	if config.LogFormat.Get(cfg) == "json" {
		handler = slog.NewJSONHandler(d.Log, opts)
	}
	d.log.Store(slog.New(handler))
}

// Use calls work with the open relay, which stays open until work returns. Work
// must not call Use, Configure, Start or Close.
func (d *Daemon) Use(work func(*Instance) error) error {
	if !d.Running() {
		return ErrNotRunning
	}
	d.life.RLock()
	defer d.life.RUnlock()
	if d.instance == nil {
		return ErrNotRunning
	}
	return work(d.instance)
}

// fail records that the relay went down by itself.
func (d *Daemon) fail(err error) {
	d.problem.Store(problem.From(err))
	d.running.Store(false)
	select {
	case d.failed <- err:
	default:
	}
}

// closeLimit ends the wait for work that no context can end, such as a write to a share that hangs.
const closeLimit = 30 * time.Second

var errStuck = errors.New("some work did not end, so Skep stops without it: is a drive or a share not answering?")

// Close stops the relay, waits for its work to end and gives up the folder. Work that is stuck is left
// to the end of the process, which loses no more than a crash does.
func (d *Daemon) Close() error {
	limit := d.Clock.NewTimer(closeLimit)
	defer limit.Stop()

	closed := make(chan error, 1)
	go func() { closed <- d.close() }()

	select {
	case err := <-closed:
		return err
	case <-limit.Chan():
		return errStuck
	}
}

func (d *Daemon) close() error {
	d.life.Lock()
	defer d.life.Unlock()
	d.running.Store(false)
	err := d.shut()
	if d.folder != nil {
		err = errors.Join(err, d.folder.Close())
		d.folder, d.keys = nil, nil
	}
	return err
}
