package workflow_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/relay/core/ingest"
	"github.com/skep-relay/skep/relay/feature/workflow"
	"github.com/skep-relay/skep/relay/protocol"
	. "github.com/skep-relay/skep/relay/relaytest"
)

func (f *team) definitions(id string) []*protocol.Event {
	return f.lead.Query(F{"kinds": L{protocol.KindWorkflow}, "#d": L{id}})
}

func TestSaveRefusals(t *testing.T) {
	f := newTeam(t)
	outsider, yaml := f.Connect(f.Member()), source(onHook, say("hi"))
	d, h := "d|"+uuid.NewString(), "h|"+f.channel
	taken := "d|" + f.save(f.lead, onHook, say("hi")).ID
	for want, ok := range map[string]OK{
		"invalid: missing h tag (channel_id)":  f.member.Try(30620, yaml, d),
		"invalid: bad channel_id format":       f.member.Try(30620, yaml, d, "h|general"),
		"invalid: missing d tag (workflow_id)": f.member.Try(30620, yaml, h),
		"invalid: bad workflow_id format":      f.member.Try(30620, yaml, h, "d|mine"),
		"forbidden: not a member of this channel": outsider.Try(30620, yaml, d,
			"h|"+f.lead.CreateChannel("open")),
		"invalid: a workflow cannot have an expiration tag": f.member.Try(30620, yaml, d, h, "expiration|9999999999"),
		"restricted: relay-only kind":                       f.member.Try(protocol.KindApprovalRequested, "", h),

		"forbidden: workflow belongs to a different owner or channel": f.member.Try(30620, yaml, taken, h),
		"invalid: workflow YAML parse error: invalid definition: at least one step is required": f.member.Try(30620,
			"{name: n, trigger: {on: webhook}, steps: []}", d, h),
		"forbidden: workflows with call_webhook actions require the owner or admin role": f.member.Try(30620,
			source("{on: reaction_added}", "action: call_webhook, url: '{{trigger.url}}'"), d, h),
	} {
		require.Equal(t, Rejected(want), ok)
	}
	require.Empty(t, outsider.Query(F{"kinds": L{30620}}))

	for range workflow.MaxPerChannel - 1 {
		f.save(f.lead, onHook, say("hi"))
	}
	require.Equal(t, Rejected("invalid: a channel has at most 50 workflows"), f.member.Try(30620, yaml, d, h))
}

func TestTheSecretShowsOnceAndTheLaterSaveWins(t *testing.T) {
	f := newTeam(t)
	f.member.Subscribe("live", F{"kinds": L{30620}, "#h": L{f.channel}})
	hook := f.save(f.lead, onHook, say("first"))
	require.NoError(t, uuid.Validate(hook.Secret))
	for _, text := range []string{"a", "b", "c", "d", "last"} { // all in one second
		require.False(t,
			response(t, f.trySave(f.lead, hook.ID, source(onHook, say(text)))).Get("webhook_secret").Exists())
	}
	stale := f.lead.Key.Sign(Draft(30620, source(onHook, say("stale")), "d|"+hook.ID, "h|"+f.channel),
		f.Clock.Now().Add(-time.Second))
	require.Equal(t, OK{Accepted: true, Text: "duplicate: already processed"}, f.lead.Submit(stale))
	require.Equal(t, []string{source(onHook, say("last"))}, Contents(f.definitions(hook.ID)))
	require.Empty(t, f.member.Live("live"))
	require.Equal(t, http.StatusAccepted, f.call(hook, "").Status)
	f.requireSaid("last")

	response(t, f.trySave(f.lead, hook.ID, source(onMessage, say("x"))))
	require.Equal(t, Refused{Status: 400, Text: "workflow does not have a webhook trigger"}, f.call(hook, "").Refusal())
	require.NotEmpty(t, response(t, f.trySave(f.lead, hook.ID, source(onHook, say("x")))).Get("webhook_secret").Str)
	require.Equal(t, http.StatusUnauthorized, f.call(hook, "").Status)
}

