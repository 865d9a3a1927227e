package api

import (
	"github.com/skep-relay/skep/relay/feature/workflow"
	"github.com/skep-relay/skep/relay/feature/workflow/definition"
)

var (
	// ListWorkflows lists webhooks and other workflows, by name.
	ListWorkflows = declare[None, []Workflow]("GET /workflows")

	// GetWorkflow returns one workflow.
	GetWorkflow = declare[ByID, Workflow]("GET /workflows/{id}")

	// CreateWorkflow saves a workflow under the host key, which joins the channel.
	CreateWorkflow = declare[NewWorkflow, Saved]("POST /workflows")

	// CheckWorkflow judges a new definition, and saves nothing.
	CheckWorkflow = declare[Definition, workflow.Checked]("POST /workflows/check")

	// EditWorkflow replaces a workflow's definition, and makes the host key its owner.
	EditWorkflow = declare[WorkflowEdit, Saved]("PUT /workflows/{id}")

	// CheckEdit judges a definition as a workflow's next, whose schedule may keep its times.
	CheckEdit = declare[WorkflowEdit, workflow.Checked]("POST /workflows/{id}/check")

	// EnableWorkflow sets the operator's switch on a workflow.
	EnableWorkflow = declare[WorkflowSwitch, None]("PUT /workflows/{id}/enabled")

	// TakeOverWorkflow makes the host key a workflow's owner. A webhook keeps its URL and secret.
	TakeOverWorkflow = declare[ByID, Saved]("POST /workflows/{id}/take-over")

	// DeleteWorkflow removes a workflow and its runs.
	DeleteWorkflow = declare[ByID, None]("DELETE /workflows/{id}")

	// CreateWebhook makes a webhook under the host key, which joins the channel.
	CreateWebhook = declare[NewWebhook, Saved]("POST /webhooks")

	// RotateWebhook replaces a webhook's secret.
	RotateWebhook = declare[ByID, Saved]("POST /workflows/{id}/rotate")

	// TestWorkflow starts a run; a webhook gets a body whose text says that it is a test.
	TestWorkflow = declare[ByID, Started]("POST /workflows/{id}/test")

	// ListRuns lists a workflow's runs that wait for approval, and then its newest.
	ListRuns = declare[ByID, []Run]("GET /workflows/{id}/runs")

	// DecideRun answers the approval that a run waits for, whoever was asked.
	DecideRun = declare[Decision, None]("POST /runs/{id}/decision")

	// ListCalls lists a webhook's last calls, newest first, with what its template makes of each.
	ListCalls = declare[ByID, []Call]("GET /workflows/{id}/calls")

	// PreviewTemplate is ListCalls with another template. It saves and posts nothing.
	PreviewTemplate = declare[Template, TemplatePreview]("POST /workflows/{id}/preview")
)

// Workflow is a workflow, without any secret. A webhook is one with a URL.
type Workflow struct {
	ID          string         `json:"id"`
	Name        string         `json:"name"`
	Trigger     definition.On  `json:"trigger"`
	ChannelID   string         `json:"channel_id"`
	ChannelName string         `json:"channel_name"`
	Owner       Person         `json:"owner"`
	State       workflow.State `json:"state"`
	// Reason says why it is not active, as a clause.
	Reason string `json:"reason"`
	// Enabled is the operator's switch; the YAML has one of its own.
	Enabled       bool            `json:"enabled"`
	URL           string          `json:"url"`
	YAML          string          `json:"yaml"`
	LastRunAt     *int64          `json:"last_run_at"`
	LastRunStatus workflow.Status `json:"last_run_status" ts:"| ''"`
	// SecretInURLAt is when a caller last sent ?secret=, since the last rotation.
	SecretInURLAt *int64  `json:"secret_in_url_at"`
	NextTimes     []int64 `json:"next_times"`
	// Template is that of the first message that it sends, or "".
	Template string `json:"template"`
	// Timezone is that of its schedule, or "".
	Timezone string `json:"timezone"`
	// Warnings say, as clauses, where it does not do what its YAML says.
	Warnings []string `json:"warnings"`
	// Waiting counts the runs that wait for an approval.
	Waiting int `json:"waiting"`
}

// NewWebhook is a webhook that posts one message.
type NewWebhook struct {
	Name    string `json:"name"`
	Channel string `json:"channel"` // a name or an id
	// Text is the message's template. Without it, the caller's text is posted, or a
	// summary of what the caller sent.
	Text string `json:"text"`
}

// Saved answers a call that may have made a webhook's secret. If it made none, only
// the ID is set. Nothing else ever returns a secret.
type Saved struct {
	ID     string `json:"id"`
	URL    string `json:"url"`
	Secret string `json:"secret"`
	// Curl is a command for a POSIX shell that posts a message.
	Curl string `json:"curl"`
	// GitHubStep does the same in GitHub Actions, with the secret as SKEP_WEBHOOK_SECRET.
	GitHubStep string `json:"github_step"`
	// SlackURL and DiscordURL hold the secret, for senders that take only one of those services' URLs.
	SlackURL   string `json:"slack_url"`
	DiscordURL string `json:"discord_url"`
	// Public says whether the community has an address that a cloud service could reach.
	Public bool `json:"public"`
}

// Run is one run of a workflow.
type Run struct {
	ID     string          `json:"id"`
	Status workflow.Status `json:"status"`
	// Origin is the name of a trigger, or "manual".
	Origin    string               `json:"origin"`
	CreatedAt int64                `json:"created_at"`
	Error     string               `json:"error"`
	Steps     []workflow.StepTrace `json:"steps"`
	// Approval is what it waits for, or null.
	Approval *Approval `json:"approval"`
	// Question is the last that it asked, or "". It stays once the run has ended.
	Question string `json:"question"`
	Answer   string `json:"answer" ts:"'granted' | 'denied' | 'expired' | ''"`
}

// Approval is an open question, without its token.
type Approval struct {
	Message string `json:"message"`
	// Approver is null if any member of the channel may answer.
	Approver  *Person `json:"approver"`
	ExpiresAt int64   `json:"expires_at"`
}

// Started names a run that was queued.
type Started struct {
	RunID string `json:"run_id"`
}

// NewWorkflow is a workflow to save.
type NewWorkflow struct {
	// Channel is a name or an id.
	Channel string `json:"channel"`
	YAML    string `json:"yaml"`
}

// Definition is a workflow's text.
type Definition struct {
	YAML string `json:"yaml"`
}

// WorkflowEdit is a workflow's next text.
type WorkflowEdit struct {
	ID   string `json:"-" path:"id"`
	YAML string `json:"yaml"`
	// Replaces, if it is given, is the text that the caller last saw. The edit is refused if that has changed.
	Replaces string `json:"replaces"`
}

// WorkflowSwitch turns a workflow on or off.
type WorkflowSwitch struct {
	ID      string `json:"-" path:"id"`
	Enabled bool   `json:"enabled"`
}

// Decision answers the approval that a run waits for.
type Decision struct {
	ID       string `json:"-" path:"id"`
	Approved bool   `json:"approved"`
	Note     string `json:"note"`
}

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
