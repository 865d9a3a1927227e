package control_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/app/apptest"
	"github.com/skep-relay/skep/app/control/api"
	"github.com/skep-relay/skep/relay/feature/workflow"
	"github.com/skep-relay/skep/relay/protocol"
	. "github.com/skep-relay/skep/relay/relaytest"
)

// awaitRuns waits until a workflow has n runs, all of them in a status.
func awaitRuns(t *testing.T, skep *apptest.Skep, id string, n int, status workflow.Status) (runs []api.Run) {
	t.Helper()
	require.Eventually(t, func() bool {
		runs, _ = api.ListRuns.Call(t.Context(), skep, api.ByID{ID: id})
		matching := 0
		for _, run := range runs {
			if run.Status == status {
				matching++
			}
		}
		return matching == n
	}, Patience, 5*time.Millisecond)
	return runs
}

func TestASecretIsOnlyInTheReplyThatMadeIt(t *testing.T) {
	t.Parallel()
	skep, ctx := apptest.Start(t, "log-level=debug"), t.Context()
	wire, reader := skep.Wire(), protocol.NewSigner()
	_, err := api.AddMember.Call(ctx, skep, api.NewMember{Key: reader.Public()})
	require.NoError(t, err)
	hook, err := api.CreateWebhook.Call(ctx, skep, api.NewWebhook{Name: "Deploys", Channel: "general"})
	require.NoError(t, err)
	require.Contains(t, hook.Curl, hook.Secret)
	require.False(t, hook.Public)

	found := map[string]string{"the GitHub step": hook.GitHubStep}
	for i, call := range []struct {
		path, body string
		status     int
	}{
		{hook.ID + "?secret=" + hook.Secret, `{"text":"hi"}`, 202},
		{hook.ID + "?secret=" + hook.Secret, `{not JSON`, 400},
		{hook.ID + "?secret=" + hook.Secret + "x", "", 401},
		{hook.Secret, "", 404},
	} {
		reply := wire.Post(nil, "/hooks/"+call.path, call.body)
		require.Equal(t, call.status, reply.Status)
		found[fmt.Sprint("reply ", i)] = reply.Body
	}
	awaitRuns(t, skep, hook.ID, 1, workflow.Completed)
	listed, err := api.GetWorkflow.Call(ctx, skep, api.ByID{ID: hook.ID})
	require.NoError(t, err)
	require.NotNil(t, listed.SecretInURLAt)
	edited, err := api.EditWorkflow.Call(ctx, skep, api.WorkflowEdit{
		ID: hook.ID, YAML: listed.YAML + "description: edited\n",
	})
	require.NoError(t, err)
	found["an edit"] = protocol.JSON(edited)

	for _, endpoint := range api.All() {
		if endpoint.Method != http.MethodGet {
			continue
		}

		path := endpoint.Path
		var reply json.RawMessage
		err := skep.Do(ctx, http.MethodGet, strings.ReplaceAll(path, "{id}", hook.ID), nil, &reply)
		found[path] = fmt.Sprint(string(reply), err)
	}
	require.Contains(t, found["/workflows/{id}/runs"], "completed")
	events := wire.Query(reader, F{"kinds": append([]int{9, 30620, 40099}, workflow.RunKinds...)})
	require.Contains(t, Contents(events), "hi")
	metrics, err := wire.Metrics.Registry.Gather()
	require.NoError(t, err)
	found["events"] = protocol.JSON(events)
	found["metrics"] = fmt.Sprint(metrics)
	found["the door log"] = fmt.Sprint(wire.DoorLog.Entries())
	found["the log"] = skep.Log.String()
	for name, content := range FilesIn(t, skep.Dir) {
		found[name] = string(content)
	}
	require.Contains(t, found["skep.db"]+found["skep.db-wal"], hook.ID)

	raw := uuid.MustParse(hook.Secret)
	for place, text := range found {
		require.False(t, strings.Contains(text, hook.Secret) || strings.Contains(text, string(raw[:])),
			"the secret is in %s", place)
	}
}

func TestAMembersWorkflowIsApprovedAndHandedOver(t *testing.T) {
	t.Parallel()
	skep, ctx := apptest.Start(t), t.Context()
	wire, key, id := skep.Wire(), protocol.NewSigner(), uuid.NewString()
	_, err := api.AddMember.Call(ctx, skep, api.NewMember{Key: key.Public()})
	require.NoError(t, err)
	member := wire.Connect(key)
	member.Publish(
		protocol.KindWorkflow,
		"{name: Release, trigger: {on: webhook}, "+
			"steps: [{id: ask, action: request_approval, from: "+key.Public()+", message: Ship it}]}",
		"d|"+id,
		"h|"+member.CreateChannel("private"),
	)

	started, err := api.TestWorkflow.Call(ctx, skep, api.ByID{ID: id})
	require.NoError(t, err)
	require.Equal(t, key.Public(), awaitRuns(t, skep, id, 1, workflow.WaitingApproval)[0].Approval.Approver.Pubkey)
	require.NoError(t, api.DecideRun.Do(ctx, skep, api.Decision{ID: started.RunID, Approved: true}))
	finished := awaitRuns(t, skep, id, 1, workflow.Completed)[0]
	require.Equal(t, "granted by the operator", finished.Steps[0].Detail)
	require.Equal(t, []string{"Ship it", "granted"}, []string{finished.Question, finished.Answer})

	dependents, err := api.ListDependents.Call(ctx, skep, api.ByKey{Key: key.Public()})
	require.NoError(t, err)
	require.Equal(t, []api.Named{{ID: id, Name: "Release"}}, dependents.Hooks)
	require.NoError(t, api.RemoveMember.Do(ctx, skep, api.Removal{Key: key.Public(), Heir: new(wire.HostKey.Public())}))
	listed, err := api.GetWorkflow.Call(ctx, skep, api.ByID{ID: id})
	require.NoError(t, err)
	require.Equal(t, workflow.Active, listed.State)
	require.Equal(t, wire.HostKey.Public(), listed.Owner.Pubkey)
}

func TestAPublicURLReachesTheGitHubStep(t *testing.T) {
	t.Parallel()
	skep := apptest.Start(t, "public-url=https://relay.example.org")
	hook, err := api.CreateWebhook.Call(t.Context(), skep, api.NewWebhook{Name: "CI", Channel: "general"})
	require.NoError(t, err)
	require.True(t, hook.Public)
	require.Contains(t, hook.GitHubStep, "https://relay.example.org/hooks/"+hook.ID)
}
