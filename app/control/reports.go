package control

import (
	"errors"
	"net/http"
	"strings"

	"github.com/skep-relay/skep/app/control/api"
	"github.com/skep-relay/skep/relay/base/history"
	"github.com/skep-relay/skep/relay/core/ingest"
	"github.com/skep-relay/skep/relay/core/store"
	"github.com/skep-relay/skep/relay/feature/media"
	"github.com/skep-relay/skep/relay/feature/message"
	"github.com/skep-relay/skep/relay/feature/moderation"
	"github.com/skep-relay/skep/relay/feature/profile"
	"github.com/skep-relay/skep/relay/protocol"
	"github.com/skep-relay/skep/relay/service/library"
)

var reportRoutes = []Route{
	reads(api.ListReports, listReports),
	uses(api.ResolveReport, libraryOf, resolveReport),
	reads(api.ListFeedback, listFeedback),
}

func listReports(c *call, tx store.Tx, in api.ReportQuery) ([]api.Report, error) {
	reports, err := tx.Moderation.Reports(in.Status, moderation.MaxListed)
	if err != nil {
		return nil, err
	}

	return collect(reports, func(r moderation.Report) (api.Report, error) { return describeReport(c, tx, r) })
}

func describeReport(c *call, tx store.Tx, r moderation.Report) (out api.Report, err error) {
	out = api.Report{
		ID: r.ID, CreatedAt: r.CreatedAt, Status: r.Status,
		Type: r.Type, Note: r.Note, About: r.About, Target: r.Target,
	}
	if out.Reporter, err = person(tx, r.Reporter); err != nil {
		return out, err
	}
	if out.Accused, err = person(tx, r.Accused); err != nil {
		return out, err
	}
	if out.Outcome, err = describeOutcome(c, tx, r); err != nil {
		return out, err
	}
	if r.About == moderation.AboutFile {
		out.File, err = reportedFile(c, tx, r.Target)
		return out, err
	}
	if r.About != moderation.AboutEvent {
		return out, nil
	}

	if out.Channel, err = channelName(tx, r.Channel); err != nil {
		return out, err
	}

	out.Text, err = currentText(tx.Events, r.Target)
	return out, err
}

var decisionWords = map[moderation.Decision]string{
	moderation.DecideDismiss:  "No action taken",
	moderation.DecideDelete:   "Deleted",
	moderation.DecideKick:     "Removed from the channel",
	moderation.DecideTimeout:  "Timed out",
	moderation.DecideBan:      "Banned",
	moderation.DecideEscalate: "Passed on",
}

func describeOutcome(c *call, tx store.Tx, r moderation.Report) (*api.ReportOutcome, error) {
	action, err := tx.Moderation.Action(r.ActionID)
	if action == nil {
		return nil, err
	}

	by, err := person(tx, r.ResolvedBy)
	if by.Pubkey == c.hostKey {
		by.Name = profile.ThisComputer
	}

	decision := action.Decision()
	return &api.ReportOutcome{
		Decision: decision, Text: decisionWords[decision], Reason: action.Reason, By: by, ClosedAt: r.ResolvedAt,
	}, err
}

func reportedFile(c *call, tx store.Tx, sha256 string) (*api.File, error) {
	file, err := tx.Files.Get(sha256)
	if errors.Is(err, media.ErrNotFound) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}

	uploader, err := person(tx, file.Uploader)
	return &api.File{Descriptor: file.Describe(c.address().HTTP()), Filename: file.Filename, Uploader: uploader}, err
}

func channelName(tx store.Tx, id string) (string, error) {
	c, err := tx.Channels.Get(id)
	if c == nil {
		return "", err
	}

	return c.Name, nil
}

// currentText follows edits, since what offends may be in one.
func currentText(events history.Store, id string) (*string, error) {
	entry, err := events.Get(id)
	if entry == nil {
		return nil, err
	}

	edits, err := message.Edits(events, id)
	if len(edits) > 0 {
		entry = edits[0]
	}

	const mostChars = 4000
	text := []rune(entry.Content)
	return new(string(text[:min(len(text), mostChars)])), err
}

func resolveReport(c *call, files *library.Library, in api.Resolution) (api.None, error) {
	id := strings.ToLower(strings.TrimSpace(in.ID))
	if in.Decision == moderation.DecideDelete {
		if err := deleteReportedFile(c, files, id); err != nil {
			return nil, err
		}
	}

	return nil, c.write(func(tx *ingest.Tx) error {
		report, err := tx.ModerationRules().OpenReport(id)
		if err != nil {
			return err
		}
		if err := carryOut(tx, report, in); err != nil {
			return err
		}

		return tx.ModerationRules().Resolve(report, in.Decision, strings.TrimSpace(in.Reason))
	})
}

// deleteReportedFile comes before the write that closes the report, because a file's
// bytes are outside the database. If that write fails, the report stays open.
func deleteReportedFile(c *call, files *library.Library, id string) error {
	report, err := read(c, func(tx store.Tx) (*moderation.Report, error) { return tx.Moderation.Report(id) })
	if err != nil {
		return err
	}
	if report == nil || report.About != moderation.AboutFile || report.Status != moderation.Open {
		return nil
	}

	err = files.Delete(c.ctx, c.community, report.Target)
	if errors.Is(err, media.ErrNotFound) {
		return nil
	}

	return err
}

func carryOut(tx *ingest.Tx, report *moderation.Report, in api.Resolution) error {
	switch in.Decision {
	case moderation.DecideDismiss:
		return nil
	case moderation.DecideDelete:
		return tx.DeleteReported(report)
	case moderation.DecideBan:
		return extend(tx, moderation.Ban, report.Accused, in.Penalty)
	case moderation.DecideTimeout:
		return extend(tx, moderation.Timeout, report.Accused, in.Penalty)
	}

	return refuse(http.StatusBadRequest, "the decision must be dismiss, delete, timeout or ban, not %q", in.Decision)
}

func listFeedback(_ *call, tx store.Tx, _ api.None) ([]api.Feedback, error) {
	filter := protocol.Filter{Kinds: []int{protocol.KindFeedback}}
	entries, err := history.Entries(tx.Events, filter, moderation.MaxListed)
	if err != nil {
		return nil, err
	}

	return collect(entries, func(e *history.Entry) (api.Feedback, error) {
		from, err := person(tx, e.PubKey)
		return api.Feedback{
			ID: e.ID, CreatedAt: e.Time(), From: from, Category: e.Tag("category"), Text: e.Content,
		}, err
	})
}
