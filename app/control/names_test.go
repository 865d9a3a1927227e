package control_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/app/apptest"
	"github.com/skep-relay/skep/app/control/api"
	"github.com/skep-relay/skep/relay/protocol"
)

// admitNamed adds a member whose profile has a name, and returns their key.
func admitNamed(t *testing.T, skep *apptest.Skep, name string) string {
	key := protocol.NewSigner()
	require.NoError(t, api.AddMember.Do(t.Context(), skep, api.NewMember{Key: key.Public()}))
	skep.Wire().Connect(key).Publish(protocol.KindProfile, protocol.JSON(map[string]string{"name": name}))
	return key.Public()
}

func TestANameStandsForOneKeyOrNone(t *testing.T) {
	t.Parallel()
	skep, ctx := apptest.Start(t), t.Context()
	ada, second := admitNamed(t, skep, "Ada"), admitNamed(t, skep, "ada")
	admitNamed(t, skep, protocol.Npub(ada))
	impostor := admitNamed(t, skep, "This computer")
	resume := func(typed string) (api.Person, error) {
		return api.SetPaused.Call(ctx, skep, api.PauseChange{Key: typed})
	}

	_, err := resume("Ada")
	require.ErrorContains(t, err, protocol.Npub(second))

	require.NoError(t, api.RemoveMember.Do(ctx, skep, api.Removal{Key: second}))
	for _, typed := range []string{" @ADA ", protocol.Npub(ada)} {
		person, err := resume(typed)
		require.NoError(t, err)
		require.Equal(t, ada, person.Pubkey)
	}

	owner, err := api.SetRole.Call(ctx, skep, api.RoleChange{Key: "This computer", Role: "owner"})
	require.NoError(t, err)
	require.NotEqual(t, impostor, owner.Pubkey)
}

func TestTheAuditLogNamesAChangeOfChannelRoleAndThisComputer(t *testing.T) {
	t.Parallel()
	skep, ctx := apptest.Start(t), t.Context()
	admitNamed(t, skep, "Ada")
	latest := func() string {
		entries, err := api.ListAudit.Call(ctx, skep, api.AuditQuery{Limit: 1})
		require.NoError(t, err)
		e := entries[0]
		return e.ActorName + "|" + e.Words.Title + "|" + e.Words.Object + "|" + e.Words.Detail
	}

	require.NoError(t, api.AddToChannel.Do(ctx, skep, api.ChannelRole{Channel: "general", Key: "Ada"}))
	require.NoError(t, api.AddToChannel.Do(ctx, skep, api.ChannelRole{Channel: "general", Key: "Ada", Role: "owner"}))
	require.Equal(t, "This computer|Channel role changed|#general|Ada, from member to owner", latest())

	require.NoError(t, api.AddToChannel.Do(ctx, skep, api.ChannelRole{Channel: "general", Key: "host", Role: "admin"}))
	require.Equal(t, "This computer|Channel role changed|#general|This computer, from owner to admin", latest())
}
