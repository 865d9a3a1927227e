package control_test

import (
	"errors"
	"net/http"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/app/apptest"
	"github.com/skep-relay/skep/app/config"
	"github.com/skep-relay/skep/app/control/api"
	"github.com/skep-relay/skep/app/control/client"
	"github.com/skep-relay/skep/app/daemon"
	"github.com/skep-relay/skep/relay/feature/invite"
	"github.com/skep-relay/skep/relay/protocol"
	. "github.com/skep-relay/skep/relay/relaytest"
)

func TestGuestIsListedNarrowedAndRemoved(t *testing.T) {
	t.Parallel()
	skep, guest, ctx := apptest.Start(t), protocol.NewSigner(), t.Context()
	wire := skep.Wire()
	policy, err := api.SetPolicy.Call(ctx, skep, api.Policy{Terms: "Be kind."})
	require.NoError(t, err)
	var minted invite.Minted
	require.NoError(t, skep.Do(ctx, http.MethodPost, "/invites", nil, &minted))
	require.Equal(t, new(1), minted.MaxUses)

	consent := F{"code": minted.Code, "policy_version": policy.Version}
	receipt := wire.Post(nil, "/api/invites/accept-policy", consent).Get("receipt")
	require.Equal(t, 200,
		wire.Post(guest, "/api/invites/claim", F{"code": minted.Code, "policy_receipt": receipt.String()}).Status)
	client := wire.Connect(guest)
	client.Publish(0, `{"name":"guest"}`)

	person := api.Person{Pubkey: guest.Public(), Npub: protocol.Npub(guest.Public()), Name: "guest"}
	invites, err := api.ListInvites.Call(ctx, skep, nil)
	require.NoError(t, err)
	require.Equal(t, invite.Exhausted, invites[0].State)
	require.Equal(t, []api.Person{person}, invites[0].Joined)
	accepted, err := api.ListAcceptances.Call(ctx, skep, nil)
	require.NoError(t, err)
	require.Equal(t, []api.Acceptance{{Person: person, Version: policy.Version, AcceptedAt: skep.Clock.Now().Unix()}},
		accepted)

	scopes, err := api.SetScopes.Call(ctx, skep, api.ScopesChange{
		Key: person.Npub, Scopes: []string{"Messages:Read, channels:read", "messages:read"},
	})
	require.NoError(t, err)
	require.Equal(t, api.Scopes{Scopes: []string{"channels:read", "messages:read"}}, scopes)
	require.False(t, client.Try(1, "read-only").Accepted)

	require.NoError(t, api.RemoveMember.Do(ctx, skep, api.Removal{Key: person.Npub}))
	client.Ended()
}

func TestBadInputChangesNothing(t *testing.T) {
	t.Parallel()
	skep, ctx := apptest.Start(t), t.Context()
	for _, c := range []struct {
		method, path string
		body         any
		status       int
	}{
		{"POST", "/invites", F{"maxuses": 5}, 400},
		{"POST", "/invites", F{"ttl_secs": "long"}, 400},
		{"POST", "/setup", F{"name": "Hive", "owner": "nobody", "agents_via_owner": true}, 400},
		{"POST", "/communities", F{"host": "team.example.com", "owner": "nobody"}, 400},
		{"PATCH", "/settings", F{"open": true, "allowlist": "maybe"}, 400},
		{"PATCH", "/settings", F{"open": true, "tls-cert": "alone.pem"}, 400},
		{"PATCH", "/settings", F{"open": true, "listen": "1"}, 409},
		{"GET", "/members?community=nowhere", nil, 404},
		{"GET", "/nothing", nil, 404},
	} {
		var refusal *api.Error
		require.ErrorAs(t, skep.Do(ctx, c.method, c.path, c.body, nil), &refusal, c)
		require.Equal(t, c.status, refusal.Status, "%v: %v", c, refusal)
	}
	status, err := api.GetStatus.Call(ctx, skep, nil)
	require.NoError(t, err)
	require.Equal(t, api.Running, status.State)
	require.False(t, status.SetupDone || status.Open || status.AgentsViaOwner)
	communities, err := api.ListCommunities.Call(ctx, skep, nil)
	require.NoError(t, err)
	require.Len(t, communities, 1)
}

func TestCommandsTakeTurnsWithNoDaemon(t *testing.T) {
	t.Parallel()
	skep := apptest.Start(t)
	skep.Stop()
	cfg, err := config.Load(config.Sources{})
	require.NoError(t, err)

	var commands sync.WaitGroup
	for range 3 {
		commands.Go(func() {
			operator, err := client.Connect(t.Context(), daemon.Options{Dir: skep.Dir, Config: cfg, Log: t.Output()})
			if assert.NoError(t, err) {
				_, err = api.CreateInvite.Call(t.Context(), operator, api.NewInvite{Terms: invite.Terms{}})
				assert.NoError(t, errors.Join(err, operator.Close()))
			}
		})
	}
	commands.Wait()

	// A start waits for a command too.
	command, err := client.Connect(t.Context(), daemon.Options{Dir: skep.Dir, Config: cfg, Log: t.Output()})
	require.NoError(t, err)
	time.AfterFunc(100*time.Millisecond, func() { assert.NoError(t, command.Close()) })
	require.NoError(t, skep.Restart())
	invites, err := api.ListInvites.Call(t.Context(), skep, nil)
	require.NoError(t, err)
	require.Len(t, invites, 3)
}
