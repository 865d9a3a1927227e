package moderation_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/relay/core/store"
	"github.com/skep-relay/skep/relay/protocol"
	. "github.com/skep-relay/skep/relay/relaytest"
	"github.com/skep-relay/skep/relay/relaytest/mediatest"
)

func TestReportIsForModeratorsAlone(t *testing.T) {
	s := Start(t)
	reporter, author := s.Connect(s.Member()), s.Connect(s.Member())
	channel := author.CreateChannel("open")
	spam := author.Publish(9, "buy now", "h|"+channel)
	author.Subscribe("reports", F{"kinds": L{1984}})

	report := reporter.Publish(protocol.KindReport, "again", p(s.Owner), "e|"+spam.ID+"|spam")
	require.True(t, reporter.Submit(report).Accepted)

	require.Empty(t, author.Live("reports"))
	require.Empty(t, author.Query(F{"ids": L{report.ID}}))
	listed := s.Get(s.Admin(), "/moderation/reports")
	require.JSONEq(t, protocol.JSON(L{F{
		"id": listed.Get("0.id").Str, "report_event_id": report.ID, "reporter_pubkey": reporter.Key.Public(),
		"target_kind": "event", "target": spam.ID, "channel_id": channel, "report_type": "spam", "note": "again",
		"status": "open", "resolved_by": nil, "resolved_at": nil, "action_id": nil,
		"created_at": s.Clock.Now().UTC().Format(time.RFC3339),
	}}), listed.Body)
	s.Read(func(tx store.Tx) error {
		stored, err := tx.Moderation.Report(report.ID)
		require.Equal(t, author.Key.Public(), stored.Accused, "a reporter cannot pin a message on someone else")
		return err
	})
}

func TestReportsThatAreRefused(t *testing.T) {
	s := Start(t)
	reporter, insider := s.Connect(s.Member()), s.Connect(s.Member())
	secret := insider.Publish(9, "secret", "h|"+insider.CreateChannel("private"))
	who, nothing := p(insider.Key), strings.Repeat("0", 64)
	for _, c := range []struct {
		text string
		tags []string
	}{
		{"report must include exactly one p tag", nil},
		{"report must include exactly one p tag", []string{who + "|spam", p(s.Owner)}},
		{"report must target only one of e or x", []string{who, "e|" + nothing + "|spam", "x|" + nothing + "|spam"}},
		{"malformed p tag", []string{"p|someone|spam"}},
		{"malformed e tag", []string{who, "e|that|spam"}},
		{"report target tag missing report type", []string{who}},
		{"unsupported report type: rude", []string{who + "|rude"}},
		{"report target blob not found", []string{who, "x|" + nothing + "|malware"}},
		{"report target event not found", []string{who, "e|" + nothing + "|spam"}},
		{"report target event not found", []string{who, "e|" + secret.ID + "|spam"}},
	} {
		require.Equal(t, Rejected("invalid: "+c.text), reporter.Try(protocol.KindReport, "", c.tags...))
	}
	require.Equal(t, Rejected("invalid: report note exceeds maximum size of 8192 bytes"),
		reporter.Try(protocol.KindReport, strings.Repeat("x", 8193), who+"|spam"))
	require.Equal(t, "[]", s.Get(s.Owner, "/moderation/reports").Body)
}

func TestReportingAFile(t *testing.T) {
	s := Start(t)
	uploader, reader, outsider := s.Connect(s.Member()), s.Connect(s.Member()), s.Connect(s.Member())
	picture := mediatest.PNG(8, 8)
	link := mediatest.Upload(s, uploader.Key, picture).Get("url").Str
	uploader.Publish(9, link, "h|"+uploader.CreateChannel("private", reader.Key))
	tags := []string{p(uploader.Key), "x|" + mediatest.Hash(picture) + "|malware"}

	require.Equal(t, Rejected("invalid: report target blob not found"), outsider.Try(protocol.KindReport, "", tags...))
	reader.Publish(protocol.KindReport, "", tags...)
	require.Equal(t, `["blob"]`, s.Get(s.Owner, "/moderation/reports").Get("#.target_kind").Raw)
}

