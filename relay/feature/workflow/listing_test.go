package workflow_test

import (
	"fmt"
	"net/http"
	"net/url"
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
)

func (f *team) read(path string) gjson.Result {
	f.T.Helper()
	f.awaitIdle()
	reply := f.Get(f.member.Key, path)
	require.Equal(f.T, http.StatusOK, reply.Status, reply.Body)
	return gjson.Parse(reply.Body)
}

func TestAChannelsReadersPageThroughRuns(t *testing.T) {
	f := newTeam(t)
	id := f.save(f.lead, onHook, say("{{trigger.text}}")).ID
	path := "/workflows/" + id + "/runs"
	require.JSONEq(t, `{"runs":[],"next":null}`, f.read(path).Raw)

	f.trigger(id, `{"text":"first"}`)
	f.pass(time.Minute)
	f.trigger(id, `{"text":"second"}`)
	f.trigger(id, `{"text":""}`)
	runs := f.runs(id)

	page := f.read(path + "?limit=1")
	require.JSONEq(t, fmt.Sprintf(`[{
		"id":%q, "workflow_id":%q, "status":"failed", "current_step":0,
		"execution_trace":[{"step_id":"s1","status":"failed","output":{},"error":"the message is empty"}],
		"created_at":%[3]d, "started_at":%[3]d, "completed_at":%[3]d,
		"error_code":null, "error_message":"step s1: the message is empty"
	}]`, runs[0].ID, id, f.Clock.Now().Unix()), page.Get("runs").Raw)

	next := path + "?before=" + url.QueryEscape(page.Get("next.before").Str) + "&before_id="
	rest := f.read(next + page.Get("next.before_id").Str)
	require.Equal(t, []any{runs[1].ID, runs[2].ID}, rest.Get("runs.#.id").Value())
	require.Nil(t, rest.Get("next").Value())
	require.Equal(t, []any{runs[2].ID}, f.read(next+uuid.NewString()).Get("runs.#.id").Value(), "after a pruned run")

	for _, query := range []string{"limit=0", "limit=101", "limit=x", "before_id=" + id, "before=1&before_id=" + id} {
		require.Equal(t, http.StatusBadRequest, f.Get(f.member.Key, path+"?"+query).Status, query)
	}

	require.Equal(t, missing, f.Get(f.Member(), path).Refusal())
	require.Equal(t, missing, f.Get(f.member.Key, "/workflows/"+uuid.NewString()+"/runs").Refusal())
}

func TestARunShowsItsApproval(t *testing.T) {
	f := newTeam(t)
	id, token := f.ask("any")
	run := "/runs/" + f.runs(id)[0].ID + "/approvals"
	asked := f.read("/workflows/" + id + run)
	require.NotContains(t, asked.Raw, token)
	require.JSONEq(t, `["s1",0,"any","pending",null]`,
		asked.Get("approvals.0.[step_id,step_index,approver_spec,status,approver_pubkey]").Raw)

	response(t, f.member.Try(46030, "go", "d|"+asked.Get("approvals.0.approval_ref").Str))
	require.JSONEq(t, fmt.Sprintf(`["s1","granted",%q,"go"]`, f.member.Key.Public()),
		f.read("/workflows/"+id+run).Get("approvals.0.[step_id,status,approver_pubkey,note]").Raw)

	require.Equal(t, missing, f.Get(f.Member(), "/workflows/"+id+run).Refusal())
	other := f.save(f.lead, onHook, say("x")).ID
	require.Equal(t, http.StatusNotFound, f.Get(f.member.Key, "/workflows/"+other+run).Status)
}
