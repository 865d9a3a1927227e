package daemon_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/app/apptest"
	"github.com/skep-relay/skep/app/control/api"
	"github.com/skep-relay/skep/relay/protocol"
	. "github.com/skep-relay/skep/relay/relaytest"
	"github.com/skep-relay/skep/storage/redis/redistest"
)

func TestRedisIsSwitchedOnAndOffWhileSkepRuns(t *testing.T) {
	skep, server := apptest.Start(t, "log-level=debug"), redistest.Start(t)
	set := func(url string) (string, error) {
		shown, err := api.ChangeSettings.Call(t.Context(), skep, map[string]any{"redis": url})
		return protocol.JSON(shown), err
	}
	status := func() int {
		wire := skep.Wire()
		return wire.Post(wire.Owner, "/query", L{F{"kinds": L{1}}}).Status
	}
	_, err := set("localhost:6379")
	require.ErrorContains(t, err, "redis must be a URL like")
	shown, err := set(server.URL)
	require.NoError(t, err)
	require.Eventually(t, func() bool { return status() == http.StatusOK }, Patience, 50*time.Millisecond)

	server.Stop()
	require.Equal(t, http.StatusServiceUnavailable, status())
	require.JSONEq(t, `{"status":"not_ready","database":true,"redis":false}`, skep.Wire().Get(nil, "/_readiness").Body)
	require.NoError(t, skep.Restart("log-level=debug"), "it starts without Redis")
	require.Equal(t, http.StatusServiceUnavailable, status())

	_, err = set("")
	require.NoError(t, err)
	require.Equal(t, http.StatusOK, status())
	require.Contains(t, skep.Log.String(), "Redis is unavailable")
	require.NotContains(t, skep.Log.String()+shown, redistest.Password)
}
