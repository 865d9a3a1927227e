package sqlstore

import (
	"cmp"
	"database/sql"
	"database/sql/driver"
	"encoding/json"

	"github.com/skep-relay/skep/relay/workflow"
	"github.com/skep-relay/skep/relay/workflow/definition"
)

type workflows struct{ handle }

const (
	workflowColumns = `id, channel, owner, event, name, fires_on, calls_out, enabled, suspended,
		secret_hash, definition_hash, secret_in_url_at, next_at, echoes, echoed_at, source`
	selectWorkflow = `SELECT ` + workflowColumns + ` FROM workflows WHERE community = :community`

	runColumns = `id, workflow, status, finished, due_at, created_at, origin, delivery, token_hash, error, approval, trace`
	fromRuns   = ` FROM workflow_runs WHERE community = :community`
	selectRun  = `SELECT ` + runColumns + `, work` + fromRuns
	listRuns   = `SELECT ` + runColumns + `, 'null'` + fromRuns
	forgetRuns = `UPDATE workflow_runs SET workflow = '', finished = TRUE, due_at = ?, token_hash = '', work = 'null'
		WHERE community = :community AND workflow = ?`
)

var (
	putWorkflow = upsert("workflows", workflowColumns, 1)
	putRun      = upsert("workflow_runs", runColumns+", work", 1)
)

func workflowRow(w *workflow.Workflow) []any {
	return []any{
		&w.ID, &w.Channel, &w.Owner, &w.Event, &w.Name, &w.On, &w.CallsOut, &w.Enabled, &w.Suspended,
		&w.SecretHash, &w.Hash, &w.SecretInURLAt, &w.NextAt, &w.Echoes, &w.EchoedAt, &w.Source,
	}
}

func runRow(r *workflow.Run) []any {
	return []any{
		&r.ID, &r.Workflow, &r.Status, &r.Finished, &r.DueAt, &r.CreatedAt, &r.Origin, &r.Delivery, &r.TokenHash, &r.Error,
		inJSON{&r.Approval}, inJSON{&r.Trace}, inJSON{&r.Work},
	}
}

// inJSON is a value in a column of text, as JSON.
type inJSON struct{ pointer any }

func (j inJSON) Value() (driver.Value, error) {
	data, err := json.Marshal(j.pointer)
	return string(data), err
}

func (j inJSON) Scan(source any) error {
	var text sql.NullString
	if err := text.Scan(source); err != nil {
		return err
	}
	return json.Unmarshal([]byte(text.String), j.pointer)
}

func (s workflows) Put(w *workflow.Workflow) error { return s.exec(putWorkflow, workflowRow(w)...) }

func (s workflows) Get(id string) (*workflow.Workflow, error) {
	return first(s.handle, workflowRow, selectWorkflow+` AND id = ?`, id)
}

func (s workflows) All() ([]workflow.Workflow, error) {
	return all(s.handle, workflowRow, selectWorkflow+` ORDER BY lower(name), id`)
}

func (s workflows) OwnedBy(key string) ([]workflow.Workflow, error) {
	return all(s.handle, workflowRow, selectWorkflow+` AND owner = ? ORDER BY lower(name), id`, key)
}

func (s workflows) Listening(channel string, on definition.On) ([]workflow.Workflow, error) {
	return recall(s.handle, workflowRow, selectWorkflow+` AND channel = ? AND fires_on = ?`, channel, string(on))
}

func (s workflows) CountIn(channel string) (int, error) {
	return one(s.handle, column[int], `SELECT count(*) FROM workflows WHERE community = :community AND channel = ?`, channel)
}

func (s workflows) Delete(id string, now int64) error {
	return cmp.Or(s.exec(forgetRuns, now, id), s.exec(`DELETE FROM workflows WHERE community = :community AND id = ?`, id))
}

func (s workflows) DueSchedule(now int64) (*workflow.Workflow, error) {
	return first(s.handle, workflowRow, selectWorkflow+` AND next_at > 0 AND next_at <= ? ORDER BY next_at LIMIT 1`, now)
}

func (s workflows) NextDue() (int64, error) {
	return one(s.handle, column[int64], `SELECT coalesce(min(due), 0) FROM (
		SELECT min(next_at) AS due FROM workflows WHERE community = :community AND next_at > 0
		UNION ALL SELECT min(due_at)`+fromRuns+`) AS times`)
}

func (s workflows) PutRun(r *workflow.Run) error { return s.exec(putRun, runRow(r)...) }

func (s workflows) Run(id string) (*workflow.Run, error) {
	return first(s.handle, runRow, selectRun+` AND id = ?`, id)
}

func (s workflows) RunByToken(hash string) (*workflow.Run, error) {
	return first(s.handle, runRow, selectRun+` AND token_hash <> '' AND token_hash = ?`, hash)
}

func (s workflows) Delivered(id, delivery string) (string, error) {
	return one(s.handle, column[string], `SELECT id`+fromRuns+` AND workflow = ? AND delivery <> '' AND delivery = ?`, id, delivery)
}

func (s workflows) DueRun(now int64) (*workflow.Run, error) {
	return first(s.handle, runRow, selectRun+` AND due_at <= ? ORDER BY due_at, seq LIMIT 1`, now)
}

func (s workflows) Runs(id string, most int) ([]workflow.Run, error) {
	return all(s.handle, runRow, listRuns+` AND workflow = ? ORDER BY seq DESC LIMIT ?+0`, id, most)
}

func (s workflows) Waiting(id string) ([]workflow.Run, error) {
	return all(s.handle, runRow, listRuns+` AND workflow = ? AND finished = FALSE AND status = 'waiting_approval' ORDER BY seq`, id)
}

func (s workflows) Unfinished(id string) (int, error) {
	return one(s.handle, column[int], `SELECT count(*)`+fromRuns+` AND workflow = ? AND finished = FALSE`, id)
}

func (s workflows) KeepRuns(id string, most int, now int64) error {
	const finished = ` AND workflow = ? AND finished = TRUE`
	return s.exec(forgetRuns+` AND finished = TRUE AND seq <= (SELECT seq`+fromRuns+finished+` ORDER BY seq DESC LIMIT 1 OFFSET ?+0)`,
		now, id, id, most)
}

func (s workflows) DeleteRun(id string) error { return s.exec(`DELETE`+fromRuns+` AND id = ?`, id) }
