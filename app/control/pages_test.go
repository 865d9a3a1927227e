package control_test

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/app/apptest"
	"github.com/skep-relay/skep/app/control/api"
	"github.com/skep-relay/skep/relay/feature/invite"
	"github.com/skep-relay/skep/relay/protocol"
	. "github.com/skep-relay/skep/relay/relaytest"
)

func TestMembersAndInvitesArePagedAndSearched(t *testing.T) {
	t.Parallel()
	skep := apptest.Start(t)
	wire := skep.Wire()
	party := answerOf(t, skep, api.CreateInvite, api.NewInvite{Terms: invite.Terms{Label: "Party"}})
	var keys []string
	for i := range 5 {
		key := protocol.NewSigner()
		keys = append(keys, key.Public())
		require.Equal(t, http.StatusOK, wire.Post(key, "/api/invites/claim", F{"code": party.Code}).Status)
		wire.Connect(key).Publish(protocol.KindProfile, fmt.Sprintf(`{"name":"Zoë %d"}`, i))
	}
	skep.Clock.Advance(time.Second)
	answerOf(t, skep, api.CreateInvite, api.NewInvite{Terms: invite.Terms{Label: "Unused"}})
	answerOf(t, skep, api.RemoveMember, api.Removal{Key: keys[4]})

	all := answerOf(t, skep, api.ListMembers, nil)
	page := answerOf(t, skep, api.PageMembers, api.PageQuery{Skip: 1, Limit: 2})
	require.Equal(t, api.PageCounts{Total: len(all), Found: len(all)}, page.PageCounts)
	require.Equal(t, all[1:3], page.Rows)
	for search, found := range map[string]int{" ZOË ": 4, "zoë 2": 1, protocol.Npub(keys[0]): 1, "owner": 1, "%": 0} {
		page := answerOf(t, skep, api.PageMembers, api.PageQuery{Search: search, Limit: 3})
		require.Equal(t, api.PageCounts{Total: len(all), Found: found}, page.PageCounts, search)
		require.Len(t, page.Rows, min(found, 3), search)
	}
	require.ErrorContains(t, api.PageMembers.Do(t.Context(), skep, api.PageQuery{Skip: -1}), "skip must be")

	for _, q := range []api.PageQuery{{Skip: 1}, {Search: "part"}, {Search: "zoë 3"}} {
		rows := answerOf(t, skep, api.PageInvites, q).Rows
		require.Len(t, rows, 1)
		require.Equal(t, []any{"Party", 5, "Zoë 0"}, []any{rows[0].Label, rows[0].People, rows[0].First.Name})
	}

	joined := answerOf(t, skep, api.PageJoined, api.JoinedQuery{
		ByID: api.ByID{ID: party.ID}, PageQuery: api.PageQuery{Skip: 3},
	}).Rows
	require.Len(t, joined, 2)
	require.Equal(t, []any{keys[3], false, true}, []any{joined[0].Pubkey, joined[0].Gone, joined[1].Gone})
}

func TestAChangeIsPushedAndTalkIsNone(t *testing.T) {
	t.Parallel()
	skep := apptest.Start(t)
	ann := skep.Wire().Connect(skep.Wire().Member())
	channel := ann.CreateChannel("open")
	before := answerOf(t, skep, api.AwaitChange, api.SinceVersion{})

	ann.Publish(protocol.KindMessage, "hello", "h|"+channel)
	require.Equal(t, before, answerOf(t, skep, api.AwaitChange, api.SinceVersion{}))

	heard := make(chan api.ChangeVersion)
	go func() {
		after, _ := api.AwaitChange.Call(t.Context(), skep, api.SinceVersion{Since: before.Version})
		heard <- after
	}()
	ann.Publish(protocol.KindProfile, `{"name":"Ann"}`)
	require.NotContains(t, []string{"", before.Version}, (<-heard).Version)
}
