package api

import "github.com/skep-relay/skep/relay/base/audit"

var (
	// ListAudit lists entries of the audit log, newest first.
	ListAudit = declare[AuditQuery, []AuditEntry]("GET /audit")

	// VerifyAudit checks every entry's hash. A log that fails is a 409.
	VerifyAudit = declare[AuditCheck, Verification]("GET /audit/verification")
)

// AuditEntry is an entry of the audit log, with today's names for what it names.
type AuditEntry struct {
	audit.Entry
	ActorName string `json:"actor_name"`
	// ObjectName is a channel's name, a known key's name or else its npub, or "".
	ObjectName string `json:"object_name"`
	// Fields is Detail, decoded. It is empty for an entry that an earlier Skep wrote in words.
	Fields audit.Fields `json:"fields"`
	Words  audit.Words  `json:"words"`
}

// Verification says that the audit log is whole.
type Verification struct {
	Entries int64 `json:"entries"`
	// Checkpoint names the last entry and its hash. Kept elsewhere, it shows later
	// whether the log was cut short or written anew.
	Checkpoint string `json:"checkpoint"`
}

// AuditQuery picks up to limit entries: those before a number, or the latest.
type AuditQuery struct {
	Before int64 `json:"-" query:"before"`
	Limit  int   `json:"-" query:"limit"`
}

// AuditCheck may name a checkpoint from an earlier check, which the log must still hold.
type AuditCheck struct {
	Checkpoint string `json:"-" query:"checkpoint"`
}
