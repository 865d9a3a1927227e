// Package apptest runs a whole Skep for a test, and the programs that it needs
// around it.
package apptest

import (
	"bytes"
	"context"
	"encoding/json"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/jonboulle/clockwork"
	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/app/config"
	"github.com/skep-relay/skep/app/control/api"
	"github.com/skep-relay/skep/app/control/client"
	"github.com/skep-relay/skep/app/control/transport"
	"github.com/skep-relay/skep/app/daemon"
	"github.com/skep-relay/skep/app/doctor"
	"github.com/skep-relay/skep/app/reach"
	"github.com/skep-relay/skep/relay/relaytest"
	"github.com/skep-relay/skep/relay/relaytest/porttest"
)

// Patience is how long a test waits for what must happen.
const Patience = relaytest.Patience

// Skep is a daemon in the test's process. It is a client of the control API.
type Skep struct {
	*client.Client
	Daemon *daemon.Daemon
	Clock  *clockwork.FakeClock
	Log    *relaytest.LogBuffer
	Dir    string
	// Addr, URL and HTTPURL are where the relay listens, and its preferred address.
	Addr, URL, HTTPURL string

	t      testing.TB
	ways   reach.Ways
	server *transport.Server
}

// Start runs a Skep on a free port and a new data folder until the test ends.
// Each flag is "name=value".
func Start(t testing.TB, flags ...string) *Skep {
	t.Helper()
	return StartOn(t, t.TempDir(), clockwork.NewFakeClockAt(time.Now()), flags...)
}

// StartWith is Start for a Skep that has the parts which main supplies.
func StartWith(t testing.TB, ways reach.Ways, flags ...string) *Skep {
	t.Helper()
	return start(&Skep{t: t, Dir: t.TempDir(), Clock: clockwork.NewFakeClockAt(time.Now()), ways: ways}, flags)
}

// StartOn is Start for a given data folder and clock.
func StartOn(t testing.TB, dir string, clock *clockwork.FakeClock, flags ...string) *Skep {
	t.Helper()
	return start(&Skep{t: t, Dir: dir, Clock: clock}, flags)
}

func start(s *Skep, flags []string) *Skep {
	s.t.Helper()
	s.Log, s.Addr = &relaytest.LogBuffer{}, porttest.FreeAddress(s.t)
	s.t.Cleanup(s.Stop)
	require.NoError(s.t, s.Restart(flags...))
	return s
}

// Restart stops the daemon and starts another on the same folder and address,
// with these flags alone. After an error the control API still answers.
func (s *Skep) Restart(flags ...string) error {
	s.t.Helper()
	s.Stop()
	porttest.AwaitNoListener(s.t, s.Addr)

	given := map[string]string{"key-store": "file", "listen": s.Addr}
	for _, flag := range flags {
		name, value, _ := strings.Cut(flag, "=")
		given[name] = value
	}
	cfg, err := config.Load(config.Sources{Flags: given})
	require.NoError(s.t, err)
	s.Daemon = daemon.New(daemon.Options{Dir: s.Dir, Config: cfg, Log: s.Log, Clock: s.Clock, Ways: s.ways})
	s.server = transport.New(s.Daemon)
	s.Client = client.Of(s.server)
	if err := s.server.Start(s.t.Context()); err != nil {
		return err
	}
	status, err := api.GetStatus.Call(s.t.Context(), s, nil)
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

// FollowRealTime keeps the clock with the real one until the test ends, for programs that sign by that.
func (s *Skep) FollowRealTime() {
	catchUp := func() { s.Clock.Advance(time.Since(s.Clock.Now())) }
	catchUp()

	var following sync.WaitGroup
	s.t.Cleanup(following.Wait)
	following.Go(func() {
		for ticks := time.Tick(time.Second); ; catchUp() {
			select {
			case <-ticks:
			case <-s.t.Context().Done():
				return
			}
		}
	})
}

// Do calls the control API by a method and a path, with any JSON or none. Out may be nil.
func (s *Skep) Do(ctx context.Context, method, path string, in, out any) error {
	body, err := json.Marshal(in)
	if err != nil {
		return err
	}

	request, err := http.NewRequestWithContext(ctx, method, "http://skep"+api.Prefix+path, bytes.NewReader(body))
	if err != nil {
		return err
	}

	reply, err := s.Send(request)
	if err != nil {
		return err
	}
	defer reply.Close()

	if out == nil {
		return nil
	}

	return json.NewDecoder(reply).Decode(out)
}

// Apply makes a fix's call, as its button does.
func (s *Skep) Apply(ctx context.Context, fix doctor.Fix) error {
	return s.Do(ctx, fix.Method, fix.Path, fix.Body, nil)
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
