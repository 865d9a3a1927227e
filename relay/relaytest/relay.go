// Package relaytest runs a real relay for tests: a database, a loopback listener and
// a clock that the test moves. Its clients speak only the wire.
package relaytest

import (
	"cmp"
	"context"
	"log/slog"
	"net"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/jonboulle/clockwork"
	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/relay"
	"github.com/skep-relay/skep/relay/base/community"
	"github.com/skep-relay/skep/relay/base/settings"
	"github.com/skep-relay/skep/relay/core/ingest"
	"github.com/skep-relay/skep/relay/core/store"
	"github.com/skep-relay/skep/relay/feature/member"
	"github.com/skep-relay/skep/relay/protocol"
	"github.com/skep-relay/skep/relay/relaytest/porttest"
	"github.com/skep-relay/skep/storage/blob"
	"github.com/skep-relay/skep/storage/memory"
)

// Patience is how long a test waits for what must happen. It is never waited out in a
// test that passes.
const Patience = 60 * time.Second

// Server is a running relay, seen at one of its hosts.
type Server struct {
	*instance
	T         testing.TB
	Host      string // what requests send as Host; all of them go to the one listener
	Secure    bool   // whether requests use TLS, which then is for a proxy to end
	Community community.ID
	Owner     *protocol.Signer
}

// instance is what the views of one relay share.
type instance struct {
	*relay.Relay
	Clock *clockwork.FakeClock
	Dir   string       // the data folder
	Logs  *LogBuffer   // all that the relay has logged, at every level
	HTTP  *http.Client // dials the listener, whatever the URL's host

	config       relay.Config
	addr         string
	openDatabase func() (database, error)
	stop         func()
}

// Option changes a relay before it starts. The folder is its data folder.
type Option func(cfg *relay.Config, dir string)

// With changes the settings.
func With(choices ...settings.Choice) Option {
	return func(cfg *relay.Config, _ string) { cfg.Settings = cfg.Settings.Choose(choices...) }
}

// Open makes the relay an open one.
var Open = With(settings.Open.To(true))

// Start runs a private relay until the test ends. Its rate limits are out of the way,
// and its clock stands still at the present second.
func Start(t testing.TB, options ...Option) *Server {
	t.Helper()
	in := &instance{
		Clock: clockwork.NewFakeClockAt(time.Now().Truncate(time.Second)), Dir: t.TempDir(), Logs: &LogBuffer{},
	}

	in.config = relay.Config{
		Limiter: memory.NewLimiter(in.Clock), Replay: memory.NewReplay(in.Clock), Clock: in.Clock,
		RelayKey: protocol.NewSigner(), HostKey: protocol.NewSigner(), Version: "test",
		Log: slog.New(slog.NewTextHandler(in.Logs, &slog.HandlerOptions{Level: slog.LevelDebug})),
	}

	in.config.GitDir = filepath.Join(in.Dir, "git")
	const plenty = 1_000_000
	in.config.Settings = new(settings.Values).Choose(
		settings.MessagesPerMin.To(plenty), settings.AgentMessagesPerMin.To(plenty), settings.APICallsPerMin.To(plenty),
		settings.WSEventsPerSec.To(plenty), settings.ConnectionsPerMin.To(plenty),
	)

	blobs, err := blob.OpenDisk(filepath.Join(in.Dir, "files"))
	require.NoError(t, err)
	in.config.Blobs = blobs
	for _, option := range options {
		option(&in.config, in.Dir)
	}

	in.HTTP = &http.Client{Timeout: Patience, Transport: &http.Transport{
		DialContext: func(ctx context.Context, network, _ string) (net.Conn, error) {
			return new(net.Dialer).DialContext(ctx, network, in.addr)
		},
	}}
	in.openDatabase = newDatabase(t, in.Dir, in.config.RelayKey.Public())
	in.start(t)
	t.Cleanup(func() { in.stop() })
	s := &Server{instance: in, T: t, Host: in.addr, Community: community.First, Owner: protocol.NewSigner()}
	s.Operate(func(tx *ingest.Tx) error { return tx.Roster().SetOwner(s.Owner.Public()) })
	return s
}

