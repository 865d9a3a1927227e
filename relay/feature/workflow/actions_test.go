package workflow_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/relay/base/settings"
	"github.com/skep-relay/skep/relay/feature/workflow"
	"github.com/skep-relay/skep/relay/protocol"
	. "github.com/skep-relay/skep/relay/relaytest"
)

func TestActionsInsideTheRelay(t *testing.T) {
	f := newTeam(t)
	lead, member := f.lead.Key.Public(), f.member.Key.Public()
	f.member.Publish(0, `{"display_name":"Build Bot"}`)
	id := f.save(f.lead, onMessage,
		"action: add_reaction, emoji: '👀'",
		"action: add_reaction, emoji: '👀'",
		"action: set_channel_topic, topic: 'Now: {{trigger.text}}'",
		"action: send_dm, to: '{{trigger.author | npub}}', text: thanks",
		"action: send_dm, to: "+lead+", text: for the owner",
		"if: steps_s2_output_added, "+say("skipped"),
		"action: delay, duration: 2h",
		say("@build bot slept {{steps.s7.output.slept_secs}}"),
	).ID
	cause := f.member.Publish(9, "release", "h|"+f.channel)
	f.pass(0)
	f.pass(2*time.Hour - time.Second)
	f.requireSaid()
	f.pass(time.Second)

	f.requireSaid("@build bot slept 7200")
	require.Equal(t, []string{lead, member}, f.posts()[0].Values("p"))
	require.Equal(t, []string{"👀"}, Contents(f.member.Query(F{"kinds": L{7}, "#e": L{cause.ID}})))
	require.Equal(t, "Now: release", f.member.Query(F{"kinds": L{39000}, "#d": L{f.channel}})[0].Tag("topic"))
	byRelay := F{"kinds": L{9}, "authors": L{f.RelayKey.Public()}}
	require.ElementsMatch(t, []string{"thanks", "@build bot slept 7200"}, Contents(f.member.Query(byRelay)))
	require.Contains(t, Contents(f.lead.Query(byRelay)), "for the owner")
	run := f.finished(id)
	require.Equal(t, workflow.Completed, run.Status)
	require.Equal(t, workflow.Skipped, run.Trace[5].Status)
}

func TestAFailedRunSaysWhichStepAndWhy(t *testing.T) {
	f := newTeam(t)
	for step, want := range map[string]string{
		say("{{trigger.emoji}} "):                               "the message is empty",
		say(strings.Repeat("{{trigger.big}}", 300)):             "the message exceeds",
		say("x") + ", channel: " + f.lead.CreateChannel("open"): "channel must be the workflow's own",
		say("x") + `, if: 'trigger_absent == ""'`: "condition error: unknown variable " +
			"trigger_absent",
		"action: add_reaction, emoji: x":                                     "there is no message to react to",
		"action: send_dm, text: x, to: nobody":                               "`to` is neither a public key",
		"action: send_dm, text: x, to: " + protocol.NewSigner().Public():     "the recipient is not a member",
		"action: request_approval, message: x, from: '{{trigger.emoji}}'":    "`from` is neither a public key",
		"action: request_approval, message: x, from: " + f.Member().Public(): "the approver cannot read the channel",
	} {
		id := f.save(f.lead, onHook, step, say("never")).ID
		f.trigger(id, `{"big":"`+strings.Repeat("x", 1000)+`"}`)
		run := f.finished(id)
		require.Equal(t, workflow.Failed, run.Status)
		require.Contains(t, run.Error, "step s1: "+want)
		require.Contains(t, f.member.Query(F{"kinds": L{46003}, "#d": L{id}})[0].Content, want)
		require.Len(t, f.member.Query(F{"kinds": L{46004, 46006}, "#d": L{id}}), 2)
	}
	f.requireSaid()
}

// service is a server on loopback that reports each request.
func service(t *testing.T, answer func()) (*httptest.Server, <-chan string) {
	requests := make(chan string, 100)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		requests <- fmt.Sprintf("%s %s %s %s", r.Header.Get("Idempotency-Key"), r.RequestURI,
			r.Header.Get("X-Note"), body)
		answer()
		w.WriteHeader(http.StatusCreated)
		_, _ = io.WriteString(w, "made")
	}))
	t.Cleanup(server.Close)
	return server, requests
}

func (f *team) allow(server *httptest.Server) {
	f.Set(settings.WorkflowHosts.To([]string{server.Listener.Addr().String()}))
}

func TestCallsNeedLeaveAndAnElevatedOwner(t *testing.T) {
	f := newTeam(t)
	server, requests := service(t, func() {})
	setRole := func(role string) { f.lead.Publish(9000, "", "h|"+f.channel, "p|"+f.member.Key.Public(), "role|"+role) }
	setRole("admin")
	hook := f.save(f.member, onHook,
		`action: call_webhook, url: '`+server.URL+
			`/{{trigger.text}}', headers: {X-Note: '{{trigger.text}}'}, body: '{"t":"{{trigger.text}}"}'`,
		"if: steps_s1_output_status == 201, "+say("{{steps.s1.output.status}} {{steps.s1.output.body}}"))

	f.call(hook, `{"text":"x"}`)
	require.Contains(t, f.finished(hook.ID).Error, "step s1: webhook error: 127.0.0.1 is on this computer")
	require.Empty(t, requests)

	f.allow(server)
	f.call(hook, `{"text":"a/\"b\"\n?"}`)
	require.Equal(t, f.finished(hook.ID).ID+`:s1 /a%2F%22b%22%0A%3F a/"b" ? {"t":"a/\"b\"\n?"}`, <-requests)
	f.requireSaid("201 made")

	setRole("member")
	require.Equal(t, missing, f.call(hook, "").Refusal())
}

func TestACallsMethodAndHeaders(t *testing.T) {
	f := newTeam(t)
	requests := make(chan string, 1)
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		requests <- r.Method + " " + r.Header.Get("B")
	}))
	defer server.Close()
	f.allow(server)
	hook := f.save(f.lead, onHook, `action: call_webhook, url: '`+server.URL+
		`', method: put, headers: {A: '{{trigger.text}}', B: "{{trigger.text}}\n"}`)

	f.call(hook, `{"text":"`+strings.Repeat("x", 33<<10)+`"}`)
	require.Equal(t, "step s1: the headers exceed 65536 bytes", f.finished(hook.ID).Error)
	require.Empty(t, requests)

	f.call(hook, `{"text":"x"}`)
	require.Empty(t, f.finished(hook.ID).Error)
	require.Equal(t, "PUT x", <-requests)
}
