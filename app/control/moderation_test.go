package control_test

import (
	"database/sql"
	"fmt"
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

// dispute is two members in a DM, where one has reported what the other wrote.
type dispute struct {
	*apptest.Skep
	wire             *relaytest.Server
	reporter, author *relaytest.Client
	message          *protocol.Event
}

func startDispute(t *testing.T) dispute {
	d := dispute{Skep: apptest.Start(t, "open=true")}
	d.wire = d.Wire()
	d.reporter, d.author = d.wire.Connect(protocol.NewSigner()), d.wire.Connect(protocol.NewSigner())
	d.author.Publish(protocol.KindOpenDM, "", "p|"+d.reporter.Key.Public())
	dm := "h|" + d.author.Query(relaytest.F{"kinds": []int{protocol.KindDMCreated}})[0].Tag("d")
	d.message = d.author.Publish(9, "hello", dm)
	d.author.Publish(protocol.KindEdit, "buy now", dm, "e|"+d.message.ID)
	d.reporter.Publish(protocol.KindReport, "an advert", "p|"+d.author.Key.Public(), "e|"+d.message.ID+"|spam")
	return d
}

func (d dispute) latest(t *testing.T, status moderation.Status) api.Report {
	reports, err := api.ListReports.Call(t.Context(), d, api.ReportQuery{Status: status})
	require.NoError(t, err)
	require.NotEmpty(t, reports)
	return reports[0]
}

func TestOperatorDeletesAReportedMessage(t *testing.T) {
	d := startDispute(t)
	report := d.latest(t, moderation.Open)
	require.Equal(t, "buy now", *report.Text, "the message as it reads after its edit")
	require.Equal(t, d.author.Key.Public(), report.Accused.Pubkey)
	d.reporter.Subscribe("deletions", relaytest.F{"kinds": []int{5}, "#h": []string{d.message.Tag("h")}})

	require.NoError(t, api.ResolveReport.Do(t.Context(), d, api.Resolution{
		ID: report.ID, Decision: moderation.DecideDelete,
	}))

	require.Equal(t, d.message.ID, d.reporter.Live("deletions")[0].Tag("e"))
	require.Empty(t, d.author.Query(relaytest.F{"kinds": []int{9, protocol.KindEdit}}))
	require.Nil(t, d.latest(t, moderation.Resolved).Text)
	require.Equal(t, []string{"A moderator has acted on your report."},
		relaytest.Contents(d.reporter.Query(relaytest.F{"kinds": []int{9}})))
	require.ErrorContains(t, api.ResolveReport.Do(t.Context(), d, api.Resolution{
		ID: report.ID, Decision: moderation.DecideBan,
	}), "not open")
}

func TestOperatorsDecisionAndResolutionStandOrFallTogether(t *testing.T) {
	d := startDispute(t)
	id := d.latest(t, moderation.Open).ID
	require.ErrorContains(t, api.ResolveReport.Do(t.Context(), d, api.Resolution{
		ID: id, Decision: moderation.DecideTimeout,
	}), "expiration")
	require.ErrorContains(t, api.ResolveReport.Do(t.Context(), d, api.Resolution{
		ID: id, Decision: moderation.DecideKick,
	}), "must be dismiss")
	require.Equal(t, id, d.latest(t, moderation.Open).ID)

	require.NoError(t, api.ResolveReport.Do(t.Context(), d, api.Resolution{
		ID: id, Decision: moderation.DecideBan, Penalty: api.Penalty{Reason: "adverts"},
	}))

	d.author.Ended()
	bans, err := api.ListBans.Call(t.Context(), d, nil)
	require.NoError(t, err)
	require.Equal(t, []api.Restriction{{Person: d.latest(t, moderation.Resolved).Accused, Reason: "adverts"}}, bans)
	entries, err := api.ListAudit.Call(t.Context(), d, api.AuditQuery{Limit: 2})
	require.NoError(t, err)
	require.Equal(t, []string{"report_resolved", "ban_imposed"}, []string{entries[0].Action, entries[1].Action})
	require.True(t, entries[0].Operator && entries[1].Operator)
}

func TestAReportLengthensASanctionAndNeverShortensIt(t *testing.T) {
	const hour, day, week = int64(3600), int64(86400), int64(604800)
	for decision, restricted := range map[moderation.Decision]api.Endpoint[api.None, []api.Restriction]{
		moderation.DecideBan: api.ListBans, moderation.DecideTimeout: api.ListTimeouts,
	} {
		d := startDispute(t)
		key := d.author.Key.Public()
		resolve := func(seconds int64) api.Restriction {
			d.reporter.Publish(protocol.KindReport, fmt.Sprint(seconds), "p|"+key+"|spam")
			resolution := api.Resolution{Decision: decision, Penalty: api.Penalty{Seconds: &seconds}}
			resolution.ID = d.latest(t, moderation.Open).ID
			require.NoError(t, api.ResolveReport.Do(t.Context(), d, resolution))
			list, err := restricted.Call(t.Context(), d, nil)
			require.NoError(t, err)
			return list[0]
		}

		first := resolve(day)
		require.Equal(t, first, resolve(hour))
		require.Equal(t, d.Clock.Now().Unix()+week, *resolve(week).Until)

		if decision == moderation.DecideBan {
			ban := api.NewRestriction{Key: key, Penalty: api.Penalty{Reason: "for good"}}
			endless, err := api.AddBan.Call(t.Context(), d, ban)
			require.NoError(t, err)
			require.Equal(t, endless, resolve(2*day))
		}
	}
}

func TestOperatorDeletesAReportedFile(t *testing.T) {
	d := startDispute(t)
	picture := mediatest.PNG(8, 8)
	require.Equal(t, http.StatusOK, mediatest.Upload(d.wire, d.author.Key, picture).Status)
	tags := []string{"p|" + d.author.Key.Public(), "x|" + mediatest.Hash(picture) + "|malware"}
	d.reporter.Publish(protocol.KindReport, "", tags...)
	require.Equal(t, "image/png", d.latest(t, moderation.Open).File.Type)

	require.NoError(t, api.ResolveReport.Do(t.Context(), d, api.Resolution{
		ID: d.latest(t, moderation.Open).ID, Decision: moderation.DecideDelete,
	}))

	require.Equal(t, relaytest.Rejected("invalid: report target blob not found"),
		d.reporter.Try(protocol.KindReport, "", tags...))
}

func TestAReportedFileIsHeldAgainstItsUploaderAlone(t *testing.T) {
	d := startDispute(t)
	picture, bystander := mediatest.PNG(8, 8), d.wire.Member()
	require.Equal(t, http.StatusOK, mediatest.Upload(d.wire, d.author.Key, picture).Status)
	d.reporter.Publish(protocol.KindReport, "", "p|"+bystander.Public(), "x|"+mediatest.Hash(picture)+"|malware")

	ban := api.Resolution{ID: d.latest(t, moderation.Open).ID, Decision: moderation.DecideBan}
	require.NoError(t, api.ResolveReport.Do(t.Context(), d, ban))

	require.False(t, d.wire.Dial().Auth(d.author.Key).Accepted)
	require.True(t, d.wire.Dial().Auth(bystander).Accepted)
}

func TestOperatorReadsFeedback(t *testing.T) {
	d := startDispute(t)
	sent := d.author.Publish(protocol.KindFeedback, "search is quick", "category|praise")
	list, err := api.ListFeedback.Call(t.Context(), d, nil)
	require.NoError(t, err)
	from := api.Person{Pubkey: sent.PubKey, Npub: protocol.Npub(sent.PubKey)}
	require.Equal(t,
		[]api.Feedback{{ID: sent.ID, CreatedAt: sent.Time(), From: from, Category: "praise", Text: sent.Content}}, list)
}

func TestVerifyingFindsAnAlteredAuditLog(t *testing.T) {
	for statement, needsCheckpoint := range map[string]bool{
		`UPDATE audit_log SET detail = 'as admin' WHERE seq = 2`:             false,
		`DELETE FROM audit_log WHERE seq = 2`:                                false,
		`DELETE FROM audit_log WHERE seq = (SELECT max(seq) FROM audit_log)`: true,
	} {
		skep := apptest.Start(t)
		whole, err := api.VerifyAudit.Call(t.Context(), skep, api.AuditCheck{})
		require.NoError(t, err)
		db, err := sql.Open("sqlite", filepath.Join(skep.Dir, "skep.db")+"?_pragma=busy_timeout(60000)")
		require.NoError(t, err)
		_, err = db.ExecContext(t.Context(), statement)
		require.NoError(t, err)
		require.NoError(t, db.Close())

		_, err = api.VerifyAudit.Call(t.Context(), skep, api.AuditCheck{})
		require.Equal(t, needsCheckpoint, err == nil, statement)
		_, err = api.VerifyAudit.Call(t.Context(), skep, api.AuditCheck{Checkpoint: whole.Checkpoint})
		require.ErrorContains(t, err, "the audit log was altered", statement)
	}
}
