package doctor_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/app/control/api"
	"github.com/skep-relay/skep/relay/core/ingest"
	"github.com/skep-relay/skep/relay/feature/invite"
	"github.com/skep-relay/skep/relay/feature/member"
	"github.com/skep-relay/skep/relay/protocol"
	. "github.com/skep-relay/skep/relay/relaytest"
)

func TestAGuestIsFixedOnlyWhenTheirLinkLetsThemIn(t *testing.T) {
	t.Parallel()
	p := newFixture(t)
	guest, code := protocol.NewSigner(), p.wire.Invite(F{"ttl_secs": 60})
	p.Clock.Advance(time.Minute)
	require.Equal(t, "invite_expired", p.wire.Claim(guest, code).Refusal().Text)

	require.NoError(t, api.SetPolicy.Do(t.Context(), p, api.Policy{Terms: "Be kind."}))
	add := p.await(protocol.CauseInviteExpired).Fix
	require.Contains(t, add.Confirm, "join policy")
	require.NoError(t, p.Apply(t.Context(), *add))

	p.set("allowlist", true)
	entry := p.await(protocol.CauseInviteExpired)
	require.False(t, entry.Cured)
	require.Equal(t, "It is not on the allowlist.", entry.Now)
	require.NoError(t, p.Apply(t.Context(), *entry.Fix))

	require.True(t, p.await(protocol.CauseInviteExpired).Cured)
	require.Equal(t, "already_member", p.wire.Claim(guest, code).Get("status").Str)
}

func TestAGuestWhoAcceptsThePolicyIsFixed(t *testing.T) {
	t.Parallel()
	p := newFixture(t)
	policy, err := api.SetPolicy.Call(t.Context(), p, api.Policy{Terms: "Be kind."})
	require.NoError(t, err)
	guest, code := protocol.NewSigner(), p.wire.Invite(F{})
	p.wire.Claim(guest, code)
	require.False(t, p.await(protocol.CausePolicyRequired).Cured)

	accepted := p.wire.Post(nil, "/api/invites/accept-policy", F{"code": code, "policy_version": policy.Version})
	claim := F{"code": code, "policy_receipt": accepted.Get("receipt").Str}
	require.Equal(t, http.StatusOK, p.wire.Post(guest, "/api/invites/claim", claim).Status)
	require.True(t, p.await(protocol.CausePolicyRequired).Cured)
}

func TestARetiredKeyIsNotOfferedAWayBack(t *testing.T) {
	t.Parallel()
	p := newFixture(t)
	p.wire.Operate(func(tx *ingest.Tx) error {
		return tx.Roster().Depart(member.Departure{From: p.key.Public(), To: protocol.NewSigner().Public()})
	})
	require.False(t, p.signsIn(p.key)())

	entry := p.await(protocol.CauseNotMember)
	require.False(t, entry.Cured)
	require.Nil(t, entry.Fix)
}

func TestAnIdleReaderRaisesNoAlarm(t *testing.T) {
	t.Parallel()
	p := newFixture(t)
	p.do("PUT", "/members/"+p.key.Public()+"/scopes", F{"scopes": L{"messages:read"}})
	reader := p.wire.Connect(p.key)

	require.False(t, reader.Try(protocol.KindPresence, "online").Accepted)
	require.False(t, reader.Try(protocol.KindAppData, "", "d|read-state").Accepted)
	require.Empty(t, p.wire.Causes())

	require.False(t, reader.Try(1, "hello").Accepted)
	p.await(protocol.CauseScopeMissing)
}

func TestABrowserThatWasToldItIsPrivateIsLogged(t *testing.T) {
	t.Parallel()
	p := newFixture(t)
	p.set("open", true)
	p.wire.Post(nil, "/chat/turned-away", F{})
	require.Empty(t, p.wire.Causes())

	p.set("open", false)
	p.wire.Post(nil, "/chat/turned-away", F{})
	require.Equal(t, "invites", p.await(invite.CauseNoInvite).Fix.Screen)
}
