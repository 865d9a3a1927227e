package workflow_test

import (
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/relay/base/auth"
	"github.com/skep-relay/skep/relay/base/settings"
	"github.com/skep-relay/skep/relay/core/ingest"
	"github.com/skep-relay/skep/relay/feature/member"
	"github.com/skep-relay/skep/relay/feature/workflow"
	"github.com/skep-relay/skep/relay/protocol"
	. "github.com/skep-relay/skep/relay/relaytest"
)

var (
	missing     = Refused{Status: 404, Text: "workflow not found"}
	wrongSecret = Refused{Status: 401, Text: "authentication failed"}
)

func TestHookGate(t *testing.T) {
	f := newTeam(t)
	hook := f.save(f.member, onHook, say("{{trigger.text}}"))
	inURL := workflow.Saved{ID: hook.ID + "?secret=" + hook.Secret}
	elsewhere, nowhere := &team{Server: f.AddCommunity("other.test")}, &team{Server: f.At("unknown.test")}

	require.Equal(t, Refused{Status: 400, Text: "invalid workflow UUID"}, f.call(workflow.Saved{ID: "x"}, "").Refusal())
	require.Equal(t, missing, f.call(workflow.Saved{ID: uuid.NewString()}, "").Refusal())
	require.Equal(t, missing, elsewhere.call(hook, "").Refusal())
	require.Equal(t, missing, nowhere.call(hook, "").Refusal())
	require.Equal(t, wrongSecret, f.Post(nil, "/hooks/"+hook.ID, "").Refusal())
	require.Equal(t, wrongSecret, f.call(hook, "not JSON", "X-Webhook-Secret", uuid.NewString()).Refusal())
	require.Equal(t, wrongSecret, f.call(inURL, "").Refusal(), "an empty header wins")
	require.Equal(t, http.StatusRequestEntityTooLarge, f.call(hook, strings.Repeat(" ", 1<<20+1)).Status)
	for _, body := range []string{"{not JSON", strings.Repeat("[", 1<<20)} {
		refused := f.call(hook, body).Refusal()
		require.Equal(t, http.StatusBadRequest, refused.Status)
		require.Contains(t, refused.Text, "invalid JSON body: ")
	}
	require.Empty(t, f.runs(hook.ID))
	require.Subset(t, f.Causes(), []protocol.Cause{
		workflow.CauseHookUnknown, workflow.CauseHookSecret, protocol.CauseUnknownHost,
	})

	reply := f.Post(nil, "/hooks/"+inURL.ID, `{"text":"hi"}`)
	require.Equal(t, http.StatusAccepted, reply.Status)
	require.JSONEq(t, `{"ok":true,"run_id":"`+f.runs(hook.ID)[0].ID+`","status":"pending","workflow_id":"`+hook.ID+`"}`,
		reply.Body)
	require.Equal(t, protocol.Tags{
		{"p", f.member.Key.Public()}, {"h", f.channel}, {"buzz:workflow", "true"},
		{"buzz:workflow-owner", f.member.Key.Public()}, {"workflow-name", "Test"},
	}, f.posts()[0].Tags)

	var rotated workflow.Saved
	var before, after int64
	f.operate(hook.ID, func(r workflow.Rules, w *workflow.Workflow) (err error) {
		before = w.SecretInURLAt
		rotated, err = r.Rotate(w)
		after = w.SecretInURLAt
		return err
	})
	require.Equal(t, []int64{f.Clock.Now().Unix(), 0}, []int64{before, after})
	require.Equal(t, wrongSecret, f.call(hook, "").Refusal())
	require.Equal(t, http.StatusAccepted, f.call(rotated, `{"text":"hi"}`).Status)

	f.operate(hook.ID, func(r workflow.Rules, w *workflow.Workflow) error {
		w.Source = source(onHook, say("altered in the database"))
		return r.Store.Put(w)
	})
	require.Equal(t, Refused{Status: 500, Text: "internal server error"}, f.call(rotated, "").Refusal())
}

