package doctor_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/app/apptest"
	"github.com/skep-relay/skep/app/control/api"
	"github.com/skep-relay/skep/app/doctor"
	"github.com/skep-relay/skep/relay/base/auth"
	"github.com/skep-relay/skep/relay/base/monitor"
	"github.com/skep-relay/skep/relay/base/settings"
	"github.com/skep-relay/skep/relay/protocol"
	. "github.com/skep-relay/skep/relay/relaytest"
	"github.com/skep-relay/skep/relay/relaytest/mediatest"
	"github.com/skep-relay/skep/relay/transport/socket"
	"github.com/skep-relay/skep/storage/redis/redistest"
)

// fixture is a Skep with a member, for a test to be refused by.
type fixture struct {
	*apptest.Skep
	t    *testing.T
	wire *Server
	key  *protocol.Signer
}

func newFixture(t *testing.T, flags ...string) *fixture {
	skep := apptest.Start(t, flags...)
	wire := skep.Wire()
	return &fixture{skep, t, wire, wire.Member()}
}

// do calls the control API, and returns the reply.
func (p *fixture) do(method, path string, body any) (reply map[string]any) {
	p.t.Helper()
	var out any
	require.NoError(p.t, p.Do(p.t.Context(), method, path, body, &out))
	reply, _ = out.(map[string]any)
	return reply
}

func (p *fixture) set(name string, value any) { p.do("PATCH", "/settings", F{name: value}) }

// entries returns the door log's entries of a cause.
func (p *fixture) entries(cause protocol.Cause) []doctor.Refusal {
	p.t.Helper()
	log, err := api.GetDoorLog.Call(p.t.Context(), p, nil)
	require.NoError(p.t, err)
	i := slices.IndexFunc(log, func(g doctor.Refusals) bool { return g.Cause == cause })
	if i < 0 {
		return nil
	}
	require.NotEmpty(p.t, log[i].Title)
	return log[i].Entries
}

// await returns the one entry of a cause, which a closing socket may be late to make.
func (p *fixture) await(cause protocol.Cause) doctor.Refusal {
	p.t.Helper()
	require.Eventually(p.t, func() bool { return len(p.entries(cause)) > 0 }, Patience, time.Millisecond,
		"no %s among %v", cause, p.wire.Causes())
	require.Len(p.t, p.entries(cause), 1)
	return p.entries(cause)[0]
}

// attempt tries to get in, and reports whether it did.
type attempt func() bool

var anything = []F{{"kinds": L{1}}}

func (p *fixture) signsIn(key *protocol.Signer, tags ...protocol.Tag) attempt {
	return func() bool { return p.wire.Dial().Auth(key, tags...).Accepted }
}

func (p *fixture) posts(key *protocol.Signer, tags ...string) attempt {
	kind := 1
	if len(tags) > 0 {
		kind = 9
	}
	return func() bool { return p.wire.Connect(key).Try(kind, "hello", tags...).Accepted }
}

func (p *fixture) sends(req *http.Request) attempt {
	return func() bool { return p.wire.Send(req).Status < 300 }
}

// claims is a newcomer with a code, who is content once their key gets in.
func (p *fixture) claims(code any) attempt {
	guest := protocol.NewSigner()
	return func() bool {
		p.wire.Claim(guest, code.(string))
		return p.signsIn(guest)()
	}
}

// hook makes a webhook, and returns its id and a call of it.
func (p *fixture) hook(secret string) (string, attempt) {
	saved := p.do("POST", "/webhooks", F{"name": "ci", "channel": "general"})
	return saved["id"].(string), p.callsHook(saved["id"].(string),
		strings.ReplaceAll(secret, "right", saved["secret"].(string)))
}

func (p *fixture) callsHook(id, secret string) attempt {
	req := p.wire.Request(nil, "POST", "/hooks/"+id, F{"text": "built"})
	req.Header.Set("X-Webhook-Secret", secret)
	return p.sends(req)
}

// orphanedHook is a webhook whose owner has been banned.
func (p *fixture) orphanedHook() attempt {
	const id = "0b0e6f0a-52d6-4a53-9c7e-0d6c0a5a4f11"
	owner := p.wire.Connect(p.key)
	saved := owner.Try(30620, "name: ci\ntrigger: {on: webhook}\nsteps: [{id: a, action: send_message, text: hi}]",
		"d|"+id, "h|"+owner.CreateChannel("open"))
	require.True(p.t, saved.Accepted, saved.Text)
	secret := p.do("POST", "/workflows/"+id+"/rotate", nil)["secret"].(string)
	p.do("POST", "/bans", F{"key": p.key.Public()})
	return p.callsHook(id, secret)
}

