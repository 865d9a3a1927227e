package control_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/app/apptest"
	"github.com/skep-relay/skep/app/control/api"
	"github.com/skep-relay/skep/relay/protocol"
	. "github.com/skep-relay/skep/relay/relaytest"
)

// channelRoles returns each key's role in a channel.
func channelRoles(t *testing.T, skep *apptest.Skep, nameOrID string) map[string]string {
	t.Helper()
	seats, err := api.ListChannelMembers.Call(t.Context(), skep, api.ByChannel{Channel: nameOrID})
	require.NoError(t, err)
	roles := map[string]string{}
	for _, seat := range seats {
		roles[seat.Pubkey] = seat.Role
	}
	return roles
}

func statusOf(t *testing.T, err error) int {
	t.Helper()
	var refusal *api.Error
	require.ErrorAs(t, err, &refusal)
	return refusal.Status
}

func TestFirstRunMakesGeneralForTheNamedOwner(t *testing.T) {
	skep, owner := apptest.Start(t), protocol.NewSigner()
	status, err := api.SetUp.Call(t.Context(), skep, api.Setup{Name: "Apiary", Owner: owner.Public()})
	require.NoError(t, err)
	require.Equal(t, map[string]string{status.HostPubkey: "owner", owner.Public(): "owner"},
		channelRoles(t, skep, "general"))

	// What Buzz Desktop looks for.
	found := skep.Wire().Query(owner, F{"kinds": []int{protocol.KindChannelMetadata}})
	require.Len(t, found, 1)
	require.Subset(t, found[0].Tags, protocol.Tags{{"name", "general"}, {"t", "stream"}, {"public"}})

	added, err := api.AddCommunity.Call(t.Context(), skep, api.NewCommunity{
		Host: "second.example", Owner: owner.Public(),
	})
	require.NoError(t, err)
	skep.Community = added.ID
	require.Equal(t, "owner", channelRoles(t, skep, "general")[owner.Public()])
}

func TestARestartUndoesNothingThatTheOwnerDidToGeneral(t *testing.T) {
	owner := protocol.NewSigner()
	flag := "owner=" + owner.Public()
	skep := apptest.Start(t, flag)
	require.Equal(t, "owner", channelRoles(t, skep, "general")[owner.Public()])

	general, err := api.RemoveFromChannel.Call(t.Context(), skep, api.ChannelKey{
		Channel: "general", Key: owner.Public(),
	})
	require.NoError(t, err)
	require.NoError(t, skep.Restart(flag))
	require.NotContains(t, channelRoles(t, skep, "general"), owner.Public())

	_, err = api.AddToChannel.Call(t.Context(), skep, api.ChannelRole{
		Channel: "general", Key: owner.Public(), Role: "owner",
	})
	require.NoError(t, err)
	skep.Wire().Connect(owner).Publish(protocol.KindDeleteChannel, "", "h|"+general.ID)
	require.NoError(t, skep.Restart(flag))
	channels, err := api.ListChannels.Call(t.Context(), skep, nil)
	require.NoError(t, err)
	require.Empty(t, channels)
}

func TestTheOperatorsChannelsAreOrdinaryEvents(t *testing.T) {
	skep, ctx := apptest.Start(t), t.Context()
	wire := skep.Wire()
	key := wire.Member()
	insider, outsider := wire.Connect(key), wire.Connect(wire.Member())
	plans, err := api.CreateChannel.Call(ctx, skep, api.NewChannel{Name: " #plans ", Private: true})
	require.NoError(t, err)
	require.Equal(t, api.Channel{ID: plans.ID, Name: "plans", Type: "stream", Private: true, Members: 1}, plans)
	post := func(c *Client, text string) OK { return c.Try(9, text, "h|"+plans.ID) }

	_, err = api.AddToChannel.Call(ctx, skep, api.ChannelRole{Channel: "#PLANS", Key: key.Public()})
	require.NoError(t, err)
	insider.Publish(9, "in", "h|"+plans.ID)
	require.Equal(t, Rejected("restricted: not a channel member"), post(outsider, "out"))

	status, err := api.GetStatus.Call(ctx, skep, nil)
	require.NoError(t, err)
	commands := insider.Query(F{"#h": []string{plans.ID}, "authors": []string{status.HostPubkey}})
	require.ElementsMatch(t, []int{protocol.KindCreateChannel, protocol.KindPutUser}, Kinds(commands))

	for range 2 {
		_, err = api.SetArchived.Call(ctx, skep, api.ArchiveChange{Channel: plans.ID, Archived: true})
		require.NoError(t, err)
	}
	require.Equal(t, Rejected("invalid: channel is archived"), post(insider, "archived"))
	_, err = api.SetArchived.Call(ctx, skep, api.ArchiveChange{Channel: plans.ID, Archived: false})
	require.NoError(t, err)
	insider.Publish(9, "back", "h|"+plans.ID)

	_, err = api.RemoveFromChannel.Call(ctx, skep, api.ChannelKey{Channel: plans.ID, Key: key.Public()})
	require.NoError(t, err)
	require.Equal(t, Rejected("restricted: not a channel member"), post(insider, "removed"))
}

func TestTheOperatorManagesOthersChannelsButNotTheirDMs(t *testing.T) {
	skep, ctx := apptest.Start(t), t.Context()
	wire := skep.Wire()
	founder, other := wire.Member(), wire.Member()
	client := wire.Connect(founder)
	private := client.CreateChannel("private")
	client.Publish(protocol.KindOpenDM, "", "p|"+other.Public())

	_, err := api.AddToChannel.Call(ctx, skep, api.ChannelRole{Channel: private, Key: other.Public(), Role: " Admin"})
	require.NoError(t, err)
	require.Equal(t, map[string]string{founder.Public(): "owner", other.Public(): "admin"},
		channelRoles(t, skep, private))
	_, err = api.RemoveFromChannel.Call(ctx, skep, api.ChannelKey{Channel: private, Key: founder.Public()})
	require.ErrorContains(t, err, "last owner")

	channels, err := api.ListChannels.Call(ctx, skep, nil)
	require.NoError(t, err)
	require.Len(t, channels, 2)
	dm := client.Query(F{"kinds": []int{protocol.KindChannelMetadata}, "#t": []string{"dm"}})
	require.Len(t, dm, 1)
	_, err = api.ListChannelMembers.Call(ctx, skep, api.ByChannel{Channel: dm[0].Tag("d")})
	require.Equal(t, http.StatusNotFound, statusOf(t, err))
}

func TestAChannelsNameIsNeverGuessedAt(t *testing.T) {
	skep, ctx := apptest.Start(t), t.Context()
	_, err := api.CreateChannel.Call(ctx, skep, api.NewChannel{Name: "#General"})
	require.Equal(t, http.StatusConflict, statusOf(t, err))
	_, err = api.CreateChannel.Call(ctx, skep, api.NewChannel{Name: " # "})
	require.ErrorContains(t, err, "name is required")

	wire := skep.Wire()
	wire.Connect(wire.Member()).Publish(protocol.KindCreateChannel, "", "name|general")
	_, err = api.SetArchived.Call(ctx, skep, api.ArchiveChange{Channel: "general", Archived: true})
	require.ErrorContains(t, err, "2 channels are named")
}
