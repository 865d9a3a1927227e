package backup_test

import (
	"net/http"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/app/apptest"
	"github.com/skep-relay/skep/app/control/api"
	"github.com/skep-relay/skep/relay/feature/invite"
	"github.com/skep-relay/skep/relay/feature/workflow"
	"github.com/skep-relay/skep/relay/protocol"
	. "github.com/skep-relay/skep/relay/relaytest"
)

// A grant allows something. It returns how to close that, and how to try it.
type grant func(t *testing.T, skep *apptest.Skep) (shut func(), opens func() bool)

func enters(skep *apptest.Skep, key *protocol.Signer) bool {
	return skep.Wire().Dial().Auth(key).Accepted
}

func joins(skep *apptest.Skep, code string) bool {
	return skep.Wire().Claim(protocol.NewSigner(), code).Status == http.StatusOK
}

// memberGrant is a member's right to write.
func memberGrant(shut func(t *testing.T, skep *apptest.Skep, key string)) grant {
	return func(t *testing.T, skep *apptest.Skep) (func(), func() bool) {
		key := skep.Wire().Member()
		return func() { shut(t, skep, key.Public()) }, func() bool {
			return enters(skep, key) && skep.Wire().Connect(key).Try(protocol.KindNote, "").Accepted
		}
	}
}

// channelGrant is a guest's right to write in a channel.
func channelGrant(visibility string, joined bool, shut func(owner *Client, h, guest string)) grant {
	return func(_ *testing.T, skep *apptest.Skep) (func(), func() bool) {
		owner, guest := skep.Wire().Connect(skep.Wire().Member()), skep.Wire().Member()
		h := "h|" + owner.CreateChannel(visibility)
		if joined {
			owner.Publish(protocol.KindPutUser, "", h, "p|"+guest.Public())
		}
		return func() { shut(owner, h, "p|"+guest.Public()) }, func() bool {
			return skep.Wire().Connect(guest).Try(protocol.KindMessage, "hello", h).Accepted
		}
	}
}

func hookGrant(shut func(t *testing.T, skep *apptest.Skep, id string)) grant {
	return func(t *testing.T, skep *apptest.Skep) (func(), func() bool) {
		hook := must(api.CreateWebhook.Call(t.Context(), skep, api.NewWebhook{Name: "builds", Channel: "general"}))
		return func() { shut(t, skep, hook.ID) }, func() bool { return calls(skep, hook) }
	}
}

func calls(skep *apptest.Skep, hook api.Saved) bool {
	return skep.Wire().Post(nil, "/hooks/"+hook.ID+"?secret="+hook.Secret, F{"text": "built"}).Status < 300
}

