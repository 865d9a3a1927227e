package sqlstore

import (
	"database/sql"
	"database/sql/driver"
	"encoding/json"

	"github.com/skep-relay/skep/relay/feature/workflow"
	"github.com/skep-relay/skep/relay/feature/workflow/definition"
)

type workflows struct{ handle }

const (
	workflowColumns = `id, channel, owner, event, name, fires_on, calls_out, enabled, suspended,
		secret_hash, definition_hash, secret_in_url_at, next_at, echoes, echoed_at, source, buzz_cron, sealed_secret`
	selectWorkflow = `SELECT ` + workflowColumns + ` FROM workflows WHERE community = :community`

	runColumns = `id, workflow, status, finished, due_at, created_at, origin, delivery, token_hash, error,
		approval, trace, waits_to_call`
	fromRuns   = ` FROM workflow_runs WHERE community = :community`
	selectRun  = `SELECT ` + runColumns + `, work` + fromRuns
	listRuns   = `SELECT ` + runColumns + `, 'null'` + fromRuns
	forgetRuns = `UPDATE workflow_runs SET workflow = '', finished = TRUE, due_at = ?, token_hash = '', work = 'null'
		WHERE community = :community AND workflow = ?`

	fromCalls = ` FROM webhook_calls WHERE community = :community`

	// withTheirs names the workflows of a member and their agents. It takes the member's key,
	// the host key, and the member's again.
	withTheirs = `WITH RECURSIVE agents (pubkey) AS (
			SELECT pubkey FROM standings WHERE community = :community AND owner = ? AND owner <> ?
			UNION SELECT s.pubkey FROM agents a JOIN standings s ON s.community = :community AND s.owner = a.pubkey
		), theirs AS (
			SELECT id, channel FROM workflows
			WHERE community = :community AND owner IN (SELECT pubkey FROM agents UNION SELECT CAST(? AS TEXT))
		) `
)

var (
	putWorkflow = upsert("workflows", workflowColumns, 1)
	putRun      = upsert("workflow_runs", runColumns+", work", 1)
	putCall     = upsert("webhook_calls", "workflow, number, run, received", 2)
)

func workflowRow(w *workflow.Workflow) []any {
	return []any{
		&w.ID, &w.Channel, &w.Owner, &w.Event, &w.Name, &w.On, &w.CallsOut, &w.Enabled, &w.Suspended,
		&w.SecretHash, &w.Hash, &w.SecretInURLAt, &w.NextAt, &w.Echoes, &w.EchoedAt, &w.Source, &w.BuzzCron,
		&w.SealedSecret,
	}
}

