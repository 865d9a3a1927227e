package httpapi

import (
	"cmp"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"github.com/google/uuid"

	"github.com/skep-relay/skep/relay/base/auth"
	"github.com/skep-relay/skep/relay/core/store"
	"github.com/skep-relay/skep/relay/feature/channel"
	"github.com/skep-relay/skep/relay/feature/workflow"
	"github.com/skep-relay/skep/relay/protocol"
)

// runRoutes show a workflow's runs to its channel's readers.
func runRoutes() []route {
	return []route{
		{pattern: "GET /workflows/{id}/runs", handle: ofWorkflow((*call).listRuns)},
		{pattern: "GET /workflows/{id}/runs/{run}/approvals", handle: ofWorkflow((*call).listApprovals)},
	}
}

// ofWorkflow makes a route that answers about the workflow in its path.
func ofWorkflow(answer func(*call, store.Tx, *workflow.Workflow) (any, error)) func(*call) error {
	return func(c *call) error {
		pass, _, err := c.member(payloadOptional)
		if err != nil {
			return err
		}
		if err := pass.Require(auth.MessagesRead); err != nil {
			return err
		}

		reply, err := get(c, func(tx store.Tx) (any, error) {
			w, err := readableWorkflow(tx, c.r.PathValue("id"), pass.Key)
			if err != nil {
				return nil, err
			}
			return answer(c, tx, w)
		})
		return c.answer(reply, err)
	}
}

// readableWorkflow has the same answer for a missing workflow as for one that the reader may not see.
func readableWorkflow(tx store.Tx, id, reader string) (*workflow.Workflow, error) {
	w, err := tx.Workflows.Get(protocol.ChannelID(id))
	if err != nil {
		return nil, err
	}
	if w == nil {
		return nil, workflow.ErrNoHook
	}

	_, err = channel.Access(tx.Channels, w.Channel, reader)
	if protocol.AsRefusal(err) != nil {
		return nil, workflow.ErrNoHook
	}
	return w, err
}

// The runs in one answer.
const defaultRuns, maxRuns = 20, 100

// runCursor names the last run of a page.
type runCursor struct {
	Before time.Time `json:"before"`
	ID     string    `json:"before_id"`
}

func (c *call) listRuns(tx store.Tx, w *workflow.Workflow) (any, error) {
	query := c.r.URL.Query()
	limit, _ := strconv.Atoi(cmp.Or(query.Get("limit"), strconv.Itoa(defaultRuns)))
	if limit < 1 || limit > maxRuns {
		return nil, protocol.Refuse(http.StatusBadRequest, "limit must be between 1 and %d", maxRuns)
	}

	runs, err := runsFrom(tx.Workflows, w.ID, query, limit+1)
	if err != nil {
		return nil, err
	}

	var next *runCursor
	if len(runs) > limit {
		runs = runs[:limit]
		next = &runCursor{time.Unix(runs[limit-1].CreatedAt, 0).UTC(), runs[limit-1].ID}
	}

	listed := []workflow.ListedRun{}
	for _, run := range runs {
		listed = append(listed, run.Listed())
	}
	return map[string]any{"runs": listed, "next": next}, nil
}

// runsFrom starts at the query's cursor, or at the newest run.
func runsFrom(workflows workflow.Store, id string, query url.Values, most int) ([]workflow.Run, error) {
	if query.Has("before") != query.Has("before_id") {
		return nil, protocol.Refuse(http.StatusBadRequest, "before and before_id must be supplied together")
	}
	if !query.Has("before") {
		return workflows.Runs(id, most)
	}

	before, err := time.Parse(time.RFC3339, query.Get("before"))
	if err != nil {
		return nil, protocol.Refuse(http.StatusBadRequest, "before must be a time, as in RFC 3339")
	}

	last, err := uuid.Parse(query.Get("before_id"))
	if err != nil {
		return nil, protocol.Refuse(http.StatusBadRequest, "before_id must be a run's id")
	}
	return workflows.RunsBefore(id, last.String(), before.Unix(), most)
}

func (c *call) listApprovals(tx store.Tx, w *workflow.Workflow) (any, error) {
	run, err := tx.Workflows.Run(protocol.ChannelID(c.r.PathValue("run")))
	if err != nil {
		return nil, err
	}
	if run == nil || run.Workflow != w.ID {
		return nil, protocol.Refuse(http.StatusNotFound, "workflow run not found")
	}

	approvals, err := run.ListedApprovals(tx.Events)
	return map[string]any{"approvals": approvals}, err
}