var grants = map[string]grant{
	"ban": memberGrant(func(t *testing.T, skep *apptest.Skep, key string) {
		must(api.AddBan.Call(t.Context(), skep, api.NewRestriction{Key: key, Penalty: api.Penalty{}}))
	}),
	"made a guest": memberGrant(func(t *testing.T, skep *apptest.Skep, key string) {
		must(api.SetRole.Call(t.Context(), skep, api.RoleChange{Key: key, Role: "guest"}))
	}),
	"timeout": memberGrant(func(t *testing.T, skep *apptest.Skep, key string) {
		must(api.AddTimeout.Call(t.Context(), skep, api.NewRestriction{
			Key: key, Penalty: api.Penalty{Seconds: new(int64(3600))},
		}))
	}),
	"removal": memberGrant(func(t *testing.T, skep *apptest.Skep, key string) {
		require.NoError(t, api.RemoveMember.Do(t.Context(), skep, api.Removal{Key: key}))
	}),
	"pause": memberGrant(func(t *testing.T, skep *apptest.Skep, key string) {
		must(api.SetPaused.Call(t.Context(), skep, api.PauseChange{
			Key: key, Paused: true,
		}))
	}),
	"scopes": memberGrant(func(t *testing.T, skep *apptest.Skep, key string) {
		must(api.SetScopes.Call(t.Context(), skep, api.ScopesChange{Key: key, Scopes: []string{"messages:read"}}))
	}),
	"rejoin": memberGrant(func(t *testing.T, skep *apptest.Skep, key string) {
		require.True(t, claimsTicket(skep, must(api.CreateRejoinLink.Call(t.Context(), skep, api.ByKey{Key: key})).URL))
	}),
	"role": func(t *testing.T, skep *apptest.Skep) (func(), func() bool) {
		admin := skep.Wire().Admin()
		return func() {
				must(api.SetRole.Call(t.Context(), skep, api.RoleChange{
					Key: admin.Public(), Role: "member",
				}))
			},
			func() bool { return skep.Wire().Post(admin, "/api/invites", F{}).Status == http.StatusOK }
	},
	"allowlist": func(t *testing.T, skep *apptest.Skep) (func(), func() bool) {
		key := must(api.Allow.Call(t.Context(), skep, api.NewAllowed{Key: protocol.NewSigner().Public()})).Pubkey
		return func() { require.NoError(t, api.Disallow.Do(t.Context(), skep, api.ByKey{Key: key})) },
			func() bool { return len(must(api.ListAllowed.Call(t.Context(), skep, nil))) > 0 }
	},
	"membership": channelGrant("private", true, func(owner *Client, h, guest string) {
		owner.Publish(protocol.KindRemoveUser, "", h, guest)
	}),
	"membership in a deleted channel": channelGrant("private", true, func(owner *Client, h, guest string) {
		owner.Publish(protocol.KindRemoveUser, "", h, guest)
		owner.Publish(protocol.KindDeleteChannel, "", h)
	}),
	"made private": channelGrant("open", false, func(owner *Client, h, _ string) {
		owner.Publish(protocol.KindEditChannel, "", h, "visibility|private")
	}),
	"archived": channelGrant("open", true, func(owner *Client, h, _ string) {
		owner.Publish(protocol.KindEditChannel, "", h, "archived|true")
	}),
	"revoked invite": func(t *testing.T, skep *apptest.Skep) (func(), func() bool) {
		minted := must(api.CreateInvite.Call(t.Context(), skep, api.NewInvite{Terms: invite.Terms{}}))
		return func() { require.NoError(t, api.RevokeInvite.Do(t.Context(), skep, api.ByID{ID: minted.ID})) },
			func() bool { return joins(skep, minted.Code) }
	},
	"used invite": func(t *testing.T, skep *apptest.Skep) (func(), func() bool) {
		code := skep.Wire().Post(skep.Wire().Admin(), "/api/invites", F{"max_uses": 2}).Get("code").Str
		return func() { require.True(t, joins(skep, code)) }, func() bool { return joins(skep, code) }
	},
	"rotated webhook": hookGrant(func(t *testing.T, skep *apptest.Skep, id string) {
		must(api.RotateWebhook.Call(t.Context(), skep, api.ByID{
			ID: id,
		}))
	}),
	"deleted webhook": hookGrant(func(t *testing.T, skep *apptest.Skep, id string) {
		require.NoError(t, api.DeleteWorkflow.Do(t.Context(), skep, api.ByID{ID: id}))
	}),
	"disabled webhook": hookGrant(func(t *testing.T, skep *apptest.Skep, id string) {
		require.NoError(t, api.EnableWorkflow.Do(t.Context(), skep, api.WorkflowSwitch{ID: id, Enabled: false}))
	}),
	"approval": func(t *testing.T, skep *apptest.Skep) (func(), func() bool) {
		const source = "name: ask\ntrigger: {on: webhook}\n" +
			"steps: [{id: a, action: request_approval, from: any, message: go}]"
		id := must(api.CreateWorkflow.Call(t.Context(), skep, api.NewWorkflow{Channel: "general", YAML: source})).ID
		must(api.TestWorkflow.Call(t.Context(), skep, api.ByID{ID: id}))
		run := func() api.Run { return must(api.ListRuns.Call(t.Context(), skep, api.ByID{ID: id}))[0] }
		waits := func() bool { return run().Status == workflow.WaitingApproval }
		require.Eventually(t, waits, Patience, time.Millisecond)
		return func() { require.NoError(t, api.DecideRun.Do(t.Context(), skep, api.Decision{ID: run().ID})) }, waits
	},
	"repository": func(_ *testing.T, skep *apptest.Skep) (func(), func() bool) {
		owner, guest := skep.Wire().Connect(skep.Wire().Member()), skep.Wire().Member()
		owner.Publish(protocol.KindRepository, "", "d|plans", "buzz-channel|"+owner.CreateChannel("private", guest))
		inner := owner.CreateChannel("private")
		return func() { owner.Publish(protocol.KindRepository, "", "d|plans", "buzz-channel|"+inner) },
			func() bool { return len(skep.Wire().Connect(guest).Query(F{"kinds": L{protocol.KindRepository}})) > 0 }
	},
	"address": func(t *testing.T, skep *apptest.Skep) (func(), func() bool) {
		must(api.AddHost.Call(t.Context(), skep, api.NewHost{URL: "http://old.localhost"}))
		return func() { require.NoError(t, api.RemoveHost.Do(t.Context(), skep, api.ByHost{Host: "old.localhost"})) },
			func() bool {
				return skep.Wire().At("old.localhost").Get(nil, "/api/join-policy").Status == http.StatusOK
			}
	},
}

