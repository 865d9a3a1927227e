package workflow_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/skep-relay/skep/relay/core/ingest"
	"github.com/skep-relay/skep/relay/core/store"
	"github.com/skep-relay/skep/relay/feature/workflow"
	"github.com/skep-relay/skep/relay/protocol"
	. "github.com/skep-relay/skep/relay/relaytest"
)

const onHook, onMessage = "{on: webhook}", "{on: message_posted}"

// team is a relay with a private channel, its owner (the lead) and one plain member.
type team struct {
	*Server
	lead, member *Client
	channel      string
}

func newTeam(t *testing.T, options ...Option) *team {
	t.Parallel()
	s := Start(t, options...)
	f := &team{Server: s, lead: s.Connect(s.Member()), member: s.Connect(s.Member())}
	f.channel = f.lead.CreateChannel("private", f.member.Key)
	return f
}

func (f *team) restart() {
	f.Restart()
	f.lead, f.member = f.Connect(f.lead.Key), f.Connect(f.member.Key)
}

func source(trigger string, steps ...string) string {
	text := "name: Test\ntrigger: " + trigger + "\nsteps:\n"
	for i, step := range steps {
		text += fmt.Sprintf("  - {id: s%d, %s}\n", i+1, step)
	}
	return text
}

func say(text string) string { return fmt.Sprintf("action: send_message, text: %q", text) }

func response(t testing.TB, ok OK) gjson.Result {
	t.Helper()
	require.True(t, ok.Accepted, ok.Text)
	text, found := strings.CutPrefix(ok.Text, "response:")
	require.True(t, found, ok.Text)
	return gjson.Parse(text)
}

func (f *team) trySave(by *Client, id, yaml string) OK {
	return by.Try(protocol.KindWorkflow, yaml, "d|"+id, "h|"+f.channel)
}

func (f *team) save(by *Client, trigger string, steps ...string) workflow.Saved {
	f.T.Helper()
	reply := response(f.T, f.trySave(by, uuid.NewString(), source(trigger, steps...)))
	return workflow.Saved{ID: reply.Get("workflow_id").Str, Secret: reply.Get("webhook_secret").Str}
}

func (f *team) trigger(id, inputs string) {
	f.T.Helper()
	response(f.T, f.lead.Try(protocol.KindTriggerWorkflow, inputs, "d|"+id))
}

// call posts to a hook, with further headers as names and values.
func (f *team) call(hook workflow.Saved, body string, headers ...string) Response {
	req := f.Request(nil, http.MethodPost, "/hooks/"+hook.ID, body)
	req.Header.Set("X-Webhook-Secret", hook.Secret)
	for pair := range slices.Chunk(headers, 2) {
		req.Header.Set(pair[0], pair[1])
	}
	return f.Send(req)
}

// awaitIdle waits until the engine has done all that is due, but for calls that wait for others.
func (f *team) awaitIdle() {
	f.T.Helper()
	f.await(func(s workflow.Store) bool {
		due, err := s.Queues(f.Clock.Now().Unix())
		if err != nil {
			return false
		}
		return !slices.ContainsFunc(due, func(q workflow.Queue) bool { return q.Of != workflow.Calls })
	})
	// A write is visible just before it is delivered, and a query in between gets its
	// events twice. The next write waits for that delivery.
	f.Operate(func(*ingest.Tx) error { return nil })
}

func (f *team) await(done func(workflow.Store) bool) {
	f.T.Helper()
	require.Eventually(f.T, func() (ok bool) {
		f.Read(func(tx store.Tx) error {
			ok = done(tx.Workflows)
			return nil
		})
		return ok
	}, Patience, 2*time.Millisecond)
}

// pass moves the clock on. Sockets do not outlive a leap, so it connects anew.
func (f *team) pass(d time.Duration) {
	f.Clock.Advance(d)
	f.awaitIdle()
	f.lead, f.member = f.Connect(f.lead.Key), f.Connect(f.member.Key)
}

// finished waits for the end of a workflow's newest run, which may be making a call.
func (f *team) finished(id string) workflow.Run {
	f.T.Helper()
	f.await(func(s workflow.Store) bool {
		runs, _ := s.Runs(id, 1)
		return len(runs) == 1 && runs[0].Finished
	})
	return f.runs(id)[0]
}

func (f *team) runs(id string) (runs []workflow.Run) {
	f.awaitIdle()
	f.Read(func(tx store.Tx) (err error) {
		runs, err = tx.Workflows.Runs(id, 2000)
		return err
	})
	return runs
}

// posts returns what workflows have said in the channel.
func (f *team) posts() []*protocol.Event {
	f.awaitIdle()
	return f.lead.Query(F{"kinds": L{9}, "#h": L{f.channel}, "authors": L{f.RelayKey.Public()}})
}

func (f *team) requireSaid(texts ...string) {
	f.T.Helper()
	require.ElementsMatch(f.T, texts, Contents(f.posts()))
}

// operate acts on a workflow as the operator.
func (f *team) operate(id string, do func(workflow.Rules, *workflow.Workflow) error) {
	f.Operate(func(tx *ingest.Tx) error {
		w, err := workflow.Find(tx.Workflows, id)
		if err != nil {
			return err
		}
		return do(tx.WorkflowRules(), w)
	})
}

func (f *team) suspend(id string, suspended bool) {
	f.operate(id, func(r workflow.Rules, w *workflow.Workflow) error { return r.Suspend(w, suspended) })
}
