package workflow_test

import (
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/relay/base/auth"
	"github.com/skep-relay/skep/relay/base/settings"
	"github.com/skep-relay/skep/relay/core/ingest"
	"github.com/skep-relay/skep/relay/feature/workflow"
	"github.com/skep-relay/skep/relay/protocol"
	. "github.com/skep-relay/skep/relay/relaytest"
	"github.com/skep-relay/skep/relay/service/engine"
)

// agentOf connects a new agent, and adds it to the channel.
func (f *team) agentOf(owner *Client, role string) *Client {
	key := protocol.NewSigner()
	agent := f.Connect(key, auth.Attest(owner.Key, key.Public(), ""))
	f.lead.Publish(9000, "", "h|"+f.channel, "p|"+key.Public(), "role|"+role)
	return agent
}

func TestHangingCallsDelayNoOtherMember(t *testing.T) {
	f := newTeam(t, AdmitAgents)
	released := make(chan struct{})
	release := sync.OnceFunc(func() { close(released) })
	defer release()
	hanging, hung := service(t, func() { <-released })
	prompt, _ := service(t, func() {})
	f.Set(settings.WorkflowHosts.To([]string{hanging.Listener.Addr().String(), prompt.Listener.Addr().String()}))

	var slow []string
	hang := func(by *Client) {
		hook := f.save(by, onHook, "action: call_webhook, url: '"+hanging.URL+"'")
		slow = append(slow, hook.ID)
		for range engine.MaxCallsPerMember {
			require.Equal(t, http.StatusAccepted, f.call(hook, "").Status)
		}
	}
	admin := func() *Client {
		c := f.Connect(f.Member())
		f.lead.Publish(9000, "", "h|"+f.channel, "p|"+c.Key.Public(), "role|admin")
		return c
	}
	requireHung := func(n int) {
		f.awaitIdle()
		underWay := 0
		for _, id := range slow {
			underWay += len(slices.DeleteFunc(f.runs(id), func(run workflow.Run) bool { return run.WaitsToCall }))
		}
		require.Equal(t, n, underWay)
	}

	hang(f.lead)
	hang(f.agentOf(f.lead, "admin"))
	requireHung(engine.MaxCallsPerMember)

	other := f.save(admin(), onHook, "action: call_webhook, url: '"+prompt.URL+"'", say("prompt"))
	f.call(other, "")
	require.Equal(t, workflow.Completed, f.finished(other.ID).Status)

	for range engine.MaxCalls / engine.MaxCallsPerMember {
		hang(admin())
	}
	requireHung(engine.MaxCalls)
	f.call(f.save(f.lead, onHook, say("no call")), "")
	f.requireSaid("prompt", "no call")

	release()
	for _, id := range slow {
		f.await(func(s workflow.Store) bool {
			n, err := s.Unfinished(id)
			if err != nil {
				return false
			}
			return n == 0
		})
	}
	require.Len(t, hung, len(slow)*engine.MaxCallsPerMember)
}

func TestACallEndsAtItsStepsTimeout(t *testing.T) {
	f := newTeam(t)
	released := make(chan struct{})
	defer close(released)
	hanging, hung := service(t, func() { <-released })
	f.allow(hanging)

	hook := f.save(f.lead, onHook, "action: call_webhook, timeout_secs: 3, url: '"+hanging.URL+"'")
	f.call(hook, "")
	<-hung
	f.Clock.Advance(3 * time.Second)

	run := f.finished(hook.ID)
	require.Equal(t, workflow.Failed, run.Status)
	require.Contains(t, run.Error, "no answer came within 3 seconds")
}

func TestMembersTakeTurns(t *testing.T) {
	f := newTeam(t, AdmitAgents)
	busy := f.save(f.lead, onHook, say("busy"))
	agents := f.save(f.agentOf(f.lead, "member"), onHook, say("busy"))
	quiet := f.save(f.member, onHook, say("quiet"))
	f.lead.Subscribe("live", F{"kinds": L{9}, "#h": L{f.channel}})

	f.Operate(func(tx *ingest.Tx) error {
		for _, hook := range []workflow.Saved{busy, busy, busy, agents, agents, agents, quiet, quiet} {
			w, err := tx.Workflows.Get(hook.ID)
			if err != nil {
				return err
			}
			if _, err := tx.WorkflowRules().Test(w); err != nil {
				return err
			}
		}
		return nil
	})
	f.awaitIdle()

	said := Contents(f.lead.Live("live"))
	require.Len(t, said, 8)
	require.ElementsMatch(t, []string{"busy", "quiet", "busy", "quiet"}, said[:4])
}

func TestAMemberHasAShareOfTheRuns(t *testing.T) {
	f := newTeam(t, AdmitAgents)
	agent := f.agentOf(f.member, "member")
	full := []string{f.save(f.member, onHook, say("a")).ID, f.save(agent, onHook, say("b")).ID}
	f.Operate(func(tx *ingest.Tx) error {
		for i := range workflow.MaxUnfinishedPerMember - 1 {
			err := tx.Workflows.PutRun(&workflow.Run{
				ID: strconv.Itoa(i), Workflow: full[i%2], Status: workflow.Running, DueAt: tx.Now.Unix() + 60,
			})
			if err != nil {
				return err
			}
		}
		return nil
	})

	third := f.save(agent, onHook, "action: delay, duration: 1h")
	require.Equal(t, http.StatusAccepted, f.call(third, "").Status)
	require.Equal(t, http.StatusTooManyRequests, f.call(third, "").Status)
	require.Equal(t, http.StatusAccepted, f.call(f.save(f.lead, onHook, say("c")), "").Status)
}

func TestAMemberHasAShareOfTheRoom(t *testing.T) {
	f := newTeam(t, AdmitAgents)
	agent, yaml := f.agentOf(f.member, "member"), source(onHook, say("hi"))
	fill := func(owner *Client, channel string, n int) {
		f.Operate(func(tx *ingest.Tx) error {
			for range n {
				w := &workflow.Workflow{ID: uuid.NewString(), Channel: channel, Owner: owner.Key.Public()}
				if err := tx.Workflows.Put(w); err != nil {
					return err
				}
			}
			return nil
		})
	}
	refusal := func(by *Client) string { return f.trySave(by, uuid.NewString(), yaml).Text }

	fill(f.member, f.channel, workflow.MaxPerChannelMember-1)
	last := f.save(agent, onHook, say("hi"))
	require.Contains(t, refusal(f.member), "at most 25 workflows in a channel")
	response(t, f.trySave(agent, last.ID, source(onHook, say("edited"))))

	fill(f.lead, f.lead.CreateChannel("open"), workflow.MaxPerMember-1)
	f.save(f.lead, onHook, say("hi"))
	require.Contains(t, refusal(f.lead), fmt.Sprint("at most ", workflow.MaxPerMember))
}
