package api

var (
	// ListCalls lists a webhook's last calls, newest first, with what its template makes of each.
	ListCalls = declare[ByID, []Call]("GET /workflows/{id}/calls")

	// PreviewTemplate is ListCalls with another template. It saves and posts nothing.
	PreviewTemplate = declare[Template, TemplatePreview]("POST /workflows/{id}/preview")
)

// Call is a call of a webhook that proved the secret. The door log has the others.
type Call struct {
	At int64 `json:"at"`
	// Sender is its User-Agent.
	Sender string `json:"sender"`
	// RunID is "" if it started no run.
	RunID string `json:"run_id"`
	// Error is what it was refused with, or "".
	Error string `json:"error"`
	// Size is that of its body, in bytes.
	Size int `json:"size"`
	// Body is JSON, with credentials hidden. It is "" if the body was empty, too large to keep or unreadable.
	Body string `json:"body"`
	// Message is what the template makes of it.
	Message string `json:"message"`
	// Problem says why that could not be posted, or is "".
	Problem string `json:"problem"`
}

// Template is a webhook's message, to try. An empty one posts what the caller says.
type Template struct {
	ID   string `json:"-" path:"id"`
	Text string `json:"text"`
}

// TemplatePreview is a template, tried on a webhook's last calls.
type TemplatePreview struct {
	Calls []Call `json:"calls"`
	// YAML is the webhook's definition with the template as its first message, or "" if it sends none.
	YAML string `json:"yaml"`
}