// refusals provoke each cause. Where there is a button, pressing it must let the caller in.
var refusals = map[string]struct {
	cause  protocol.Cause
	says   string
	button string
	setUp  func(p *fixture) attempt
}{
	"an unknown host": {
		protocol.CauseUnknownHost,
		"asked for hive.example",
		"Add this address",
		func(p *fixture) attempt {
			return func() bool { return p.wire.At("hive.example").Post(p.key, "/query", anything).Status == 200 }
		},
	},
	"an unknown host behind TLS": {
		protocol.CauseUnknownHost,
		"asked for hive.example",
		"Add this address",
		func(p *fixture) attempt {
			req := p.signedFor("https://hive.example", "hive.example")
			req.Header.Set("X-Forwarded-Proto", "https")
			return p.sends(req)
		},
	},
	"a proxy that ends TLS": {
		protocol.CauseWrongURL,
		"signed for https://hive.example but arrived at http://hive.example",
		"Add this address",
		func(p *fixture) attempt {
			p.do("POST", "/hosts", F{"url": "hive.example"})
			return p.sends(p.signedFor("https://hive.example", "hive.example"))
		},
	},
	"a proxy that rewrites Host": {
		protocol.CauseWrongURL,
		"signed for https://hive.example but arrived at http://127.0.0.1",
		"",
		func(p *fixture) attempt {
			return p.sends(p.signedFor("https://hive.example", p.Addr))
		},
	},
	"a web page": {
		protocol.CauseForeignOrigin,
		"origin that is not allowed",
		"Allow this origin",
		func(p *fixture) attempt {
			p.set("cors-origins", "https://first.example")
			req := p.wire.Request(p.key, "POST", "/query", anything)
			req.Header.Set("Origin", "https://app.example")
			return p.sends(req)
		},
	},
	"a slow clock on a socket": {protocol.CauseClockSkew, "300 seconds behind", "", func(p *fixture) attempt {
		c := p.wire.Dial()
		e := p.key.Sign(auth.Answer(c.Challenge, "ws://"+p.Addr), p.Clock.Now().Add(-5*time.Minute))
		c.Send("AUTH", e)
		return func() bool { return c.OK(e.ID).Accepted }
	}},
	"a fast clock in a command": {protocol.CauseClockSkew, "200 seconds ahead", "", func(p *fixture) attempt {
		e := p.wire.Owner.Sign(Draft(9030, "", "p|"+protocol.NewSigner().Public()), p.Clock.Now().Add(200*time.Second))
		return p.sends(p.wire.Request(p.wire.Owner, "POST", "/events", e))
	}},
	"a fast clock in an upload": {protocol.CauseClockSkew, "90 seconds ahead", "", func(p *fixture) attempt {
		file := mediatest.PNG(1, 1)
		token := p.key.Sign(mediatest.Token(p.wire, "upload", "x|"+mediatest.Hash(file)),
			p.Clock.Now().Add(90*time.Second))
		return p.sends(mediatest.Authorize(mediatest.UploadRequest(p.wire, p.key, file), token))
	}},
	"no token": {protocol.CauseNoAuth, "without a NIP-98 token", "", func(p *fixture) attempt {
		return p.sends(p.wire.Request(nil, "POST", "/query", anything))
	}},
	"no AUTH": {protocol.CauseNoAuth, "without answering", "", func(p *fixture) attempt {
		return func() bool { return p.wire.Dial().Submit(p.wire.Sign(p.key, Draft(1, ""))).Accepted }
	}},
	"git with no helper": {protocol.CauseNoAuth, "credential helper", "", func(p *fixture) attempt {
		return p.sends(
			p.wire.Request(nil, "GET", "/git/"+p.key.Public()+"/notes/info/refs?service=git-upload-pack", nil),
		)
	}},
	"silence": {protocol.CauseAuthTimeout, "never answered", "", func(p *fixture) attempt {
		c := p.wire.Dial()
		p.Clock.Advance(socket.AuthDeadline)
		return func() bool { return c.Ended().Reason == "" }
	}},
	"a token for another method": {protocol.CauseBadAuth, "another request", "", func(p *fixture) attempt {
		req := p.wire.Request(p.key, "GET", "/query", nil)
		req.Method = "POST"
		return p.sends(req)
	}},
	"a replayed token": {protocol.CauseReplay, "already used", "", func(p *fixture) attempt {
		again := p.sends(p.wire.Request(p.key, "POST", "/query", anything))
		require.True(p.t, again())
		return again
	}},
	"a stranger": {
		protocol.CauseNotMember,
		"not a member",
		"Add as a member",
		func(p *fixture) attempt { return p.signsIn(protocol.NewSigner()) },
	},
	"a stranger's upload": {protocol.CauseNotMember, "not a member", "Add as a member", func(p *fixture) attempt {
		return p.sends(mediatest.UploadRequest(p.wire, protocol.NewSigner(), mediatest.PNG(1, 1)))
	}},
	"off the allowlist": {protocol.CauseNotAllowlisted, "allowlist", "Add to the allowlist", func(p *fixture) attempt {
		p.set("allowlist", true)
		return p.signsIn(p.key)
	}},
	"an agent": {
		protocol.CauseAgentsOff,
		"member's agent",
		"Turn agents on",
		func(p *fixture) attempt { return p.signsIn(NewAgent(p.key)) },
	},
	"an agent with another's tag": {protocol.CauseBadAttestation, "tag is not valid", "", func(p *fixture) attempt {
		_, tag := NewAgent(p.key)
		return p.signsIn(protocol.NewSigner(), tag)
	}},
	"a paused key": {protocol.CausePaused, "while it was paused", "Resume", func(p *fixture) attempt {
		p.do("PUT", "/members/"+p.key.Public()+"/paused", F{"paused": true})
		return p.posts(p.key)
	}},
	"an agent of a paused key": {protocol.CausePaused, "its owner was paused", "Resume", func(p *fixture) attempt {
		p.do("PUT", "/members/"+p.key.Public()+"/paused", F{"paused": true})
		return p.agentPosts()
	}},
	"all agents paused": {protocol.CausePaused, "all agents were paused", "Resume agents", func(p *fixture) attempt {
		require.NoError(p.t, api.ChangeSettings.Do(p.t.Context(), p, map[string]any{settings.AgentsPaused.Name: true}))
		return p.agentPosts()
	}},
	"a ban": {protocol.CauseBanned, "is banned", "End the ban", func(p *fixture) attempt {
		p.do("POST", "/bans", F{"key": p.key.Public()})
		return p.signsIn(p.key)
	}},
	"an owner's timeout": {protocol.CauseTimedOut, "timeout", "End the timeout", func(p *fixture) attempt {
		_, err := api.AddTimeout.Call(p.t.Context(), p, api.NewRestriction{
			Key: p.key.Public(), Penalty: api.Penalty{Seconds: new(int64(60))},
		})
		require.NoError(p.t, err)
		return p.agentPosts()
	}},
	"an owner's scope": {
		protocol.CauseScopeMissing,
		"messages:write",
		"Grant messages:write",
		func(p *fixture) attempt {
			p.do("PUT", "/members/"+p.key.Public()+"/scopes", F{"scopes": L{"messages:read"}})
			return p.agentPosts()
		},
	},
	"a member who invites": {protocol.CauseRoleMissing, "no owner or admin", "", func(p *fixture) attempt {
		return p.sends(p.wire.Request(p.key, "POST", "/api/invites", F{}))
	}},
	"a private channel": {
		protocol.CauseNotInChannel,
		`private channel "private channel"`,
		"Add to the channel",
		func(p *fixture) attempt {
			return p.posts(p.key, "h|"+p.wire.Connect(p.wire.Member()).CreateChannel("private"))
		},
	},
	"others' private events": {protocol.CauseForbidden, "p-gated", "", func(p *fixture) attempt {
		return p.sends(p.wire.Request(p.key, "POST", "/query", []F{{"kinds": L{protocol.KindGiftWrap}}}))
	}},
	"a quota": {protocol.CauseQuota, "limit of 1 in 60 seconds", "", func(p *fixture) attempt {
		p.set("messages-per-min", 1)
		require.True(p.t, p.posts(p.key)())
		return p.posts(p.key)
	}},
	"Redis down": {protocol.CauseUnavailable, "could not be checked", "", func(p *fixture) attempt {
		redis := redistest.Start(p.t)
		p.set("redis", redis.URL)
		redis.Stop()
		p.wire = p.Wire()
		return p.posts(p.key)
	}},
	"no room for a file": {"file_quota", "does not fit", "", func(p *fixture) attempt {
		p.set("file-quota-mb", 1)
		return p.sends(mediatest.UploadRequest(p.wire, p.key, []byte(strings.Repeat("text ", 200_001))))
	}},
	"a loop": {protocol.CauseLoop, "dropped out again 10 times", "", func(p *fixture) attempt {
		for range monitor.LoopSockets {
			p.wire.Connect(p.key).Close()
		}
		return func() bool { return false }
	}},
	"a mistyped invite": {
		protocol.CauseInviteInvalid,
		"mistyped",
		"Add as a member",
		func(p *fixture) attempt { return p.claims("v2.short") },
	},
	"an expired invite": {protocol.CauseInviteExpired, "has expired", "Add as a member", func(p *fixture) attempt {
		defer p.Clock.Advance(time.Minute)
		return p.claims(p.wire.Invite(F{"ttl_secs": 60}))
	}},
	"a spent invite": {protocol.CauseInviteExhausted, "no uses left", "Add as a member", func(p *fixture) attempt {
		code := p.wire.Invite(F{"max_uses": 1})
		require.True(p.t, p.claims(code)())
		return p.claims(code)
	}},
	"a revoked invite": {protocol.CauseInviteRevoked, "was revoked", "Add as a member", func(p *fixture) attempt {
		code := p.wire.Invite(F{})
		p.do("DELETE", "/invites/"+code, nil)
		return p.claims(code)
	}},
	"a policy not accepted": {protocol.CausePolicyRequired, "join policy", "", func(p *fixture) attempt {
		_, err := api.SetPolicy.Call(p.t.Context(), p, api.Policy{Terms: "Be kind."})
		require.NoError(p.t, err)
		return p.claims(p.wire.Invite(F{}))
	}},
	"a hook cut short": {
		"hook_unknown",
		"cut short",
		"",
		func(p *fixture) attempt { return p.callsHook("0b0e6f0a", "") },
	},
	"a wrong secret": {"hook_wrong_secret", `"ci" with a wrong`, "", func(p *fixture) attempt {
		_, call := p.hook("wrong")
		return call
	}},
	"a disabled hook": {"hook_disabled", "has disabled it", "Enable", func(p *fixture) attempt {
		id, call := p.hook("right")
		p.do("PUT", "/workflows/"+id+"/enabled", F{"enabled": false})
		return call
	}},
	"a hook without authority": {"hook_no_authority", "owner is banned", "Take over", (*fixture).orphanedHook},
}

