package api

import "github.com/skep-relay/skep/relay/feature/moderation"

var (
	// ListBans lists the banned keys, the latest change first.
	ListBans = declare[None, []Restriction]("GET /bans")

	// AddBan shuts a key out, with its agents.
	AddBan = declare[NewRestriction, Restriction]("POST /bans")

	// RemoveBan ends a ban.
	RemoveBan = declare[ByKey, None]("DELETE /bans/{key}")

	// ListTimeouts lists the keys that are timed out, the latest change first.
	ListTimeouts = declare[None, []Restriction]("GET /timeouts")

	// AddTimeout stops a key and its agents from writing for a while.
	AddTimeout = declare[NewRestriction, Restriction]("POST /timeouts")

	// RemoveTimeout ends a timeout.
	RemoveTimeout = declare[ByKey, None]("DELETE /timeouts/{key}")

	// ListReports lists the latest reports, newest first.
	ListReports = declare[ReportQuery, []Report]("GET /reports")

	// ResolveReport carries a decision out, closes the report and tells the reporter.
	ResolveReport = declare[Resolution, None]("POST /reports/{id}/resolution")

	// ListFeedback lists the latest feedback, newest first.
	ListFeedback = declare[None, []Feedback]("GET /feedback")
)

// Restriction is a ban or a timeout that is in force.
type Restriction struct {
	Person
	// Until is null for a ban without end.
	Until  *int64 `json:"until"`
	Reason string `json:"reason"`
}

// Penalty is how long a ban or timeout lasts, and why.
type Penalty struct {
	// Seconds is null for a ban without end.
	Seconds *int64 `json:"seconds"`
	// Reason is shown to those whom the notices reach.
	Reason string `json:"reason"`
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
	// File is a reported file: null once it is deleted.
	File *File `json:"file"`
	// Outcome is null while the report is open.
	Outcome *ReportOutcome `json:"outcome"`
}

// ReportOutcome is how a report was closed.
type ReportOutcome struct {
	Decision moderation.Decision `json:"decision"`
	// Text is the decision in words.
	Text     string `json:"text"`
	Reason   string `json:"reason"`
	By       Person `json:"by"`
	ClosedAt int64  `json:"closed_at"`
}

// Feedback is what a member sent from their app's feedback form.
type Feedback struct {
	ID        string `json:"id"`
	CreatedAt int64  `json:"created_at"`
	From      Person `json:"from"`
	// Category is bug, praise, needs-work or "".
	Category string `json:"category"`
	Text     string `json:"text"`
}

// NewRestriction is a ban or a timeout to start.
type NewRestriction struct {
	Key string `json:"key"`
	Penalty
}

// ReportQuery picks reports by their status, or with none picks all.
type ReportQuery struct {
	Status moderation.Status `json:"-" query:"status"`
}

// Resolution is what the operator does about a report.
type Resolution struct {
	ID string `json:"-" path:"id"`
	// Decision is dismiss, delete, timeout or ban.
	Decision moderation.Decision `json:"decision"`
	Penalty
}