func TestResolvingAReport(t *testing.T) {
	s := Start(t)
	admin, accused := s.Connect(s.Admin()), s.Connect(s.Member())
	for decision, want := range map[string]struct{ status, action, notice string }{
		"dismiss":  {"dismissed", "dismiss_report", "no action"},
		"escalate": {"resolved", "escalate", "another look"},
		"ban":      {"resolved", "resolve:ban", "has acted"},
	} {
		reporter := s.Connect(s.Member())
		report := reporter.Publish(protocol.KindReport, "", p(accused.Key)+"|impersonation")
		tags := []string{"report|" + report.ID, "status|" + want.status, "action|" + decision, "reason|checked"}
		require.Equal(t, Rejected(notModerator), accused.Try(protocol.KindResolveReport, "", tags...))
		require.Len(t, s.Get(admin.Key, "/moderation/reports?status=open").Get("@this").Array(), 1)

		admin.Publish(protocol.KindResolveReport, "", tags...)

		require.Equal(t, "[]", s.Get(admin.Key, "/moderation/reports?status=open").Body)
		row := s.Get(admin.Key, "/moderation/reports?status="+want.status).Get("0")
		action := s.Get(admin.Key, "/moderation/audit").Get("0")
		require.Equal(t, report.ID, row.Get("report_event_id").Str)
		require.Equal(t, admin.Key.Public(), row.Get("resolved_by").Str)
		require.Equal(t, action.Get("id").Str, row.Get("action_id").Str)
		require.Equal(t, want.action, action.Get("action").Str)
		require.Equal(t, accused.Key.Public(), action.Get("target_pubkey").Str)
		require.Regexp(t, "(?s)"+want.notice+".*Reason: checked$", notices(s, reporter.Key)[0].Content)
		require.Equal(t, Rejected("invalid: report is not open (already resolved or dismissed)"),
			admin.Try(protocol.KindResolveReport, "", tags...))
	}
	require.Equal(t, Accepted, accused.Try(1, "a resolution only records"))
	require.Empty(t, notices(s, accused.Key))
}

func TestResolutionsThatAreRefused(t *testing.T) {
	s := Start(t)
	owner, other := s.Connect(s.Owner), s.AddCommunity("other.test")
	report := "report|" + owner.Publish(protocol.KindReport, "", p(s.Member())+"|spam").ID
	for text, tags := range map[string][]string{
		"missing or invalid report tag":      {"status|resolved", "action|ban"},
		"invalid status: open":               {report, "status|open", "action|ban"},
		"invalid action: warn":               {report, "status|resolved", "action|warn"},
		"pairs only with status `dismissed`": {report, "status|resolved", "action|dismiss"},
	} {
		require.Contains(t, owner.Try(protocol.KindResolveReport, "", tags...).Text, text)
	}
	require.Equal(t, Rejected("invalid: report not found in this community"),
		other.Connect(other.Owner).Try(protocol.KindResolveReport, "", report, "status|resolved", "action|ban"))
	require.Equal(t, "open", s.Get(s.Owner, "/moderation/reports").Get("0.status").Str)
}

func TestFeedbackReachesNoOtherMember(t *testing.T) {
	s := Start(t)
	sender, owner := s.Connect(s.Member()), s.Connect(s.Owner)
	filter := F{"kinds": L{protocol.KindFeedback}}
	owner.Subscribe("feedback", filter)

	sender.Publish(protocol.KindFeedback, "search is quick", "category|praise")

	require.Len(t, sender.Query(filter), 1)
	require.Empty(t, owner.Live("feedback"))
	require.Empty(t, owner.Query(filter))
	require.Equal(t, Rejected("invalid: feedback body must not be empty"), sender.Try(protocol.KindFeedback, " \n"))
	require.Equal(t, Rejected("invalid: unsupported feedback category"),
		sender.Try(protocol.KindFeedback, "x", "category|idea"))
	require.Equal(t, Rejected("invalid: feedback body exceeds maximum size of 32768 bytes"),
		sender.Try(protocol.KindFeedback, strings.Repeat("x", 32769)))
}
