package control_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/app/apptest"
	"github.com/skep-relay/skep/app/control/api"
	"github.com/skep-relay/skep/relay/base/auth"
	"github.com/skep-relay/skep/relay/protocol"
)

func idsOf(list []api.Named) (ids []string) {
	for _, item := range list {
		ids = append(ids, item.ID)
	}
	return ids
}

func TestRemovalShowsWhatDependsOnAMemberAndHandsItOver(t *testing.T) {
	skep, ctx := apptest.Start(t, "agents-via-owner=true"), t.Context()
	wire := skep.Wire()
	leaver, heir, agent := wire.Member(), wire.Member(), protocol.NewSigner()
	client := wire.Connect(leaver)
	own, archived, shared := client.CreateChannel("private"), client.CreateChannel("open"), client.CreateChannel("open")
	client.Publish(protocol.KindEditChannel, "", "h|"+archived, "archived|true")
	client.Publish(protocol.KindPutUser, "", "h|"+shared, "p|"+heir.Public(), "role|owner")
	agents := wire.Connect(agent, auth.Attest(leaver, agent.Public(), "")).CreateChannel("private")

	listed, err := api.ListAgents.Call(ctx, skep, nil)
	require.NoError(t, err)
	require.Len(t, listed, 1)
	require.Equal(t, []any{agent.Public(), leaver.Public(), false},
		[]any{listed[0].Pubkey, listed[0].Owner.Pubkey, listed[0].Member})
	dependents, err := api.ListDependents.Call(ctx, skep, api.ByKey{Key: leaver.Public()})
	require.NoError(t, err)
	require.Equal(t, listed, dependents.Agents)
	require.ElementsMatch(t, []string{own, archived, agents}, idsOf(dependents.Channels))

	require.ErrorContains(t, api.RemoveMember.Do(ctx, skep, api.Removal{
		Key: leaver.Public(), Heir: new(agent.Public()),
	}), "leaving too")
	require.ErrorContains(t, api.RemoveMember.Do(ctx, skep, api.Removal{
		Key: leaver.Public(), Heir: new(protocol.NewSigner().Public()),
	}), "not a member")
	require.NoError(t, api.RemoveMember.Do(ctx, skep, api.Removal{
		Key: leaver.Public(), Heir: new(protocol.Npub(heir.Public())),
	}))
	for _, id := range []string{own, archived, shared, agents} {
		require.Equal(t, map[string]string{heir.Public(): "owner"}, channelRoles(t, skep, id))
	}
}

func TestARefusedRemovalHandsNothingOver(t *testing.T) {
	owner := protocol.NewSigner()
	skep := apptest.Start(t, "owner="+owner.Public())
	wire := skep.Wire()
	private := wire.Connect(owner).CreateChannel("private")

	require.ErrorContains(t, api.RemoveMember.Do(t.Context(), skep, api.Removal{
		Key: owner.Public(), Heir: new(wire.Member().Public()),
	}), "relay owner")
	require.Equal(t, map[string]string{owner.Public(): "owner"}, channelRoles(t, skep, private))
}
