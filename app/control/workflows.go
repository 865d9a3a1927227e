package control

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"net/url"
	"time"

	"github.com/skep-relay/skep/relay/core/ingest"
	"github.com/skep-relay/skep/relay/core/store"
	"github.com/skep-relay/skep/relay/feature/channel"
	"github.com/skep-relay/skep/relay/feature/workflow"
	"github.com/skep-relay/skep/relay/feature/workflow/definition"
	"github.com/skep-relay/skep/relay/feature/workflow/schedule"
)

var workflowRoutes = []route{
	{"GET /workflows", listWorkflows},
	{"POST /workflows", withBody(createWorkflow)},
	{"POST /workflows/check", withBody(checkWorkflow)},
	{"GET /workflows/{id}", showWorkflow},
	{"PUT /workflows/{id}", withBody(editWorkflow)},
	{"POST /workflows/{id}/check", withBody(checkEdit)},
	{"DELETE /workflows/{id}", deleteWorkflow},
	{"PUT /workflows/{id}/enabled", withBody(enableWorkflow)},
	{"POST /workflows/{id}/take-over", takeOverWorkflow},
	{"POST /webhooks", withBody(createWebhook)},
	{"POST /workflows/{id}/rotate", rotateWebhook},
	{"POST /workflows/{id}/test", testWorkflow},
	{"GET /workflows/{id}/runs", listRuns},
	{"POST /runs/{id}/decision", withBody(decideRun)},
}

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
	LastRunStatus workflow.Status `json:"last_run_status"`
	// SecretInURLAt is when a caller last sent ?secret=, since the last rotation.
	SecretInURLAt *int64  `json:"secret_in_url_at"`
	NextTimes     []int64 `json:"next_times"`
	// Timezone is that of its schedule, or "".
	Timezone string `json:"timezone"`
	// Warnings say, as clauses, where it does not do what its YAML says.
	Warnings []string `json:"warnings"`
	// Waiting counts the runs that wait for an approval.
	Waiting int `json:"waiting"`
}

func workflowPath(id string) string { return "/workflows/" + url.PathEscape(id) }

func (c *call) describeWorkflow(tx store.Tx, w workflow.Workflow) (Workflow, error) {
	out := Workflow{ID: w.ID, Name: w.Name, Trigger: w.On, ChannelID: w.Channel, Enabled: !w.Suspended, YAML: w.Source, NextTimes: []int64{}}
	var errOwner, errState error
	out.Owner, errOwner = person(tx, w.Owner)
	out.State, out.Reason, errState = workflow.Authority{Membership: c.Membership(tx.Members, c.Clock.Now()), Channels: tx.Channels}.State(&w)
	ch, errChannel := tx.Channels.Get(w.Channel)
	last, errRuns := tx.Workflows.Runs(w.ID, 1)
	waiting, errWaiting := tx.Workflows.Waiting(w.ID)
	if err := errors.Join(errOwner, errState, errChannel, errRuns, errWaiting); err != nil {
		return out, err
	}
	out.ChannelName, out.Waiting = ch.Name, len(waiting)
	if len(last) > 0 {
		out.LastRunAt, out.LastRunStatus = &last[0].CreatedAt, last[0].Status
	}
	if w.On == definition.Webhook {
		out.URL = hookURL(c.address(), w.ID)
	}
	if w.SecretInURLAt != 0 {
		out.SecretInURLAt = &w.SecretInURLAt
	}

	d, err := c.Pipeline.Workflows.Parse(w.Source)
	if err != nil {
		out.Warnings = []string{err.Error()}
		return out, nil //nolint:nilerr // the operator has to see it to mend it
	}

	out.Warnings, out.Timezone = w.Warnings(d), timezone(&w, d)
	if w.NextAt != 0 {
		out.NextTimes = nextTimes(w.Schedule(d), time.Unix(w.NextAt, 0))
	}
	return out, nil
}

func timezone(w *workflow.Workflow, d *definition.Definition) string {
	if w.Schedule(d) == nil {
		return ""
	}
	if w.KeepsBuzzTimes(d) {
		return "UTC"
	}
	return cmp.Or(d.Trigger.Timing.Timezone, "UTC")
}

func nextTimes(s schedule.Schedule, first time.Time) []int64 {
	return listOf(schedule.Upcoming(s, first, 3), time.Time.Unix)
}

// describeWorkflows lists the community's workflows by name.
func (c *call) describeWorkflows(tx store.Tx) ([]Workflow, error) {
	all, err := tx.Workflows.All()
	if err != nil {
		return nil, err
	}
	return collect(all, func(w workflow.Workflow) (Workflow, error) { return c.describeWorkflow(tx, w) })
}

// changeWorkflow is write for the path's {id}.
func (c *call) changeWorkflow(change func(workflow.Rules, *workflow.Workflow) (any, error)) (any, error) {
	return c.write(func(tx *ingest.Tx) (any, error) {
		w, err := workflow.Find(tx.Workflows, c.r.PathValue("id"))
		if err != nil {
			return nil, err
		}
		return change(tx.WorkflowRules(), w)
	})
}

