package daemon_test

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/app/apptest"
	"github.com/skep-relay/skep/app/control/api"
	"github.com/skep-relay/skep/relay/base/community"
	"github.com/skep-relay/skep/relay/core/ingest"
	"github.com/skep-relay/skep/relay/feature/member"
	"github.com/skep-relay/skep/relay/protocol"
	. "github.com/skep-relay/skep/relay/relaytest"
	"github.com/skep-relay/skep/storage/postgres"
	"github.com/skep-relay/skep/storage/postgres/postgrestest"
	"github.com/skep-relay/skep/storage/redis/redistest"
)

func awaitKeys(t *testing.T, skep *apptest.Skep, relay, host string) {
	t.Helper()
	require.Eventually(t, func() bool {
		status, err := api.GetStatus.Call(t.Context(), skep, nil)
		if err != nil {
			return false
		}
		return status.RelayPubkey == relay && status.HostPubkey == host
	}, Patience, 20*time.Millisecond)
}

func TestReplicasFollowNewKeys(t *testing.T) {
	t.Parallel()
	ctx, url := t.Context(), postgrestest.URL(t)
	stale := onPostgres(url, "redis="+redistest.Start(t).URL)
	a, b, asleep := apptest.Start(t, stale...), apptest.Start(t, stale...), apptest.Start(t, stale...)
	asleep.Stop()
	before := b.Wire()
	person := before.Member()

	relay, err := api.RotateRelayKey.Call(ctx, a, nil)
	require.NoError(t, err)
	err = before.Pipeline.Operate(context.Background(), community.First, func(*ingest.Tx) error { return nil })
	require.Error(t, err, "nothing more is signed with the old key")
	host, err := api.RotateHostKey.Call(ctx, a, nil)
	require.NoError(t, err)

	for _, skep := range []*apptest.Skep{a, b} {
		awaitKeys(t, skep, relay.RelayPubkey, host.HostPubkey)
		wire := skep.Wire()
		require.False(t, wire.Dial().Auth(before.HostKey).Accepted)
		require.Equal(t, member.Owner, wire.Standing(wire.HostKey).Role)

		rosters := wire.Connect(person).Query(F{"kinds": L{protocol.KindRoster}})
		require.Len(t, rosters, 1)
		require.Equal(t, relay.RelayPubkey, rosters[0].PubKey)
	}

	// While the variable gives the old key, even a new folder finds the new one.
	late := apptest.Start(t, stale...)
	awaitKeys(t, late, relay.RelayPubkey, host.HostPubkey)
	require.Contains(t, late.Log.String(), "gives a former relay key")

	// Once it gives the new one, the old one soon opens nothing.
	secret, err := os.ReadFile(filepath.Join(a.Dir, "relay-"+relay.RelayPubkey[:8]+".key"))
	require.NoError(t, err)
	current := slices.Concat(stale, []string{"relay-key=" + strings.TrimSpace(string(secret))})
	require.NoError(t, b.Restart(current...))
	b.Clock.Advance(10 * time.Minute)
	require.Eventually(t, func() bool {
		held, err := postgres.ReadKeys(ctx, url)
		if err != nil {
			return false
		}
		return len(held.Handovers) == 0
	}, Patience, 20*time.Millisecond)

	require.ErrorContains(t, asleep.Restart(stale...), "The key has been rotated")
	require.NoError(t, asleep.Restart(current...))
	awaitKeys(t, asleep, relay.RelayPubkey, host.HostPubkey)
}