// signedFor is a query that was signed for one address, and arrives with another Host.
func (p *fixture) signedFor(url, host string) *http.Request {
	req := p.wire.At(host).Request(nil, "POST", "/query", anything)
	req.Header.Set("Authorization", auth.Header(p.wire.Sign(p.key, auth.Token("POST", url+"/query", nil))))
	return req
}

func (p *fixture) agentPosts() attempt {
	p.set("agents-via-owner", true)
	agent := p.wire.Connect(NewAgent(p.key))
	return func() bool { return agent.Try(1, "hello").Accepted }
}

func TestDoorLogNamesEachCauseAndItsButtonCuresIt(t *testing.T) {
	t.Parallel()
	for name, refusal := range refusals {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := newFixture(t)
			getsIn := refusal.setUp(p)
			require.False(t, getsIn())
			entry := p.await(refusal.cause)
			require.Contains(t, entry.Detail, refusal.says)
			require.Equal(t, "127.0.0.1", entry.Address)
			require.False(t, entry.Cured)
			if refusal.button == "" {
				require.True(t, entry.Fix == nil || entry.Fix.Method == "", "a button that no test presses")
				return
			}
			require.Equal(t, refusal.button, entry.Fix.Label)
			require.NotEmpty(t, entry.Fix.Confirm)
			require.NoError(t, p.Apply(t.Context(), *entry.Fix))
			require.True(t, getsIn())
			entry = p.await(refusal.cause)
			require.True(t, entry.Cured)
			require.Nil(t, entry.Fix)
		})
	}
}

