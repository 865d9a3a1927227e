package api

var (
	// GetPolicy returns the join policy.
	GetPolicy = declare[None, Policy]("GET /policy")

	// SetPolicy replaces the join policy, and returns it with its version.
	SetPolicy = declare[Policy, Policy]("PUT /policy")

	// ClearPolicy removes the join policy.
	ClearPolicy = declare[None, Policy]("DELETE /policy")

	// PreviewPolicy renders a text as newcomers would see it.
	PreviewPolicy = declare[Markdown, Preview]("POST /policy/preview")

	// ListAcceptances lists who accepted which version, newest first.
	ListAcceptances = declare[None, []Acceptance]("GET /policy/acceptances")
)

// Policy is what newcomers must accept.
type Policy struct {
	Terms      string `json:"terms_markdown"`
	Privacy    string `json:"privacy_markdown"`
	RequireAge bool   `json:"age_attestation_required"`
	// Version follows from the rest, and is "" if there is no policy.
	Version string `json:"version"`
}

// Acceptance says that a member accepted a version of the policy.
type Acceptance struct {
	Person
	Version    string `json:"version"`
	AcceptedAt int64  `json:"accepted_at"`
}

// Markdown is a text of the policy.
type Markdown struct {
	Markdown string `json:"markdown"`
}

// Preview is a text of the policy, rendered.
type Preview struct {
	HTML string `json:"html"`
}