func TestAHookThatCannotRunLooksMissing(t *testing.T) {
	amend := func(change func(*member.Standing)) func(*team, string) {
		return func(f *team, _ string) { f.Amend(f.member.Key, change) }
	}
	for name, stop := range map[string]func(f *team, id string){
		"disabled": func(f *team, id string) { f.suspend(id, true) },
		"off in its YAML": func(f *team, id string) {
			f.trySave(f.member, id, source(onHook, say("x"))+"enabled: false")
		},
		"left":            func(f *team, _ string) { f.member.Publish(9022, "", "h|"+f.channel) },
		"channel deleted": func(f *team, _ string) { f.lead.Publish(9008, "", "h|"+f.channel) },
		"removed": func(f *team, _ string) {
			f.Operate(func(tx *ingest.Tx) error { return tx.Roster().Remove(f.member.Key.Public()) })
		},
		"banned":   amend(func(s *member.Standing) { s.Ban.Until = auth.Forever }),
		"paused":   amend(func(s *member.Standing) { s.Paused = true }),
		"narrowed": amend(func(s *member.Standing) { s.Scopes = auth.Scopes{auth.MessagesRead} }),
	} {
		t.Run(name, func(t *testing.T) {
			f := newTeam(t)
			hook := f.save(f.member, onHook, "action: delay, duration: 1m", say("late"))
			require.Equal(t, http.StatusAccepted, f.call(hook, "").Status)
			f.awaitIdle()
			stop(f, hook.ID)
			require.Equal(t, missing, f.call(hook, "").Refusal())
			require.Equal(t, missing, f.call(workflow.Saved{ID: hook.ID, Secret: "wrong"}, "").Refusal())
			require.True(t, slices.Contains(f.Causes(), workflow.CauseHookDisabled) != slices.Contains(f.Causes(),
				workflow.CauseHookNoAuthority))
			f.Clock.Advance(time.Minute)
			require.Equal(t, workflow.Cancelled, f.finished(hook.ID).Status)
		})
	}
}

func TestAHookInAnArchivedChannelSaysSo(t *testing.T) {
	f := newTeam(t)
	hook := f.save(f.member, onHook, say("hi"))
	dm := f.save(f.member, onHook, "action: send_dm, text: hi, to: "+f.lead.Key.Public())
	f.lead.Publish(9002, "", "h|"+f.channel, "archived|true")

	require.Equal(t, Refused{Status: 409, Text: "channel is archived"}, f.call(hook, "").Refusal())
	require.Contains(t, f.Causes(), workflow.CauseHookArchived)
	require.Equal(t, wrongSecret, f.call(workflow.Saved{ID: hook.ID}, "").Refusal())
	require.Equal(t, Rejected("invalid: channel is archived"),
		f.member.Try(protocol.KindTriggerWorkflow, "", "d|"+hook.ID))
	require.Empty(t, f.runs(hook.ID))

	require.Equal(t, http.StatusAccepted, f.call(dm, "").Status, "it does not need the channel")
	require.Equal(t, workflow.Completed, f.finished(dm.ID).Status)

	f.lead.Publish(9002, "", "h|"+f.channel, "archived|false")
	require.Equal(t, http.StatusAccepted, f.call(hook, "").Status)
	f.requireSaid("hi")
}

func TestACallThatCannotPostIsRefused(t *testing.T) {
	f := newTeam(t)
	big := `{"big":"` + strings.Repeat("x", protocol.MaxContentBytes+1) + `"}`
	for step, want := range map[string]string{
		say("{{trigger.text}}"):                                          "the message is empty",
		say("{{trigger.big}}"):                                           "the message exceeds",
		say("x") + ", channel: " + uuid.NewString():                      "channel must be the workflow's own",
		say("x") + `, if: 'trigger_absent == ""'`:                        "condition error",
		"action: add_reaction, emoji: x":                                 "there is no message to react to",
		"action: send_dm, text: x, to: " + protocol.NewSigner().Public(): "the recipient is not a member",
	} {
		hook := f.save(f.lead, onHook, "if: false, "+say("skipped"), "action: delay, duration: 1h", step)
		refused := f.call(hook, big).Refusal()
		require.Equal(t, http.StatusUnprocessableEntity, refused.Status, step)
		require.Contains(t, refused.Text, "step s3: "+want)
		require.Equal(t, refused.Text, f.finished(hook.ID).Error)
	}

	hook := f.save(f.lead, onHook, say("{{trigger.text}}"))
	require.Equal(t, http.StatusUnprocessableEntity, f.call(hook, "", "Idempotency-Key", "one").Status)
	require.Equal(t, http.StatusAccepted, f.call(hook, `{"text":"mended"}`, "Idempotency-Key", "one").Status)
	f.requireSaid("mended")
}

func TestAHookRunsAgainWhenItsOwnerIsBack(t *testing.T) {
	f := newTeam(t)
	hook := f.save(f.member, onHook, say("back"))
	f.member.Publish(9022, "", "h|"+f.channel)
	require.Equal(t, missing, f.call(hook, "").Refusal())
	f.lead.Publish(9000, "", "h|"+f.channel, "p|"+f.member.Key.Public())
	require.Equal(t, http.StatusAccepted, f.call(hook, "").Status)
}

func TestAnAgentsHookRestsOnItsOwner(t *testing.T) {
	f := newTeam(t, AdmitAgents)
	key := protocol.NewSigner()
	agent := f.Connect(key, auth.Attest(f.member.Key, key.Public(), ""))
	f.lead.Publish(9000, "", "h|"+f.channel, "p|"+key.Public())
	hook := f.save(agent, onHook, say("hi"))
	require.Equal(t, http.StatusAccepted, f.call(hook, "").Status)
	f.Operate(func(tx *ingest.Tx) error { return tx.Roster().Remove(f.member.Key.Public()) })
	require.Equal(t, missing, f.call(hook, "").Refusal())
}

