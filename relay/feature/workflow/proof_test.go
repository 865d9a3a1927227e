package workflow_test

import (
	"encoding/base64"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"testing"

	"github.com/google/uuid"
	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/relay/base/community"
	"github.com/skep-relay/skep/relay/core/ingest"
	"github.com/skep-relay/skep/relay/core/store"
	"github.com/skep-relay/skep/relay/feature/workflow"
	. "github.com/skep-relay/skep/relay/relaytest"
)

// callWith posts to a path under /hooks with one header, and not Buzz's.
func (f *team) callWith(path, body, header, value string) Response {
	req := f.Request(nil, http.MethodPost, "/hooks/"+path, body)
	req.Header.Set(header, value)
	return f.Send(req)
}

func TestWaysToProveTheSecret(t *testing.T) {
	f := newTeam(t)
	hook := f.save(f.lead, onHook, say("hi"))
	const content = `{"a":1}`
	form := "payload=" + url.QueryEscape(content)
	basic := func(pair string) string { return "Basic " + base64.StdEncoding.EncodeToString([]byte(pair)) }

	for secret, want := range map[string]int{hook.Secret: 202, uuid.NewString(): 401, "": 401} {
		for _, way := range [][3]string{
			{content, "Authorization", "bearer " + secret},
			{content, "Authorization", basic("grafana:" + secret)},
			{content, "Authorization", basic(secret + ":")},
			{content, "X-Gitlab-Token", secret},
			{content, "X-Gitea-Signature", Signature(secret, content)},
			{form, "X-Gitea-Signature", Signature(secret, content)},
			{form, "X-Hub-Signature-256", "sha256=" + Signature(secret, form)},
		} {
			require.Equal(t, want, f.callWith(hook.ID, way[0], way[1], way[2]).Status, way)
		}
		inURL := hook.ID + "?secret=" + secret
		require.Equal(t, want, f.callWith(inURL, content, "Authorization", basic("proxy:word")).Status)
	}

	altered := f.callWith(hook.ID, "{}", "X-Gitea-Signature", Signature(hook.Secret, content))
	require.Equal(t, wrongSecret, altered.Refusal())

	// An earlier version kept only the hash.
	f.operate(hook.ID, func(r workflow.Rules, w *workflow.Workflow) error {
		require.NotContains(t, w.SealedSecret, hook.Secret)
		w.SealedSecret = ""
		return r.Store.Put(w)
	})
	require.Equal(t, wrongSecret, f.CallSigned(hook.ID, "").Refusal())
	require.Equal(t, wrongSecret, f.CallSigned(hook.ID, hook.Secret).Refusal())
	require.Equal(t, http.StatusAccepted, f.call(hook, "").Status)
	require.Equal(t, http.StatusAccepted, f.CallSigned(hook.ID, hook.Secret).Status)

	f.operate(hook.ID, func(r workflow.Rules, w *workflow.Workflow) error {
		_, err := r.Rotate(w)
		return err
	})
	require.Equal(t, wrongSecret, f.CallSigned(hook.ID, hook.Secret).Refusal())
}

func TestEachSenderGetsItsAnswer(t *testing.T) {
	f := newTeam(t)
	hook := f.save(f.lead, onHook, say("{{payload.summary}}"))
	inURL := "/hooks/" + hook.ID + "/" + hook.Secret

	require.Equal(t, http.StatusAccepted, f.call(hook, `{"content":"a"}`).Status)
	require.Equal(t, http.StatusNoContent, f.Post(nil, inURL, `{"content":"b"}`).Status)
	require.Equal(t, http.StatusOK, f.Post(nil, inURL+"?wait=true", `{"content":"c"}`).Status)
	require.Equal(t, http.StatusAccepted, f.Post(nil, inURL, "d *e*").Status)
	reply := f.Post(nil, inURL+"/slack", `{"text":"*f*"}`)
	require.Equal(t, L{http.StatusOK, "ok"}, L{reply.Status, reply.Body})
	f.requireSaid("a", "b", "c", "d *e*", "**f**")
}

func TestTheLastCallsAreKept(t *testing.T) {
	f := newTeam(t)
	hook := f.save(f.lead, onHook, say("hi"))
	received := func() (calls []workflow.Received) {
		f.Read(func(tx store.Tx) (err error) {
			calls, err = tx.Workflows.Received(hook.ID)
			return err
		})
		return calls
	}

	for n := range workflow.KeepReceived {
		f.call(hook, `{"api_token":"t","url":"?`+hook.Secret+`","n":`+strconv.Itoa(n)+`}`)
	}
	f.call(hook, `{"big":"`+strings.Repeat("x", 1<<18)+`"}`)
	f.call(hook, "{broken")
	f.call(workflow.Saved{ID: hook.ID}, "{}")

	calls := received()
	require.Len(t, calls, workflow.KeepReceived)
	require.Contains(t, calls[0].Error, "invalid JSON body")
	require.Empty(t, calls[1].Body)
	require.JSONEq(t, `{"api_token":"(hidden)","url":"?(hidden)","n":9}`, calls[2].Body)

	f.awaitIdle()
	f.Clock.Advance(workflow.KeepFor)
	f.awaitIdle()
	require.Equal(t, calls[:1], received(), "a body goes with its run")

	f.call(hook, `{"password":"leaked"}`)
	posted := f.posts()[0].ID
	f.Operate(func(tx *ingest.Tx) error {
		_, err := tx.ErasureRules().EraseEvent(posted)
		return err
	})
	require.NoError(t, f.Eraser.Remove(t.Context(), community.First))
	require.Equal(t, calls[:1], received(), "and with the message that was made of it")

	f.operate(hook.ID, workflow.Rules.Delete)
	require.Empty(t, received())
}
