package control

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"strings"

	"github.com/skep-relay/skep/relay/base/audit"
	"github.com/skep-relay/skep/relay/base/history"
	"github.com/skep-relay/skep/relay/core/ingest"
	"github.com/skep-relay/skep/relay/core/store"
	"github.com/skep-relay/skep/relay/feature/media"
	"github.com/skep-relay/skep/relay/feature/message"
	"github.com/skep-relay/skep/relay/feature/moderation"
	"github.com/skep-relay/skep/relay/protocol"
)

var reportRoutes = []route{
	{"GET /reports", listReports},
	{"POST /reports/{id}/resolution", withBody(resolveReport)},
}

// Report is a member's complaint.
type Report struct {
	ID        string             `json:"id"`
	CreatedAt int64              `json:"created_at"`
	Status    moderation.Status  `json:"status"`
	Type      string             `json:"type"`
	Note      string             `json:"note"`
	Reporter  Person             `json:"reporter"`
	Accused   Person             `json:"accused"`
	About     moderation.Subject `json:"about"`
	// Target is an event's id, a key or a file's hash.
	Target string `json:"target"`
	// Channel is the name of the one that a reported event is in, or "".
	Channel string `json:"channel"`
	// Text is the start of a reported event as it reads now: null once it is deleted.
	Text *string `json:"text"`
}

// Reports lists the latest reports with a status, or with "" any, newest first.
func (c *Client) Reports(ctx context.Context, status moderation.Status) ([]Report, error) {
	return request[[]Report](ctx, c, http.MethodGet, "/reports?status="+url.QueryEscape(string(status)), nil)
}

func listReports(c *call) (any, error) {
	return c.read(func(tx store.Tx) (any, error) {
		reports, err := tx.Moderation.Reports(moderation.Status(c.r.URL.Query().Get("status")), moderation.MaxListed)
		if err != nil {
			return nil, err
		}
		return collect(reports, func(r moderation.Report) (Report, error) { return describeReport(tx, r) })
	})
}

func describeReport(tx store.Tx, r moderation.Report) (Report, error) {
	out := Report{ID: r.ID, CreatedAt: r.CreatedAt, Status: r.Status, Type: r.Type, Note: r.Note, About: r.About, Target: r.Target}
	var errs [4]error
	out.Reporter, errs[0] = person(tx, r.Reporter)
	out.Accused, errs[1] = person(tx, r.Accused)
	if r.About == moderation.AboutEvent {
		out.Channel, errs[2] = channelName(tx, r.Channel)
		out.Text, errs[3] = currentText(tx.Events, r.Target)
	}
	return out, errors.Join(errs[:]...)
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

// Resolution is what the operator does about a report.
type Resolution struct {
	// Decision is dismiss, delete, timeout or ban.
	Decision moderation.Decision `json:"decision"`
	Penalty
}

// ResolveReport carries a decision out, closes the report and tells the reporter.
func (c *Client) ResolveReport(ctx context.Context, id string, resolution Resolution) error {
	return c.Do(ctx, http.MethodPost, "/reports/"+url.PathEscape(id)+"/resolution", resolution, nil)
}

func resolveReport(c *call, in Resolution) (any, error) {
	id := strings.ToLower(strings.TrimSpace(c.r.PathValue("id")))
	if in.Decision == moderation.DecideDelete {
		if err := deleteReportedFile(c, id); err != nil {
			return nil, err
		}
	}
	return c.write(func(tx *ingest.Tx) (any, error) {
		report, err := tx.ModerationRules().OpenReport(id)
		if err != nil {
			return nil, err
		}
		if err := in.carryOut(tx, report); err != nil {
			return nil, err
		}
		return nil, tx.ModerationRules().Resolve(report, in.Decision, strings.TrimSpace(in.Reason))
	})
}

// deleteReportedFile comes before the write that closes the report, because a file's
// bytes are outside the database. If that write fails, the report stays open.
func deleteReportedFile(c *call, id string) error {
	report, err := store.Get(c.ctx, c.DB, c.community.ID, func(tx store.Tx) (*moderation.Report, error) { return tx.Moderation.Report(id) })
	if report == nil || report.About != moderation.AboutFile || report.Status != moderation.Open {
		return err
	}
	if err := c.API.Files.Delete(c.ctx, c.community, report.Target); !errors.Is(err, media.ErrNotFound) {
		return err
	}
	return nil
}

func (in Resolution) carryOut(tx *ingest.Tx, report *moderation.Report) (err error) {
	switch in.Decision {
	case moderation.DecideDismiss:
	case moderation.DecideDelete:
		err = deleteReportedEvent(tx, report)
	case moderation.DecideBan:
		err = in.extend(tx, moderation.Ban, report.Accused)
	case moderation.DecideTimeout:
		err = in.extend(tx, moderation.Timeout, report.Accused)
	default:
		err = refuse(http.StatusBadRequest, "the decision must be dismiss, delete, timeout or ban, not %q", in.Decision)
	}
	return err
}

// deleteReportedEvent has the relay sign the deletion, as only it may write in a DM
// that it is not part of.
func deleteReportedEvent(tx *ingest.Tx, report *moderation.Report) error {
	switch {
	case report.About == moderation.AboutFile:
		return nil
	case report.About == moderation.AboutKey:
		return refuse(http.StatusBadRequest, "this report is about a person, so there is nothing to delete")
	case report.Accused == tx.RelayKey:
		return refuse(http.StatusBadRequest, "the relay's own events cannot be deleted")
	}
	if target, err := tx.Events.Get(report.Target); target == nil {
		return err
	}
	tx.Audit("event_deleted", report.Target, audit.Fields{
		Target: report.Accused, Channel: report.Channel, Related: report.ID,
	})
	_, _, err := tx.AsRelay(protocol.Draft{Kind: protocol.KindDeletion, Tags: protocol.Tags{{"e", report.Target}}})
	return err
}