func claimsTicket(skep *apptest.Skep, link string) bool {
	const codeLength = 26
	claim := F{"code": link[len(link)-codeLength:]}
	return skep.Wire().Post(protocol.NewSigner(), "/api/tickets/claim", claim).Status == http.StatusOK
}

// A wayBack makes a copy of a Skep, and returns how to go back to it.
type wayBack func(t *testing.T, skep *apptest.Skep) (goBack func())

var waysBack = map[string]wayBack{
	"a snapshot": func(t *testing.T, skep *apptest.Skep) func() {
		snapshot := must(api.TakeSnapshot.Call(t.Context(), skep, nil))
		return func() {
			require.True(t, must(api.RestoreSnapshot.Call(t.Context(), skep, api.ByName{
				Name: snapshot.Name,
			})).Running)
		}
	},
	"a snapshot, from a destroyed database": func(t *testing.T, skep *apptest.Skep) func() {
		snapshot := must(api.TakeSnapshot.Call(t.Context(), skep, nil))
		return func() {
			skep.Stop()
			require.NoError(t, os.WriteFile(filepath.Join(skep.Dir, "skep.db"), make([]byte, 8192), 0o600))
			require.Error(t, skep.Restart())
			require.False(t, must(api.RestoreSnapshot.Call(t.Context(), skep, api.ByName{
				Name: snapshot.Name,
			})).AccessLost)
		}
	},
	"a backup, twice with no start between": func(t *testing.T, skep *apptest.Skep) func() {
		archive := backUp(t, skep)
		return func() {
			skep.Stop()
			require.NoError(t, os.RemoveAll(filepath.Join(skep.Dir, "access")))
			must(restoreInto(t, skep.Dir, archive, passphrase, true))
			must(restoreInto(t, skep.Dir, archive, passphrase, true))
			require.NoError(t, skep.Restart())
		}
	},
}

func TestGoingBackRestoresNoAccess(t *testing.T) {
	t.Parallel()
	for way, prepare := range waysBack {
		t.Run(way, func(t *testing.T) {
			t.Parallel()
			skep, ctx := apptest.Start(t), t.Context()
			bystander, link := skep.Wire().Member(), must(api.CreateChatLink.Call(ctx, skep, nil)).URL
			hook := must(api.CreateWebhook.Call(ctx, skep, api.NewWebhook{Name: "kept", Channel: "general"}))
			shut, opens := map[string]func(){}, map[string]func() bool{}
			for name, open := range grants {
				shut[name], opens[name] = open(t, skep)
				require.True(t, opens[name](), name)
			}
			goBack := prepare(t, skep)

			skep.Clock.Advance(time.Second)
			skep.Wire().Connect(bystander).Publish(protocol.KindNote, "undone")
			newcomer, hook := skep.Wire().Member(), must(api.RotateWebhook.Call(ctx, skep, api.ByID{ID: hook.ID}))
			require.True(t, claimsTicket(skep, link))
			for _, f := range shut {
				f()
			}
			goBack()

			skep.Clock.Advance(time.Second)
			for name := range grants {
				require.False(t, opens[name](), name)
			}
			require.False(t, claimsTicket(skep, link))
			require.False(t, enters(skep, newcomer))
			notes := F{"kinds": L{protocol.KindNote}, "authors": L{bystander.Public()}}
			require.Empty(t, skep.Wire().Connect(bystander).Query(notes))
			require.True(t, calls(skep, hook), "the new secret works")
			must(api.VerifyAudit.Call(ctx, skep, api.AuditCheck{}))
		})
	}
}