func (in *instance) start(t testing.TB) {
	t.Helper()
	db, err := in.openDatabase()
	require.NoError(t, err)
	in.config.DB = db
	in.Relay, err = relay.Open(context.Background(), in.config)
	require.NoError(t, err)

	if in.addr != "" {
		porttest.AwaitNoListener(t, in.addr)
	}
	listener, err := new(net.ListenConfig).Listen(context.Background(), "tcp", cmp.Or(in.addr, "127.0.0.1:0"))
	require.NoError(t, err)
	in.addr = listener.Addr().String()
	in.Directory.SetLoopback(community.Address{Host: in.addr})
	server := &httptest.Server{Listener: listener, Config: &http.Server{Handler: in.Relay, ReadHeaderTimeout: Patience}}
	server.Start()

	ctx, cancel := context.WithCancel(context.Background())
	ran := make(chan error)
	go func() { ran <- in.Run(ctx) }()
	in.stop = sync.OnceFunc(func() {
		cancel()
		require.NoError(t, <-ran)
		in.Drain()
		in.HTTP.CloseIdleConnections()
		server.Close()
		in.Close()
		require.NoError(t, db.Close())
	})
}

// Stop shuts the relay down cleanly.
func (s *Server) Stop() { s.stop() }

// Restart stops the relay, and starts another on the same data, keys and address.
func (s *Server) Restart() {
	s.T.Helper()
	s.stop()
	s.config.Settings = s.Settings.Load()
	s.start(s.T)
}

// Set changes settings while the relay runs.
func (s *Server) Set(choices ...settings.Choice) {
	s.Configure(context.Background(), s.Settings.Load().Choose(choices...))
}

// For returns the same view for a subtest.
func (s *Server) For(t testing.TB) *Server {
	view := *s
	view.T = t
	return &view
}

// At returns the same community as reached at another Host.
func (s *Server) At(host string) *Server {
	view := *s
	view.Host = host
	return &view
}

// AddCommunity founds another community at a host, with an owner of its own.
func (s *Server) AddCommunity(host string) *Server {
	s.T.Helper()
	view := s.At(host)
	view.Owner = protocol.NewSigner()
	require.NoError(s.T, s.Pipeline.CreateCommunity(context.Background(), func(tx *ingest.Tx) error {
		view.Community = tx.Community.ID
		return cmp.Or(tx.Roster().SetOwner(view.Owner.Public()), tx.EditCommunity(func(c *community.Community) error {
			c.AddHost(community.Address{Host: host})
			return nil
		}))
	}))
	return view
}

// Operate writes as the operator, and requires success.
func (s *Server) Operate(f func(*ingest.Tx) error) {
	s.T.Helper()
	require.NoError(s.T, s.Pipeline.Operate(context.Background(), s.Community, f))
}

// Advance moves the clock, and waits for the lists that the relay then signs again. A query that
// overtook those would get a list twice: from history, and live.
func (s *Server) Advance(d time.Duration) {
	s.T.Helper()
	s.Clock.Advance(d)
	require.NoError(s.T, s.Pipeline.RenewLists(context.Background(), s.Community))
	s.Operate(func(*ingest.Tx) error { return nil }) // The relay may have got there first, and still be delivering.
}

// Read looks into the community's stores, and requires success.
func (s *Server) Read(f func(store.Tx) error) {
	s.T.Helper()
	require.NoError(s.T, s.DB.Read(context.Background(), s.Community, f))
}

// Member returns a new key that is on the roster.
func (s *Server) Member() *protocol.Signer { return s.enrol(member.Member) }

// Admin returns a new key that is an admin.
func (s *Server) Admin() *protocol.Signer { return s.enrol(member.Admin) }

func (s *Server) enrol(role member.Role) *protocol.Signer {
	s.T.Helper()
	key := protocol.NewSigner()
	s.Operate(func(tx *ingest.Tx) error {
		_, err := tx.Roster().Add(key.Public(), role)
		return err
	})
	return key
}

// Amend changes a key's standing as the operator.
func (s *Server) Amend(key *protocol.Signer, change func(*member.Standing)) {
	s.T.Helper()
	s.Operate(func(tx *ingest.Tx) error { return tx.Roster().Amend(key.Public(), change) })
}

// Causes returns the causes in the door log.
func (s *Server) Causes() []protocol.Cause {
	var causes []protocol.Cause
	for _, entry := range s.DoorLog.Entries() {
		causes = append(causes, entry.Cause)
	}
	return causes
}

// LogBuffer collects a log from many goroutines.
type LogBuffer struct {
	mu   sync.Mutex
	text []byte
}

func (b *LogBuffer) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.text = append(b.text, p...)
	return len(p), nil
}

func (b *LogBuffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return string(b.text)
}
