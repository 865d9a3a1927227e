package control_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/app/apptest"
	"github.com/skep-relay/skep/app/control/api"
	"github.com/skep-relay/skep/relay/feature/invite"
	"github.com/skep-relay/skep/relay/feature/member"
	"github.com/skep-relay/skep/relay/feature/workflow"
	"github.com/skep-relay/skep/relay/protocol"
	. "github.com/skep-relay/skep/relay/relaytest"
	"github.com/skep-relay/skep/relay/relaytest/mediatest"
)

func foresee[In, Out any](t *testing.T, skep *apptest.Skep, e api.Endpoint[In, Out], in In) string {
	t.Helper()
	said, err := e.Consequences(t.Context(), skep, in)
	require.NoError(t, err)
	return strings.Join(said, "\n")
}

func answerOf[In, Out any](t *testing.T, skep *apptest.Skep, e api.Endpoint[In, Out], in In) Out {
	t.Helper()
	out, err := e.Call(t.Context(), skep, in)
	require.NoError(t, err)
	return out
}

func TestWhatStopsAWebhookIsSaidFirstAndNothingChanges(t *testing.T) {
	t.Parallel()
	skep := apptest.Start(t)
	answerOf(t, skep, api.CreateChannel, api.NewChannel{Name: "builds"})
	heir := skep.Wire().Member().Public()
	answerOf(t, skep, api.AddToChannel, api.ChannelRole{Channel: "builds", Key: heir, Role: "owner"})
	id := answerOf(t, skep, api.CreateWebhook, api.NewWebhook{Name: "ci", Channel: "builds"}).ID
	before := answerOf(t, skep, api.GetWorkflow, api.ByID{ID: id})

	require.Equal(t, `The webhook "ci" will stop, because its channel is archived.`,
		foresee(t, skep, api.SetArchived, api.ArchiveChange{Channel: "builds", Archived: true}))
	require.Equal(t, `The webhook "ci" will stop, because its owner is no longer in the channel.`,
		foresee(t, skep, api.RemoveFromChannel, api.ChannelKey{Channel: "builds", Key: before.Owner.Pubkey}))
	require.Empty(t, foresee(t, skep, api.SetArchived, api.ArchiveChange{Channel: "general", Archived: true}))

	retriggered := strings.Replace(before.YAML, "webhook", "message_posted", 1)
	require.Contains(t, foresee(t, skep, api.EditWorkflow, api.WorkflowEdit{ID: id, YAML: retriggered}),
		"lose its secret")
	require.Empty(t, foresee(t, skep, api.EditWorkflow, api.WorkflowEdit{ID: id, YAML: before.YAML + "\n"}))

	require.Equal(t, before, answerOf(t, skep, api.GetWorkflow, api.ByID{ID: id}))
	require.Equal(t, workflow.Active, before.State)
}

func TestAnEditOfAnOlderDefinitionIsRefused(t *testing.T) {
	t.Parallel()
	skep := apptest.Start(t)
	id := answerOf(t, skep, api.CreateWebhook, api.NewWebhook{Name: "ci", Channel: "general"}).ID
	first := answerOf(t, skep, api.GetWorkflow, api.ByID{ID: id}).YAML

	answerOf(t, skep, api.EditWorkflow, api.WorkflowEdit{ID: id, YAML: first + "# newer\n", Replaces: first})
	err := api.EditWorkflow.Do(t.Context(), skep, api.WorkflowEdit{ID: id, YAML: first + "# older\n", Replaces: first})
	require.ErrorContains(t, err, "has just been changed")
	require.Contains(t, answerOf(t, skep, api.GetWorkflow, api.ByID{ID: id}).YAML, "newer")
}

func TestWhatRevokesAnAdminsInvitesIsSaidFirst(t *testing.T) {
	t.Parallel()
	skep := apptest.Start(t)
	wire := skep.Wire()
	admin := wire.Admin()
	key, socket := admin.Public(), wire.Connect(admin)
	require.Equal(t, http.StatusOK, wire.Post(admin, "/api/invites", F{"label": "interns"}).Status)

	const revoked = `The invite "interns" will be revoked.`
	require.Equal(t, revoked, foresee(t, skep, api.CreateRejoinLink, api.ByKey{Key: key}))
	require.Equal(t, revoked, foresee(t, skep, api.SetRole, api.RoleChange{Key: key, Role: "member"}))
	require.Equal(t, revoked, foresee(t, skep, api.RemoveMember, api.Removal{Key: key}))
	require.Equal(t, revoked, foresee(t, skep, api.AddBan, api.NewRestriction{Key: key}))

	require.Equal(t, invite.Open, answerOf(t, skep, api.ListInvites, nil)[0].State)
	require.Equal(t, member.Admin, wire.Standing(admin).Role)
	require.True(t, socket.Try(1, "still here").Accepted)
}

