package workflow_test

import (
	"testing"

	"github.com/google/uuid"
	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/relay/feature/workflow/definition"
	"github.com/skep-relay/skep/relay/protocol"
	. "github.com/skep-relay/skep/relay/relaytest"
)

func inThread(text string) string { return "reply_in_thread: true, " + say(text) }

func TestAWorkflowRepliesInAThread(t *testing.T) {
	f := newTeam(t)
	h := "h|" + f.channel
	id := f.save(f.lead, `{on: message_posted, filter: "!trigger_is_reply"}`, inThread("top")).ID
	f.save(f.lead, onMessage, "if: trigger_is_reply == true, "+inThread("nested"))
	f.save(f.lead, `{on: reaction_added, emoji: "+", filter: 'trigger_author == "`+f.lead.Key.Public()+`"'}`,
		inThread("liked"))

	root := f.member.Publish(9, "question", h)
	reply := f.member.Publish(9, "more", h, "e|"+root.ID+"||reply")
	f.member.Publish(7, "+", "e|"+root.ID)
	f.lead.Publish(7, "-", "e|"+root.ID)
	f.lead.Publish(7, "+", "e|"+root.ID)
	f.requireSaid("top", "nested", "liked")
	for _, post := range f.posts() {
		want := protocol.Tags{{"e", root.ID, "", "reply"}}
		if post.Content == "nested" {
			want = protocol.Tags{{"e", root.ID, "", "root"}, {"e", reply.ID, "", "reply"}}
		}
		require.EqualValues(t, want, post.Named("e"))
	}

	f.trigger(id, "")
	require.Contains(t, f.finished(id).Error, "no message to reply to")

	// These are refused, but a release that ignored their keys may have stored them.
	for yaml, fault := range map[string]string{
		source(onHook, inThread("x")):                            "a webhook trigger has none",
		source(onMessage, "reply_in_thread: 2, "+say("x")):       "must be true or false",
		source("{on: reaction_added, filter: nobody}", say("x")): "unknown variable",
	} {
		require.Contains(t, f.trySave(f.lead, uuid.NewString(), yaml).Text, fault)
		_, err := definition.ParseStored(yaml)
		require.NoError(t, err)
	}
}

func TestOnlyANameInTheDefinitionIsTheOwnersCall(t *testing.T) {
	f := newTeam(t)
	lead, member := f.lead.Key.Public(), f.member.Key.Public()
	f.lead.Publish(0, `{"name":"Ada"}`)
	f.member.Publish(0, `{"name":"Bo"}`)
	id := f.save(f.lead, onHook, say("@Ada: {{trigger.text}}"),
		"action: send_dm, to: Bo, text: written", "action: send_dm, to: '{{trigger.text}}', text: sent").ID
	f.trigger(id, `{"text":"@Bo"}`)

	post := f.posts()[0]
	require.Equal(t, []string{lead, lead, member}, post.Values("p"))
	require.Equal(t, []string{lead}, post.Values("buzz:workflow-owner"))

	called := map[string]string{}
	for _, e := range f.member.Query(F{"kinds": L{9}}) {
		called[e.Content] = protocol.JSON(e.Named("buzz:workflow-mention"))
	}
	require.NotContains(t, called["@Ada: @Bo"], member)
	require.Contains(t, called["@Ada: @Bo"], lead)
	require.Contains(t, called["written"], member)
	require.NotContains(t, called["sent"], member)
	require.Len(t, called, 3)
}

func TestASaveMayExpectARevision(t *testing.T) {
	f := newTeam(t)
	tags := []string{"d|" + uuid.NewString(), "h|" + f.channel}
	save := func(text, revision string) OK {
		return f.lead.Try(protocol.KindWorkflow, source(onHook, say(text)),
			append(tags, "expected-revision|"+revision)...)
	}

	require.Equal(t, Rejected("conflict: workflow revision does not exist"), save("a", hashed("")[2:]))
	response(t, f.lead.Try(protocol.KindWorkflow, source(onHook, say("b")), tags...))
	loaded := f.lead.Query(F{"kinds": L{protocol.KindWorkflow}})[0].ID

	require.Equal(t, Rejected("invalid: bad expected workflow revision"), save("c", "x"))
	response(t, save("d", loaded))
	require.Equal(t, Rejected("conflict: workflow changed since it was loaded"), save("e", loaded))
	require.Equal(t, []string{source(onHook, say("d"))}, Contents(f.lead.Query(F{"kinds": L{protocol.KindWorkflow}})))
}