func TestABackupBringsBackNoOldKeySettingOwnerOrPolicy(t *testing.T) {
	t.Parallel()
	skep, ctx := apptest.Start(t), t.Context()
	owner, code := protocol.NewSigner().Public(), must(api.CreateInvite.Call(ctx, skep, api.NewInvite{
		Terms: invite.Terms{},
	})).Code
	must(api.SetUp.Call(ctx, skep, api.Setup{Owner: protocol.NewSigner().Public()}))
	must(api.ChangeSettings.Call(ctx, skep, map[string]any{"open": true}))
	archive := backUp(t, skep)

	must(api.ChangeSettings.Call(ctx, skep, map[string]any{"open": false}))
	must(api.SetUp.Call(ctx, skep, api.Setup{Owner: owner}))
	must(api.SetPolicy.Call(ctx, skep, api.Policy{Terms: "Be kind."}))
	formerHost, host := skep.Wire().HostKey, must(api.RotateHostKey.Call(ctx, skep, nil)).HostPubkey
	must(restoreInto(t, skep.Dir, archive, passphrase, true))
	require.Equal(t, host, must(api.GetStatus.Call(ctx, skep, nil)).HostPubkey)
	require.False(t, enters(skep, formerHost))

	relayKey := must(api.RotateRelayKey.Call(ctx, skep, nil)).RelayPubkey
	must(restoreInto(t, skep.Dir, archive, passphrase, true))

	status := must(api.GetStatus.Call(ctx, skep, nil))
	require.Equal(t, []string{relayKey, owner}, []string{status.RelayPubkey, status.OwnerPubkey})
	require.False(t, enters(skep, protocol.NewSigner()))
	require.Equal(t, "join_policy_required", skep.Wire().Claim(protocol.NewSigner(), code).Refusal().Text)
}

func TestWhatOneRestoreUndidTheNextDoesNotReopen(t *testing.T) {
	t.Parallel()
	skep, ctx := apptest.Start(t), t.Context()
	monday := must(api.TakeSnapshot.Call(ctx, skep, nil))
	shut, opens := grants["membership"](t, skep)
	skep.Clock.Advance(time.Second)
	tuesday := must(api.TakeSnapshot.Call(ctx, skep, nil))
	shut()

	must(api.RestoreSnapshot.Call(ctx, skep, api.ByName{Name: monday.Name}))
	must(api.RestoreSnapshot.Call(ctx, skep, api.ByName{Name: tuesday.Name}))
	require.False(t, opens())
}

func TestANewerBackupIsRestoredAsItIs(t *testing.T) {
	t.Parallel()
	skep, standby := apptest.Start(t), apptest.Start(t)
	owner, guest := skep.Wire().Connect(skep.Wire().Member()), skep.Wire().Member()
	h := "h|" + owner.CreateChannel("private")
	must(restoreInto(t, standby.Dir, backUp(t, skep), passphrase, true))

	owner.Publish(protocol.KindPutUser, "", h, "p|"+guest.Public())
	must(restoreInto(t, standby.Dir, backUp(t, skep), passphrase, true))
	standby.Wire().Connect(guest).Publish(protocol.KindMessage, "hello", h)
}

func TestARestoreSaysWhenNoRecordOfAccessIsLeft(t *testing.T) {
	t.Parallel()
	skep := apptest.Start(t)
	snapshot := must(api.TakeSnapshot.Call(t.Context(), skep, nil))
	skep.Stop()
	require.NoError(t, os.Remove(filepath.Join(skep.Dir, "skep.db")))
	require.NoError(t, os.RemoveAll(filepath.Join(skep.Dir, "access")))
	require.Error(t, skep.Restart())

	restored := must(api.RestoreSnapshot.Call(t.Context(), skep, api.ByName{Name: snapshot.Name}))
	require.True(t, restored.Running && restored.AccessLost)
}
