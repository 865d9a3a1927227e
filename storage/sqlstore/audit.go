package sqlstore

import "github.com/skep-relay/skep/relay/base/audit"

type auditLog struct{ handle }

const (
	auditColumns = `seq, time, action, actor, operator, object, detail, hash`
	selectAudit  = `SELECT ` + auditColumns + ` FROM audit_log WHERE community = :community`
)

func auditRow(e *audit.Entry) []any {
	return []any{&e.Seq, &e.Time, &e.Action, &e.Actor, &e.Operator, &e.Object, &e.Detail, &e.Hash}
}

func (s auditLog) Append(e audit.Entry) error {
	return s.exec(`INSERT INTO audit_log (community, `+auditColumns+`) VALUES (:community, ?, ?, ?, ?, ?, ?, ?, ?)`,
		auditRow(&e)...)
}

func (s auditLog) Last() (audit.Entry, error) {
	return one(s.handle, auditRow, selectAudit+` ORDER BY seq DESC LIMIT 1`)
}

func (s auditLog) After(seq int64, most int) ([]audit.Entry, error) {
	return all(s.handle, auditRow, selectAudit+` AND seq > ? ORDER BY seq LIMIT ?`, seq, most)
}
