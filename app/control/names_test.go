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

func TestNothingIsGrantedToAName(t *testing.T) {
	t.Parallel()
	skep, ctx := apptest.Start(t), t.Context()
	impostor, leaver := admitNamed(t, skep, "Ada"), admitNamed(t, skep, "Bob")

	for what, err := range map[string]error{
		"a role":        api.SetRole.Do(ctx, skep, api.RoleChange{Key: "Ada", Role: "owner"}),
		"its rehearsal": api.SetRole.Rehearsal().Do(ctx, skep, api.RoleChange{Key: "Ada", Role: "owner"}),
		"scopes":        api.SetScopes.Do(ctx, skep, api.ScopesChange{Key: "@ada"}),
		"a channel":     api.AddToChannel.Do(ctx, skep, api.ChannelRole{Channel: "general", Key: "Ada"}),
		"the allowlist": api.Allow.Do(ctx, skep, api.NewAllowed{Key: "Ada"}),
		"a handover":    api.RemoveMember.Do(ctx, skep, api.Removal{Key: leaver, Heir: new("Ada")}),
		"a rejoin link": api.CreateRejoinLink.Do(ctx, skep, api.ByKey{Key: "Ada"}),
		"a rejoin":      api.AdmitRejoin.Do(ctx, skep, api.Rejoin{ID: "any", Member: "Ada"}),
	} {
		require.ErrorContains(t, err, "this needs a key. "+protocol.Npub(impostor), what)
	}

	holder, err := api.FindPerson.Call(ctx, skep, api.ByKey{Key: "Ada"})
	require.NoError(t, err)
	require.Equal(t, impostor, holder.Pubkey)
	require.NoError(t, api.RemoveMember.Do(ctx, skep, api.Removal{Key: "Bob", Heir: new("host")}))
}

func TestTheAuditLogNamesAChangeOfChannelRoleAndThisComputer(t *testing.T) {
	t.Parallel()
	skep, ctx := apptest.Start(t), t.Context()
	ada := admitNamed(t, skep, "Ada")
	latest := func() string {
		entries, err := api.ListAudit.Call(ctx, skep, api.AuditQuery{Limit: 1})
		require.NoError(t, err)
		e := entries[0]
		return e.ActorName + "|" + e.Words.Title + "|" + e.Words.Object + "|" + e.Words.Detail
	}

	require.NoError(t, api.AddToChannel.Do(ctx, skep, api.ChannelRole{Channel: "general", Key: ada}))
	require.NoError(t, api.AddToChannel.Do(ctx, skep, api.ChannelRole{Channel: "general", Key: ada, Role: "owner"}))
	require.Equal(t, "This computer|Channel role changed|#general|Ada, from member to owner", latest())

	require.NoError(t, api.AddToChannel.Do(ctx, skep, api.ChannelRole{Channel: "general", Key: "host", Role: "admin"}))
	require.Equal(t, "This computer|Channel role changed|#general|This computer, from owner to admin", latest())
}
