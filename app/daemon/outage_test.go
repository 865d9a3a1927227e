package daemon_test

import (
	"net/http"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/app/apptest"
	"github.com/skep-relay/skep/app/control/api"
	"github.com/skep-relay/skep/relay/protocol"
	. "github.com/skep-relay/skep/relay/relaytest"
	"github.com/skep-relay/skep/storage/postgres/postgrestest"
)

func TestTheRelayOutlivesACrashOfPostgres(t *testing.T) {
	t.Parallel()
	server := postgrestest.Start(t)
	skep := apptest.Start(t, "database="+server.URL, "log-level=debug")
	wire := skep.Wire()
	key := wire.Member()
	c := wire.Connect(key)
	c.Publish(protocol.KindNote, "before")
	require.Equal(t, http.StatusOK, wire.Get(nil, "/_readiness").Status)

	waiting := wire.Dial()
	server.Stop()
	down := wire.Get(nil, "/_readiness")
	require.Equal(t, http.StatusServiceUnavailable, down.Status)
	require.False(t, down.Get("database").Bool())
	require.NotEqual(t, Accepted, c.Try(protocol.KindNote, "during"))
	require.NotEqual(t, Accepted, waiting.Auth(key), "the gate fails closed")
	require.GreaterOrEqual(t, wire.Post(key, "/query", L{F{"kinds": L{1}}}).Status, 500)
	shown, err := api.ListSettings.Call(t.Context(), skep, nil)
	require.NoError(t, err)

	server.Resume()
	ready := func() bool { return wire.Get(nil, "/_readiness").Status == http.StatusOK }
	require.Eventually(t, ready, Patience, 10*time.Millisecond)
	skep.Clock.Advance(time.Second)
	wire.Connect(key).Publish(protocol.KindNote, "after")
	require.Equal(t, []string{"after", "before"}, Contents(wire.Connect(key).Query(F{"kinds": L{1}})))

	// Connections that lay idle through a restart cost nobody a write.
	server.Stop()
	server.Resume()
	wire.Connect(key).Publish(protocol.KindNote, "unnoticed")

	require.Contains(t, skep.Log.String(), "connecting to the database")
	require.NotContains(t, skep.Log.String()+protocol.JSON(shown), postgrestest.Password)
	_, err = os.Stat(filepath.Join(skep.Dir, "skep.db"))
	require.ErrorIs(t, err, os.ErrNotExist)
}
