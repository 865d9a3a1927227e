package control_test

import (
	"io/fs"
	"net/http"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/app/apptest"
	"github.com/skep-relay/skep/app/control/api"
	"github.com/skep-relay/skep/relay/feature/moderation"
	"github.com/skep-relay/skep/relay/protocol"
	"github.com/skep-relay/skep/relay/relaytest"
	"github.com/skep-relay/skep/relay/relaytest/mediatest"
)

func TestADeletedCommunityLeavesNoBytesAndFreesItsAddress(t *testing.T) {
	t.Parallel()
	skep, ctx, key := apptest.Start(t, "open=true"), t.Context(), protocol.NewSigner()
	team := api.NewCommunity{Host: "team.example", Name: "Team"}
	require.NoError(t, api.AddCommunity.Do(ctx, skep, team))

	wire := skep.Wire().At(team.Host)
	upload := mediatest.Upload(wire, key, []byte("minutes"))
	require.Equal(t, http.StatusOK, upload.Status)

	skep.Community = "team"
	require.NoError(t, api.CreateRepository.Do(ctx, skep, api.NewRepository{Name: "site", Channel: "general"}))
	skep.Community = ""

	require.NoError(t, api.DeleteCommunity.Do(ctx, skep, api.ByCommunity{ID: "Team"}))

	require.NoError(t, filepath.WalkDir(skep.Dir, func(path string, _ fs.DirEntry, _ error) error {
		require.NotContains(t, path, upload.Get("sha256").Str)
		return nil
	}))

	require.NoError(t, skep.Restart("open=true"))
	require.NoError(t, api.AddCommunity.Do(ctx, skep, team))

	skep.Community = "team"
	repositories, err := api.ListRepositories.Call(ctx, skep, nil)
	require.NoError(t, err)
	require.Empty(t, repositories)
}

func TestAnArchivedChannelIsModeratedAndTheReportKeepsItsOutcome(t *testing.T) {
	t.Parallel()
	skep, ctx := apptest.Start(t, "open=true"), t.Context()
	author, reporter := skep.Wire().Connect(protocol.NewSigner()), skep.Wire().Connect(protocol.NewSigner())
	old, err := api.CreateChannel.Call(ctx, skep, api.NewChannel{Name: "old"})
	require.NoError(t, err)

	message := author.Publish(9, "buy now", "h|"+old.ID)
	report := reporter.Publish(protocol.KindReport, "", "p|"+author.Key.Public(), "e|"+message.ID+"|spam")
	require.NoError(t, api.SetArchived.Do(ctx, skep, api.ArchiveChange{Channel: "old", Archived: true}))
	require.False(t, author.Try(protocol.KindDeletion, "", "e|"+message.ID).Accepted, "only the operator may")

	require.NoError(t, api.ResolveReport.Do(ctx, skep, api.Resolution{
		ID: report.ID, Decision: moderation.DecideDelete, Penalty: api.Penalty{Reason: "adverts"},
	}))
	require.Empty(t, author.Query(relaytest.F{"ids": []string{message.ID}}))

	reports, err := api.ListReports.Call(ctx, skep, api.ReportQuery{})
	require.NoError(t, err)
	outcome := reports[0].Outcome
	require.Equal(t, []string{"Deleted", "adverts", "This computer"},
		[]string{outcome.Text, outcome.Reason, outcome.By.Name})
}
