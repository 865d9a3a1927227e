// Package apptest runs a whole Skep for a test, and the programs that it needs
// around it.
package apptest

import (
	"cmp"
	"strings"
	"testing"
	"time"

	"github.com/jonboulle/clockwork"
	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/app/config"
	"github.com/skep-relay/skep/app/control"
	"github.com/skep-relay/skep/app/daemon"
	"github.com/skep-relay/skep/relay/relaytest"
)

// Patience is how long a test waits for what must happen.
const Patience = relaytest.Patience

// Skep is a daemon in the test's process. Its methods are the control API's.
type Skep struct {
	*control.Client
	Daemon *daemon.Daemon
	Clock  *clockwork.FakeClock
	Log    *relaytest.LogBuffer
	Dir    string
	// Addr, URL and HTTPURL are where the relay listens, and its preferred address.
	Addr, URL, HTTPURL string

	t      testing.TB
	server *control.Server
}

// Start runs a Skep on a free port and a new data folder until the test ends.
// Each flag is "name=value".
func Start(t testing.TB, flags ...string) *Skep {
	t.Helper()
	return StartOn(t, t.TempDir(), clockwork.NewFakeClockAt(time.Now()), flags...)
}

// StartOn is Start for a given data folder and clock.
func StartOn(t testing.TB, dir string, clock *clockwork.FakeClock, flags ...string) *Skep {
	t.Helper()
	s := &Skep{t: t, Dir: dir, Clock: clock, Log: &relaytest.LogBuffer{}}
	t.Cleanup(s.Stop)
	require.NoError(t, s.Restart(flags...))
	return s
}

// Restart stops the daemon and starts another on the same folder and address,
// with these flags alone. After an error the control API still answers.
func (s *Skep) Restart(flags ...string) error {
	s.t.Helper()
	s.Stop()
	given := map[string]string{"key-store": "file", "listen": cmp.Or(s.Addr, "127.0.0.1:0")}
	for _, flag := range flags {
		name, value, _ := strings.Cut(flag, "=")
		given[name] = value
	}
	cfg, err := config.Load(config.Sources{Flags: given})
	require.NoError(s.t, err)
	s.Daemon = daemon.New(daemon.Options{Dir: s.Dir, Config: cfg, Log: s.Log, Clock: s.Clock})
	s.server = control.New(s.Daemon)
	s.Client = s.server.Client()
	if err := s.server.Start(s.t.Context()); err != nil {
		return err
	}
	status, err := s.Status(s.t.Context())
	require.NoError(s.t, err)
	s.Addr, s.URL, s.HTTPURL = status.Listen[0], status.URL, status.HTTPURL
	return nil
}

// Stop shuts the daemon down cleanly.
func (s *Skep) Stop() {
	s.t.Helper()
	if s.server != nil {
		require.NoError(s.t, s.server.Close())
	}
}

// Wire returns a client's view of the relay, good until it is next reopened.
func (s *Skep) Wire() (wire *relaytest.Server) {
	s.t.Helper()
	require.NoError(s.t, s.Daemon.Use(func(in *daemon.Instance) error {
		wire = relaytest.Reach(s.t, in.Relay, s.Clock, in.Listening[0])
		return nil
	}))
	return wire
}