// Workflows lists webhooks and other workflows, by name.
func (c *Client) Workflows(ctx context.Context) ([]Workflow, error) {
	return request[[]Workflow](ctx, c, http.MethodGet, "/workflows", nil)
}

func listWorkflows(c *call) (any, error) {
	return c.read(func(tx store.Tx) (any, error) { return c.describeWorkflows(tx) })
}

// Workflow returns one workflow.
func (c *Client) Workflow(ctx context.Context, id string) (Workflow, error) {
	return request[Workflow](ctx, c, http.MethodGet, workflowPath(id), nil)
}

func showWorkflow(c *call) (any, error) {
	return c.read(func(tx store.Tx) (any, error) {
		w, err := workflow.Find(tx.Workflows, c.r.PathValue("id"))
		if err != nil {
			return nil, err
		}
		return c.describeWorkflow(tx, *w)
	})
}

type newWorkflow struct {
	Channel string `json:"channel"` // a name or an id
	YAML    string `json:"yaml"`
}

// CreateWorkflow saves a workflow under the host key, which joins the channel.
func (c *Client) CreateWorkflow(ctx context.Context, channel, yaml string) (Saved, error) {
	return request[Saved](ctx, c, http.MethodPost, "/workflows", newWorkflow{channel, yaml})
}

func createWorkflow(c *call, in newWorkflow) (any, error) {
	return c.write(func(tx *ingest.Tx) (any, error) {
		ch, err := channel.Find(tx.Channels, in.Channel)
		if err != nil {
			return nil, err
		}
		return c.reveal(tx.WorkflowRules().Create(ch.ID, in.YAML))
	})
}

type workflowSource struct {
	YAML string `json:"yaml"`
}

// EditWorkflow replaces a workflow's definition, and makes the host key its owner.
func (c *Client) EditWorkflow(ctx context.Context, id, yaml string) (Saved, error) {
	return request[Saved](ctx, c, http.MethodPut, workflowPath(id), workflowSource{yaml})
}

func editWorkflow(c *call, in workflowSource) (any, error) {
	return c.changeWorkflow(func(r workflow.Rules, w *workflow.Workflow) (any, error) { return c.reveal(r.Edit(w, in.YAML)) })
}

// TakeOverWorkflow makes the host key a workflow's owner. A webhook keeps its URL and secret.
func (c *Client) TakeOverWorkflow(ctx context.Context, id string) error {
	return c.Do(ctx, http.MethodPost, workflowPath(id)+"/take-over", nil, nil)
}

func takeOverWorkflow(c *call) (any, error) {
	return c.changeWorkflow(func(r workflow.Rules, w *workflow.Workflow) (any, error) { return c.reveal(r.Edit(w, w.Source)) })
}

// Checked is the verdict on a definition.
type Checked struct {
	Problems  []definition.Problem `json:"problems"`
	Trigger   definition.On        `json:"trigger"`
	NextTimes []int64              `json:"next_times"`
	Timezone  string               `json:"timezone"`
}

// Check judges a new definition as of a time, and needs no relay.
func Check(yaml string, now time.Time) Checked { return checkAs(&workflow.Workflow{}, yaml, now) }

func checkAs(w *workflow.Workflow, yaml string, now time.Time) Checked {
	out := Checked{Problems: []definition.Problem{}, NextTimes: []int64{}}
	d, err := definition.Parse(yaml)
	if problems, faulty := errors.AsType[definition.Problems](err); faulty {
		out.Problems = problems
		return out
	}

	out.Trigger, out.Timezone = d.Trigger.On, timezone(w, d)
	if s := w.Schedule(d); s != nil {
		out.NextTimes = nextTimes(s, s.Next(now))
	}
	return out
}

func checkWorkflow(c *call, in workflowSource) (any, error) {
	return Check(in.YAML, c.Clock.Now()), nil
}

// checkEdit judges a definition as a workflow's next, whose schedule may keep its times.
func checkEdit(c *call, in workflowSource) (any, error) {
	return c.read(func(tx store.Tx) (any, error) {
		w, err := workflow.Find(tx.Workflows, c.r.PathValue("id"))
		if err != nil {
			return nil, err
		}
		return checkAs(w, in.YAML, c.Clock.Now()), nil
	})
}

type enabling struct {
	Enabled bool `json:"enabled"`
}

// EnableWorkflow sets the operator's switch on a workflow.
func (c *Client) EnableWorkflow(ctx context.Context, id string, enabled bool) error {
	return c.Do(ctx, http.MethodPut, workflowPath(id)+"/enabled", enabling{enabled}, nil)
}

func enableWorkflow(c *call, in enabling) (any, error) {
	return c.changeWorkflow(func(r workflow.Rules, w *workflow.Workflow) (any, error) { return nil, r.Suspend(w, !in.Enabled) })
}

// DeleteWorkflow removes a workflow and its runs.
func (c *Client) DeleteWorkflow(ctx context.Context, id string) error {
	return c.Do(ctx, http.MethodDelete, workflowPath(id), nil, nil)
}

func deleteWorkflow(c *call) (any, error) {
	return c.changeWorkflow(func(r workflow.Rules, w *workflow.Workflow) (any, error) { return nil, r.Delete(w) })
}