func TestAddingAMemberOrAnAddressSaysWhatElseItDoes(t *testing.T) {
	t.Parallel()
	skep := apptest.Start(t)
	newcomer := api.NewMember{Key: protocol.NewSigner().Public()}
	require.Empty(t, foresee(t, skep, api.AddMember, newcomer))
	answerOf(t, skep, api.SetPolicy, api.Policy{Terms: "Be kind."})
	require.Contains(t, foresee(t, skep, api.AddMember, newcomer), "not be asked to accept the join policy")

	for _, url := range []string{"http://localhost:9", "https://first.example", "https://second.example"} {
		said := foresee(t, skep, api.AddHost, api.NewHost{URL: url})
		answerOf(t, skep, api.AddHost, api.NewHost{URL: url})
		require.Equal(t, answerOf(t, skep, api.GetStatus, nil).HTTPURL == url, said != "", url)
	}
}

func TestGoingBackSaysWhichFilesAreGone(t *testing.T) {
	t.Parallel()
	skep := apptest.Start(t)
	wire, file := skep.Wire(), mediatest.PNG(1, 1)
	require.Equal(t, http.StatusOK, wire.Send(mediatest.UploadRequest(wire, wire.Member(), file)).Status)
	snapshot := api.ByName{Name: answerOf(t, skep, api.TakeSnapshot, nil).Name}
	require.Empty(t, foresee(t, skep, api.RestoreSnapshot, snapshot))

	answerOf(t, skep, api.DeleteFile, api.ByHash{SHA256: mediatest.Hash(file)})
	require.Equal(t, "1 file deleted since will be listed again, but cannot be opened.",
		foresee(t, skep, api.RestoreSnapshot, snapshot))
}

func TestADeletedCommunityIsTheOneMeantAndGoingBackSaysThatItReturns(t *testing.T) {
	t.Parallel()
	skep := apptest.Start(t)
	lab := answerOf(t, skep, api.AddCommunity, api.NewCommunity{Host: "lab.example", Name: "Lab"})
	answerOf(t, skep, api.AddCommunity, api.NewCommunity{Host: "other.example", Name: "lab.example"})
	snapshot := api.ByName{Name: answerOf(t, skep, api.TakeSnapshot, nil).Name}

	err := api.DeleteCommunity.Do(t.Context(), skep, api.ByCommunity{ID: "lab.example"})
	require.ErrorContains(t, err, "another's name")
	answerOf(t, skep, api.DeleteCommunity, api.ByCommunity{ID: lab.ID})

	require.Contains(t, foresee(t, skep, api.RestoreSnapshot, snapshot), `community "Lab" will come back`)
}

func TestAnInviteRemembersThoseWhoWereRemoved(t *testing.T) {
	t.Parallel()
	skep := apptest.Start(t)
	wire, guest := skep.Wire(), protocol.NewSigner()
	require.Equal(t, http.StatusOK, wire.Claim(guest, wire.Invite(F{})).Status)
	joined := answerOf(t, skep, api.ListInvites, nil)[0].Joined
	require.Len(t, joined, 1)

	answerOf(t, skep, api.RemoveMember, api.Removal{Key: guest.Public()})
	after := answerOf(t, skep, api.ListInvites, nil)[0]
	require.Empty(t, after.Joined)
	require.Equal(t, joined, after.Gone)
}

func TestAnAgentsStateFollowsItsOwnAndItsOwners(t *testing.T) {
	t.Parallel()
	skep := apptest.Start(t, "agents-via-owner=true")
	wire := skep.Wire()
	owner := wire.Member()
	agent, tag := NewAgent(owner)
	require.True(t, wire.Connect(agent, tag).Try(1, "hello").Accepted)
	state := func() member.State { return answerOf(t, skep, api.ListAgents, nil)[0].State }
	require.Equal(t, member.Active, state())

	minute := api.Penalty{Seconds: new(int64(60))}
	answerOf(t, skep, api.AddTimeout, api.NewRestriction{Key: owner.Public(), Penalty: minute})
	require.Equal(t, member.TimedOut, state())
	answerOf(t, skep, api.AddBan, api.NewRestriction{Key: agent.Public(), Penalty: minute})
	require.Equal(t, member.Banned, state())

	skep.Clock.Advance(time.Minute)
	require.Equal(t, member.Active, state())
}