func runRow(r *workflow.Run) []any {
	return []any{
		&r.ID, &r.Workflow, &r.Status, &r.Finished, &r.DueAt, &r.CreatedAt, &r.Origin,
		&r.Delivery, &r.TokenHash, &r.Error,
		inJSON{&r.Approval}, inJSON{&r.Trace}, &r.WaitsToCall, inJSON{&r.Work},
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
	return one(s.handle, column[int],
		`SELECT count(*) FROM workflows WHERE community = :community AND channel = ?`, channel)
}

func (s workflows) ChannelsUsedBy(member, host string) ([]string, error) {
	return all(s.handle, column[string], withTheirs+`SELECT channel FROM theirs`, member, host, member)
}

func (s workflows) Delete(id string, now int64) error {
	if err := s.exec(forgetRuns, now, id); err != nil {
		return err
	}
	if err := s.exec(`DELETE`+fromCalls+` AND workflow = ?`, id); err != nil {
		return err
	}
	return s.exec(`DELETE FROM workflows WHERE community = :community AND id = ?`, id)
}

func (s workflows) DueSchedule(q workflow.Queue, now int64) (*workflow.Workflow, error) {
	const due = selectWorkflow + ` AND owner = ? AND next_at > 0 AND next_at <= ? ORDER BY next_at LIMIT 1`
	return first(s.handle, workflowRow, due, q.Owner, now)
}

func (s workflows) NextDue(now int64) (int64, error) {
	return one(s.handle, column[int64], `SELECT coalesce(min(due), 0) FROM (
		SELECT min(next_at) AS due FROM workflows WHERE community = :community AND next_at > 0 AND next_at > ?
		UNION ALL SELECT min(due_at)`+fromRuns+` AND due_at > ?) AS times`, now, now)
}

func (s workflows) Queues(now int64) ([]workflow.Queue, error) {
	const queues = `SELECT owner, queue FROM (
		SELECT w.owner, CASE WHEN r.waits_to_call THEN 'calls' ELSE 'steps' END AS queue, r.due FROM (
			SELECT workflow, waits_to_call, min(due_at) AS due` + fromRuns + ` AND finished = FALSE AND due_at <= ?
			GROUP BY waits_to_call, workflow
		) AS r JOIN workflows w ON w.community = :community AND w.id = r.workflow
		UNION ALL SELECT owner, 'schedules', next_at FROM workflows
			WHERE community = :community AND next_at > 0 AND next_at <= ?
		UNION ALL SELECT '', 'finished', min(due_at)` + fromRuns + ` AND finished = TRUE
	) AS work WHERE due <= ? GROUP BY owner, queue ORDER BY min(due), queue, owner`
	return all(s.handle, func(q *workflow.Queue) []any { return []any{&q.Owner, &q.Of} }, queues, now, now, now)
}

func (s workflows) PutRun(r *workflow.Run) error { return s.exec(putRun, runRow(r)...) }

func (s workflows) Run(id string) (*workflow.Run, error) {
	return first(s.handle, runRow, selectRun+` AND id = ?`, id)
}

func (s workflows) RunByToken(hash string) (*workflow.Run, error) {
	return first(s.handle, runRow, selectRun+` AND token_hash <> '' AND token_hash = ?`, hash)
}

func (s workflows) Delivered(id, delivery string) (string, error) {
	return one(s.handle, column[string], `SELECT id`+fromRuns+` AND workflow = ? AND delivery <> '' AND delivery = ?`,
		id, delivery)
}

func (s workflows) DueRun(q workflow.Queue, now int64) (*workflow.Run, error) {
	const oldest = ` AND due_at <= ? ORDER BY due_at, seq LIMIT 1`
	if q.Of == workflow.Finished {
		return first(s.handle, runRow, selectRun+` AND finished = TRUE`+oldest, now)
	}

	const owned = ` AND finished = FALSE AND waits_to_call = ?
		AND (SELECT owner FROM workflows w WHERE w.community = :community AND w.id = workflow) = ?`
	return first(s.handle, runRow, selectRun+owned+oldest, q.Of == workflow.Calls, q.Owner, now)
}

func (s workflows) Runs(id string, most int) ([]workflow.Run, error) {
	return all(s.handle, runRow, listRuns+` AND workflow = ? ORDER BY seq DESC LIMIT ?+0`, id, most)
}

func (s workflows) RunsBefore(id, run string, createdAt int64, most int) ([]workflow.Run, error) {
	const earlier = ` AND coalesce(seq < (SELECT seq` + fromRuns + ` AND id = ?), created_at < ?)`
	return all(s.handle, runRow, listRuns+` AND workflow = ?`+earlier+` ORDER BY seq DESC LIMIT ?+0`,
		id, run, createdAt, most)
}

func (s workflows) Waiting(id string) ([]workflow.Run, error) {
	return all(s.handle, runRow,
		listRuns+` AND workflow = ? AND finished = FALSE AND status = 'waiting_approval' ORDER BY seq`, id)
}

func (s workflows) Unfinished(id string) (int, error) {
	return one(s.handle, column[int], `SELECT count(*)`+fromRuns+` AND workflow = ? AND finished = FALSE`, id)
}

func (s workflows) UnfinishedOf(member, host string) (int, error) {
	const count = withTheirs + `SELECT coalesce(sum(
		(SELECT count(*)` + fromRuns + ` AND workflow = theirs.id AND finished = FALSE)), 0) FROM theirs`
	return one(s.handle, column[int], count, member, host, member)
}

func (s workflows) KeepRuns(id string, most int, now int64) error {
	const finished = ` AND workflow = ? AND finished = TRUE`
	return s.exec(forgetRuns+` AND finished = TRUE AND seq <= (SELECT seq`+fromRuns+finished+
		` ORDER BY seq DESC LIMIT 1 OFFSET ?+0)`,
		now, id, id, most)
}

func (s workflows) DeleteRun(id string) error {
	if err := s.exec(`DELETE`+fromCalls+` AND run = ?`, id); err != nil {
		return err
	}
	if err := s.ForgetCopy(id); err != nil {
		return err
	}
	return s.exec(`DELETE`+fromRuns+` AND id = ?`, id)
}

func (s workflows) PutReceived(id string, call workflow.Received, most int) error {
	last, err := one(s.handle, column[int64], `SELECT coalesce(max(number), 0)`+fromCalls+` AND workflow = ?`, id)
	if err != nil {
		return err
	}

	number := last + 1
	if err := s.exec(`DELETE`+fromCalls+` AND workflow = ? AND number <= ?`, id, number-int64(most)); err != nil {
		return err
	}
	return s.exec(putCall, id, number, call.Run, inJSON{&call})
}

func (s workflows) Received(id string) ([]workflow.Received, error) {
	return all(s.handle, func(call *workflow.Received) []any { return []any{inJSON{call}} },
		`SELECT received`+fromCalls+` AND workflow = ? ORDER BY number DESC`, id)
}

const fromCopies = ` FROM workflow_copies WHERE community = :community`

func (s workflows) NoteCopy(id, author, event string) error {
	return s.exec(`INSERT INTO workflow_copies (community, id, pubkey, event) VALUES (:community, ?, ?, ?)
		ON CONFLICT DO NOTHING`, id, author, event)
}

func (s workflows) Copies(of string) ([]string, error) {
	return all(s.handle, column[string], `SELECT id`+fromCopies+` AND (pubkey = ? OR event = ?)`, of, of)
}

func (s workflows) ForgetCopy(id string) error { return s.exec(`DELETE`+fromCopies+` AND id = ?`, id) }
