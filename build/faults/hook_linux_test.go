package faults

import (
	"fmt"
	"net/http"
	"strings"

	"github.com/google/uuid"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/skep-relay/skep/app/control/api"
	"github.com/skep-relay/skep/relay/feature/workflow"
	"github.com/skep-relay/skep/relay/protocol"
	. "github.com/skep-relay/skep/relay/relaytest"
)

// hook is a workflow that a webhook starts, in a channel of its own.
type hook struct{ id, secret, channel string }

func definition(steps ...string) string {
	text := "name: Test\ntrigger: {on: webhook}\nsteps:\n"
	for i, step := range steps {
		text += fmt.Sprintf("  - {id: s%d, %s}\n", i, step)
	}
	return text
}

func say(text string) string { return fmt.Sprintf("action: send_message, text: %q", text) }

func save(c *Client, channel, yaml string) OK {
	return c.Try(protocol.KindWorkflow, yaml, "d|"+uuid.NewString(), "h|"+channel)
}

func (s *skep) newHook(steps ...string) hook {
	s.T.Helper()
	c := s.Connect(s.Owner)
	defer c.Close()
	channel := c.CreateChannel("open")
	ok := save(c, channel, definition(steps...))
	require.True(s.T, ok.Accepted, ok.Text)
	saved := gjson.Parse(strings.TrimPrefix(ok.Text, "response:"))
	return hook{saved.Get("workflow_id").Str, saved.Get("webhook_secret").Str, channel}
}

func (s *skep) delivery(h hook, body any) *http.Request {
	req := s.Request(nil, http.MethodPost, "/hooks/"+h.id, body)
	req.Header.Set("X-Webhook-Secret", h.secret)
	return req
}

func (s *skep) call(h hook, body any) Response { return s.Send(s.delivery(h, body)) }

// finished waits until a hook has no run left to do, and returns its latest runs.
func (s *skep) finished(h hook) (runs []api.Run) {
	s.T.Helper()
	s.await("the runs have finished", func() bool {
		var err error
		runs, err = api.ListRuns.Call(s.T.Context(), s.operator, api.ByID{ID: h.id})
		require.NoError(s.T, err)
		for _, run := range runs {
			if run.Status == workflow.Pending || run.Status == workflow.Running {
				return false
			}
		}
		return true
	})
	return runs
}

// posts returns what has been said in a hook's channel, once its runs have finished.
func (s *skep) posts(h hook) []string {
	s.finished(h)
	return Contents(s.Query(s.Owner, F{"kinds": L{protocol.KindMessage}, "#h": L{h.channel}}))
}
