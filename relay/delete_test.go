package relay_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/relay/base/community"
	"github.com/skep-relay/skep/relay/core/ingest"
	"github.com/skep-relay/skep/relay/core/store"
	. "github.com/skep-relay/skep/relay/relaytest"
)

func TestADeletedCommunityIsGoneAndTheOthersStay(t *testing.T) {
	t.Parallel()
	first, ctx := Start(t), t.Context()
	other := first.AddCommunity("other.example")
	stays, goes := first.Connect(first.Owner), other.Connect(other.Owner)
	for _, c := range []*Client{stays, goes} {
		const id = "0b1f3c1e-6c0e-4a57-9d0a-3f1f4f6f7a10"
		c.Publish(9007, "", "h|"+id, "name|hive")
		c.Publish(9, "swarm", "h|"+id)
		require.Len(t, c.Query(F{"kinds": L{9}, "search": "swarm"}), 1)
	}

	require.ErrorContains(t, first.DeleteCommunity(ctx, first.Directory.Get(community.First)), "cannot be deleted")
	require.NoError(t, first.DeleteCommunity(ctx, first.Directory.Get(other.Community)))

	goes.Ended()
	require.Len(t, stays.Query(F{"kinds": L{9}, "search": "swarm"}), 1)
	require.Equal(t, 404, other.Post(other.Owner, "/api/invites", F{}).Status)

	late := first.Pipeline.Operate(ctx, other.Community, func(*ingest.Tx) error { return nil })
	require.ErrorIs(t, late, community.ErrUnknownHost)

	require.NoError(t, first.DB.Read(ctx, other.Community, func(tx store.Tx) error {
		members, err := tx.Members.All()
		require.NoError(t, err)
		require.Empty(t, members)

		channels, err := tx.Channels.All()
		require.Empty(t, channels)
		return err
	}))

	require.NotEqual(t, other.Community, first.AddCommunity("other.example").Community, "an id is never used again")
}