func TestDoorLogIsBoundedAndKeepsNoSecret(t *testing.T) {
	t.Parallel()
	p := newFixture(t)
	code, secret := p.wire.Invite(F{}), "0b0e6f0a-52d6-4a53-9c7e-0d6c0a5a4f11"
	p.do("DELETE", "/invites/"+code, nil)
	p.wire.Get(nil, "/invite/"+code)
	p.sends(p.signedFor("http://"+p.Addr+"/invite/"+code, p.Addr))()
	p.callsHook(secret, secret)()
	id, _ := p.hook("")
	p.wire.Post(nil, "/hooks/"+id+"?secret="+secret, F{})
	for i := range 60 {
		req := p.wire.Request(nil, "POST", "/query", anything)
		req.Header.Set("Origin", strings.Repeat("x", 10*i))
		p.wire.Send(req)
	}
	log, err := api.GetDoorLog.Call(t.Context(), p, nil)
	require.NoError(t, err)
	require.Len(t, log, 5, "a flood of one cause hides no other")
	require.Len(t, p.entries(protocol.CauseNoAuth), 41, "origins are cut at 400 characters")
	for i := range 60 {
		p.wire.At(strings.Repeat("x", i+1)).Get(nil, "/")
	}
	require.Len(t, p.entries(protocol.CauseUnknownHost), 50)
	require.NotContains(t, protocol.JSON(log), code)
	require.NotContains(t, protocol.JSON(log), secret)

	require.NoError(t, api.ClearDoorLog.Do(t.Context(), p, nil))
	require.Empty(t, p.wire.Causes())
}

