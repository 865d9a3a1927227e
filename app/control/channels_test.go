package control_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/app/apptest"
	"github.com/skep-relay/skep/app/control"
	"github.com/skep-relay/skep/relay/protocol"
	. "github.com/skep-relay/skep/relay/relaytest"
)

// channelRoles returns each key's role in a channel.
func channelRoles(t *testing.T, skep *apptest.Skep, nameOrID string) map[string]string {
	t.Helper()
	seats, err := skep.ChannelMembers(t.Context(), nameOrID)
	require.NoError(t, err)
	roles := map[string]string{}
	for _, seat := range seats {
		roles[seat.Pubkey] = seat.Role
	}
	return roles
}

func statusOf(t *testing.T, err error) int {
	t.Helper()
	var refusal *control.Error
	require.ErrorAs(t, err, &refusal)
	return refusal.Status
}

func TestFirstRunMakesGeneralForTheNamedOwner(t *testing.T) {
	skep, owner := apptest.Start(t), protocol.NewSigner()
	status, err := skep.Setup(t.Context(), control.Setup{Name: "Apiary", Owner: owner.Public()})
	require.NoError(t, err)
	require.Equal(t, map[string]string{status.HostPubkey: "owner", owner.Public(): "owner"}, channelRoles(t, skep, "general"))

	// What Buzz Desktop looks for.
	found := skep.Wire().Query(owner, F{"kinds": []int{protocol.KindChannelMetadata}})
	require.Len(t, found, 1)
	require.Subset(t, found[0].Tags, protocol.Tags{{"name", "general"}, {"t", "stream"}, {"public"}})

	added, err := skep.AddCommunity(t.Context(), control.NewCommunity{Host: "second.example", Owner: owner.Public()})
	require.NoError(t, err)
	skep.Community = added.ID
	require.Equal(t, "owner", channelRoles(t, skep, "general")[owner.Public()])
}

func TestARestartUndoesNothingThatTheOwnerDidToGeneral(t *testing.T) {
	owner := protocol.NewSigner()
	flag := "owner=" + owner.Public()
	skep := apptest.Start(t, flag)
	require.Equal(t, "owner", channelRoles(t, skep, "general")[owner.Public()])

	general, err := skep.RemoveFromChannel(t.Context(), "general", owner.Public())
	require.NoError(t, err)
	require.NoError(t, skep.Restart(flag))
	require.NotContains(t, channelRoles(t, skep, "general"), owner.Public())

	_, err = skep.AddToChannel(t.Context(), "general", owner.Public(), "owner")
	require.NoError(t, err)
	skep.Wire().Connect(owner).Publish(protocol.KindDeleteChannel, "", "h|"+general.ID)
	require.NoError(t, skep.Restart(flag))
	channels, err := skep.Channels(t.Context())
	require.NoError(t, err)
	require.Empty(t, channels)
}

func TestTheOperatorsChannelsAreOrdinaryEvents(t *testing.T) {
	skep, ctx := apptest.Start(t), t.Context()
	wire := skep.Wire()
	key := wire.Member()
	insider, outsider := wire.Connect(key), wire.Connect(wire.Member())
	plans, err := skep.CreateChannel(ctx, control.NewChannel{Name: " #plans ", Private: true})
	require.NoError(t, err)
	require.Equal(t, control.Channel{ID: plans.ID, Name: "plans", Type: "stream", Private: true, Members: 1}, plans)
	post := func(c *Client, text string) OK { return c.Try(9, text, "h|"+plans.ID) }

	_, err = skep.AddToChannel(ctx, "#PLANS", key.Public(), "")
	require.NoError(t, err)
	insider.Publish(9, "in", "h|"+plans.ID)
	require.Equal(t, Rejected("restricted: not a channel member"), post(outsider, "out"))

	status, err := skep.Status(ctx)
	require.NoError(t, err)
	commands := insider.Query(F{"#h": []string{plans.ID}, "authors": []string{status.HostPubkey}})
	require.ElementsMatch(t, []int{protocol.KindCreateChannel, protocol.KindPutUser}, Kinds(commands))

	for range 2 {
		_, err = skep.SetArchived(ctx, plans.ID, true)
		require.NoError(t, err)
	}
	require.Equal(t, Rejected("invalid: channel is archived"), post(insider, "archived"))
	_, err = skep.SetArchived(ctx, plans.ID, false)
	require.NoError(t, err)
	insider.Publish(9, "back", "h|"+plans.ID)

	_, err = skep.RemoveFromChannel(ctx, plans.ID, key.Public())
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

	_, err := skep.AddToChannel(ctx, private, other.Public(), " Admin")
	require.NoError(t, err)
	require.Equal(t, map[string]string{founder.Public(): "owner", other.Public(): "admin"}, channelRoles(t, skep, private))
	_, err = skep.RemoveFromChannel(ctx, private, founder.Public())
	require.ErrorContains(t, err, "last owner")

	channels, err := skep.Channels(ctx)
	require.NoError(t, err)
	require.Len(t, channels, 2)
	dm := client.Query(F{"kinds": []int{protocol.KindChannelMetadata}, "#t": []string{"dm"}})
	require.Len(t, dm, 1)
	_, err = skep.ChannelMembers(ctx, dm[0].Tag("d"))
	require.Equal(t, http.StatusNotFound, statusOf(t, err))
}

func TestAChannelsNameIsNeverGuessedAt(t *testing.T) {
	skep, ctx := apptest.Start(t), t.Context()
	_, err := skep.CreateChannel(ctx, control.NewChannel{Name: "#General"})
	require.Equal(t, http.StatusConflict, statusOf(t, err))
	_, err = skep.CreateChannel(ctx, control.NewChannel{Name: " # "})
	require.ErrorContains(t, err, "name is required")

	wire := skep.Wire()
	wire.Connect(wire.Member()).Publish(protocol.KindCreateChannel, "", "name|general")
	_, err = skep.SetArchived(ctx, "general", true)
	require.ErrorContains(t, err, "2 channels are named")
}