func TestEveryKindOfDeletionEndsTheWorkflow(t *testing.T) {
	f := newTeam(t)
	address := "a|30620:" + f.member.Key.Public() + ":"
	for name, remove := range map[string]func(id, event string){
		"by id":        func(id, _ string) { f.member.Publish(5, "", address+id) },
		"by other id":  func(id, _ string) { f.member.Publish(5, "", address+strings.ToUpper(id)) },
		"by name":      func(_, _ string) { f.member.Publish(5, "", address+"Test") },
		"by event":     func(_, event string) { f.member.Publish(5, "", "e|"+event) },
		"by moderator": func(_, event string) { f.lead.Publish(9005, "", "e|"+event, "h|"+f.channel) },
		"by operator":  func(id, _ string) { f.operate(id, workflow.Rules.Delete) },
	} {
		hook := f.save(f.member, onHook, "action: delay, duration: 1h", say("late"))
		require.False(t, f.lead.Try(5, "", address+"Test").Accepted)
		require.Equal(t, http.StatusAccepted, f.call(hook, "").Status)
		remove(hook.ID, f.definitions(hook.ID)[0].ID)
		require.Equal(t, http.StatusNotFound, f.call(hook, "").Status, name)
		require.Empty(t, f.runs(hook.ID), name)
		require.Empty(t, f.lead.Query(F{"kinds": L{30620, 46001, 46002}, "#d": L{hook.ID}}), name)
	}
	f.pass(2 * time.Hour)
	f.requireSaid()
}

func TestOnlyTheOwnerTriggers(t *testing.T) {
	f := newTeam(t)
	id := f.save(f.lead, onMessage, say("{{trigger.env}} by {{trigger.author}}")).ID
	off := response(t,
		f.trySave(f.lead, uuid.NewString(), source(onHook, say("x"))+"enabled: false")).Get("workflow_id").Str
	for want, ok := range map[string]OK{
		"invalid: missing workflow reference (d or e tag)":   f.lead.Try(46020, ""),
		"invalid: bad workflow_id format":                    f.lead.Try(46020, "", "d|x"),
		"invalid: workflow not found":                        f.lead.Try(46020, "", "d|"+uuid.NewString()),
		"forbidden: not authorized to trigger this workflow": f.member.Try(46020, "", "d|"+id),
		"forbidden: workflow is disabled or inactive":        f.lead.Try(46020, "", "d|"+off),
	} {
		require.Equal(t, Rejected(want), ok)
	}
	e := f.Sign(f.lead.Key, Draft(46020, `{"env":"prod","author":"forged"}`, "d|"+id))
	run := response(t, f.lead.Submit(e)).Get("run_id").Str
	require.Equal(t, "duplicate: already processed", f.lead.Submit(e).Text)
	f.requireSaid("prod by " + f.lead.Key.Public())

	reports := F{"kinds": workflow.RunKinds, "#d": L{id}, "#r": L{run}}
	require.ElementsMatch(t, []int{46001, 46002, 46003, 46005}, Kinds(f.member.Query(reports)))
	require.Empty(t, f.Connect(f.Member()).Query(reports))
}

func TestHandOverKeepsTheURLAndSecret(t *testing.T) {
	f := newTeam(t)
	hook := f.save(f.member, onHook, say("still here"))
	f.Operate(func(tx *ingest.Tx) error { return tx.WorkflowRules().HandOver(f.member.Key.Public()) })
	require.False(t, f.trySave(f.member, hook.ID, source(onHook, say("mine"))).Accepted)
	f.lead.Publish(9001, "", "h|"+f.channel, "p|"+f.member.Key.Public())

	require.Equal(t, http.StatusAccepted, f.call(hook, "").Status)
	require.Equal(t, f.HostKey.Public(), f.posts()[0].Tag("p"))
	listed := f.definitions(hook.ID)
	require.Len(t, listed, 1)
	require.Equal(t, f.HostKey.Public(), listed[0].PubKey)
	require.Contains(t, f.lead.Query(F{"kinds": L{39002}, "#d": L{f.channel}})[0].Values("p"), f.HostKey.Public())
}
