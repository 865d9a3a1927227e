package sqlstore

import "github.com/skep-relay/skep/relay/feature/moderation"

type moderationRecords struct{ handle }

const (
	reportColumns = `id, event, reporter, about, target, accused, channel, type, note, created_at,
		status, resolved_by, resolved_at, action`
	selectReport  = `SELECT ` + reportColumns + ` FROM reports WHERE community = :community`
	actionColumns = `id, actor, name, target_key, target_event, channel, reason, created_at`
	latestRows    = ` ORDER BY created_at DESC, id DESC LIMIT ?`
)

var (
	putReport = upsert("reports", reportColumns, 1)
	putAction = upsert("moderation_actions", actionColumns, 1)
)

func reportRow(r *moderation.Report) []any {
	return []any{
		&r.ID, &r.EventID, &r.Reporter, &r.About, &r.Target, &r.Accused, &r.Channel, &r.Type, &r.Note, &r.CreatedAt,
		&r.Status, &r.ResolvedBy, &r.ResolvedAt, &r.ActionID,
	}
}

func actionRow(a *moderation.Action) []any {
	return []any{&a.ID, &a.Actor, &a.Name, &a.TargetKey, &a.TargetEvent, &a.Channel, &a.Reason, &a.CreatedAt}
}

func (s moderationRecords) PutReport(r moderation.Report) error {
	return s.exec(putReport, reportRow(&r)...)
}

func (s moderationRecords) Report(id string) (*moderation.Report, error) {
	return first(s.handle, reportRow, selectReport+` AND id = ? UNION ALL `+selectReport+` AND event = ?`, id, id)
}

func (s moderationRecords) Reports(status moderation.Status, most int) ([]moderation.Report, error) {
	if status == "" {
		return all(s.handle, reportRow, selectReport+latestRows, most)
	}
	return all(s.handle, reportRow, selectReport+` AND status = ?`+latestRows, status, most)
}

func (s moderationRecords) AddAction(a moderation.Action) error {
	return s.exec(putAction, actionRow(&a)...)
}

func (s moderationRecords) Actions(most int) ([]moderation.Action, error) {
	return all(s.handle, actionRow,
		`SELECT `+actionColumns+` FROM moderation_actions WHERE community = :community`+latestRows, most)
}

func (s moderationRecords) Action(id string) (*moderation.Action, error) {
	return first(s.handle, actionRow,
		`SELECT `+actionColumns+` FROM moderation_actions WHERE community = :community AND id = ?`, id)
}
