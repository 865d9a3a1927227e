package desktop

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/app/apptest"
	"github.com/skep-relay/skep/app/control/api"
	"github.com/skep-relay/skep/relay/feature/invite"
	"github.com/skep-relay/skep/relay/protocol"
)

func TestANewcomerToAnyCommunityIsNewsOnce(t *testing.T) {
	ctx, s := t.Context(), apptest.Start(t)
	require.NoError(t, api.AddCommunity.Do(ctx, s, api.NewCommunity{Host: "http://second.test"}))

	ask := func(host string) {
		client := *s.Client
		client.Community = host
		minted, err := api.CreateInvite.Call(ctx, &client, api.NewInvite{Terms: invite.Terms{NeedsApproval: true}})
		require.NoError(t, err)
		claim := s.Wire().At(host).Claim(protocol.NewSigner(), minted.Code)
		require.Equal(t, invite.ErrWaiting.Text, claim.Refusal().Text)
	}

	newcomers := waitingNewcomers{client: s.Client}
	require.Empty(t, newcomers.news(ctx))

	ask("second.test")
	require.Contains(t, newcomers.news(ctx), "choose their community")
	require.Empty(t, newcomers.news(ctx))

	ask(s.Addr)
	require.Contains(t, newcomers.news(ctx), "2 newcomers are waiting")
}
