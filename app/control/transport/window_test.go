package transport_test

import (
	"io"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/app/apptest"
	"github.com/skep-relay/skep/app/control/api"
	"github.com/skep-relay/skep/app/control/client"
	"github.com/skep-relay/skep/app/control/transport"
	"github.com/skep-relay/skep/app/daemon"
	"github.com/skep-relay/skep/relay/feature/invite"
)

// launch is another Skep on the same folder, not yet started.
func launch(t *testing.T, skep *apptest.Skep) *transport.Server {
	server := transport.New(daemon.New(daemon.Options{Dir: skep.Dir, Config: skep.Daemon.Config, Log: io.Discard}))
	t.Cleanup(func() { require.NoError(t, server.Close()) })
	return server
}

func TestWindowAttachesToARunningSkep(t *testing.T) {
	ctx, skep := t.Context(), apptest.Start(t)
	server := launch(t, skep)
	require.Error(t, server.Start(ctx))
	window := client.Of(server.Window())
	status := func() api.Status {
		status, err := api.GetStatus.Call(ctx, window, nil)
		require.NoError(t, err)
		return status
	}
	minted, err := api.CreateInvite.Call(ctx, window, api.NewInvite{Terms: invite.Terms{}})
	require.NoError(t, err)
	invites, err := api.ListInvites.Call(ctx, skep, nil)
	require.NoError(t, err)
	require.Equal(t, minted.ID, invites[0].ID)

	skep.Stop()
	require.Contains(t, status().Problem.Message, "has stopped")
	require.NoError(t, skep.Restart(), "the window left the folder alone")
	require.Equal(t, skep.URL, status().URL)

	skep.Stop()
	require.NoError(t, api.Retry.Do(ctx, window, nil))
	require.Equal(t, api.Running, status().State)
	require.False(t, server.Attached(ctx))
}

func TestSecondLaunchFindsAnAttachedWindow(t *testing.T) {
	ctx, skep := t.Context(), apptest.Start(t)
	first, second := launch(t, skep), launch(t, skep)
	require.False(t, client.ShowOtherWindow(ctx, first.Dir()))
	require.Error(t, first.Start(ctx))

	shown := make(chan error, 1)
	go func() { shown <- api.AwaitLaunch.Do(ctx, client.Of(first.Window()), nil) }()
	require.Eventually(t, func() bool { return client.ShowOtherWindow(ctx, second.Dir()) }, apptest.Patience,
		time.Millisecond)
	require.NoError(t, <-shown)
}