func TestEachHookHasItsOwnQuota(t *testing.T) {
	f := newTeam(t, With(settings.WebhookCallsPerMin.To(1)))
	busy, quiet := f.save(f.lead, onHook, say("a")), f.save(f.lead, onHook, say("b"))
	require.Equal(t, wrongSecret, f.call(workflow.Saved{ID: busy.ID}, "").Refusal(), "spends nothing")
	require.Equal(t, http.StatusAccepted, f.call(busy, "").Status)
	refused := f.call(busy, "")
	require.Equal(t, http.StatusTooManyRequests, refused.Status)
	require.Equal(t, "60", refused.Header.Get("Retry-After"))
	require.Equal(t, http.StatusAccepted, f.call(quiet, "").Status)
}

func TestARepeatedDeliveryIsOneRun(t *testing.T) {
	f := newTeam(t)
	hook, other := f.save(f.lead, onHook, say("same")), f.save(f.lead, onHook, say("other"))
	replies := make([]string, 6)
	var callers sync.WaitGroup
	for i := range replies {
		callers.Go(func() { replies[i] = f.call(hook, "", "Idempotency-Key", "one").Body })
	}
	callers.Wait()
	f.restart()
	for _, reply := range replies {
		require.Equal(t, f.call(hook, "", "Idempotency-Key", "one").Body, reply)
	}
	f.call(hook, "", "X-GitHub-Delivery", "two")
	f.call(hook, "", "X-GitHub-Delivery", "two")
	f.call(other, "", "Idempotency-Key", "one")
	f.requireSaid("same", "same", "other")
}

func TestBodies(t *testing.T) {
	f := newTeam(t)
	yaml, err := workflow.HookSource(`on: "odd" #name`, "")
	require.NoError(t, err)
	var plain workflow.Saved
	f.Operate(func(tx *ingest.Tx) (err error) {
		plain, err = tx.WorkflowRules().Create(f.channel, yaml)
		return err
	})
	custom := f.save(f.lead, onHook,
		say("{{trigger.repository.name}} [{{trigger.author}}] {{trigger.channel_id}} {{trigger.none}}"))

	f.lead.Subscribe("live", F{"kinds": L{9}, "#h": L{f.channel}})
	f.call(plain, `{"text":"hi"}`)
	f.call(plain, "payload="+url.QueryEscape(`{"text":"a & b"}`))
	f.call(plain, `{"status":"firing"}`)
	f.awaitIdle()
	f.call(custom, `{"repository":{"name":"skep"},"author":"forged","channel_id":"forged"}`)
	f.awaitIdle()
	require.Equal(t, []string{
		"hi", "a & b", "Webhook received:\n- status: firing", "skep [] " + f.channel + " {{trigger.none}}",
	},
		Contents(f.lead.Live("live")))
}

func TestAScriptWithTheSecretInTheQueryGetsBuzzsAnswer(t *testing.T) {
	f := newTeam(t)
	hook := f.save(f.lead, onHook, say("{{trigger.content}}"))
	path := "/hooks/" + hook.ID + "?secret=" + hook.Secret

	require.Equal(t, http.StatusAccepted, f.Post(nil, path, `{"content":"a","username":"ci"}`).Status)
	require.Equal(t, http.StatusNoContent, f.Post(nil, path, `{"content":"b","embeds":[]}`).Status)
	require.Equal(t, http.StatusOK, f.Post(nil, path+"&wait=true", `{"content":"c"}`).Status)
	for _, label := range []string{"multipart/form-data", "multipart/form-data; boundary=x"} {
		require.Equal(t, http.StatusAccepted, f.call(hook, `{"content":"d"}`, "Content-Type", label).Status)
	}
	f.requireSaid("a", "b", "c", "d", "d")
}

func TestAPostIsNamedForItsHookAndHidesItsSecret(t *testing.T) {
	f := newTeam(t)
	hook := f.save(f.lead, onHook, say("{{payload.summary}}"))
	f.call(hook, `{"text":"slack","username":" CI\n\u202ebot"}`)
	f.call(hook, `{"content":"discord","username":"Uptime"}`)
	f.call(hook, `{"text":"same","username":"test"}`)
	f.call(hook, `{"url":"/`+hook.Secret+`","username":"ada"}`)

	names := map[string]string{}
	for _, post := range f.posts() {
		names[post.Content] = post.Tag("workflow-name")
	}
	require.Equal(t, map[string]string{
		"slack": "Test · CI bot", "discord": "Test · Uptime", "same": "Test",
		"Webhook received:\n- url: /(hidden)\n- username: ada": "Test",
	}, names)

	require.Equal(t, Rejected("invalid: only the relay may add a workflow-name tag"),
		f.member.Try(9, "posing", "h|"+f.channel, "workflow-name|Test"))
}