func TestDoorLogOffersNoMoreThanItShows(t *testing.T) {
	t.Parallel()
	p := newFixture(t, "agents-via-owner=false")
	p.set("open", true)
	for _, origin := range []string{"null", "*", "https://*", "https://a.example,*"} {
		req := p.wire.Request(p.key, "POST", "/query", anything)
		req.Header.Set("Origin", origin)
		p.wire.Send(req)
	}
	p.wire.At("a.example;id").Get(nil, "/")
	p.set("open", false)
	p.signsIn(NewAgent(p.key))() // whose fix a flag rules out
	entries := slices.Concat(p.entries(protocol.CauseForeignOrigin), p.entries(protocol.CauseUnknownHost),
		p.entries(protocol.CauseAgentsOff))
	require.Len(t, entries, 6)
	for _, entry := range entries {
		require.Nil(t, entry.Fix, entry.Origin)
	}
}

func TestDoorLogLeavesOutStepsOnTheWayIn(t *testing.T) {
	t.Parallel()
	p := newFixture(t)
	eager := p.wire.Dial()
	_, closed := eager.Req("early", anything...)
	require.Contains(t, closed, "auth-required")
	require.Equal(t, Accepted, eager.Auth(p.key))

	root := "/git/" + p.key.Public() + "/notes"
	req := p.wire.Request(nil, "GET", root+"/info/refs?service=git-upload-pack", nil)
	require.Equal(t, 401, p.wire.Send(req).Status)
	req.Header.Set("Authorization", auth.Header(p.wire.Sign(p.key, auth.Token("GET", p.wire.URL(root), nil))))
	require.Equal(t, 404, p.wire.Send(req).Status)
	require.Empty(t, p.wire.Causes())
}

func TestDoorLogIsPerCommunity(t *testing.T) {
	t.Parallel()
	p := newFixture(t)
	stranger := protocol.NewSigner()
	p.wire.AddCommunity("other.example").Post(stranger, "/query", anything)
	require.Empty(t, p.entries(protocol.CauseNotMember))
	p.Community = "other.example"
	require.Equal(t, "skep member add "+protocol.Npub(stranger.Public())+" --community other.example",
		p.await(protocol.CauseNotMember).Fix.Command)
}

func TestOnlyShortSocketsInARowAreALoop(t *testing.T) {
	t.Parallel()
	var loops monitor.Loops
	now := time.Now()
	looped := func(key string, life, gap time.Duration) (loop bool) {
		for range monitor.LoopSockets {
			now = now.Add(gap)
			_, loop = loops.Left(key, now.Add(-life), now)
		}
		return loop
	}
	require.True(t, looped("backing off", time.Second, time.Minute))
	require.False(t, looped("a cron job", time.Second, 5*time.Minute))
	require.False(t, looped("many tabs closed at once", time.Hour, 0))
}
