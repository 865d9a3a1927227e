package workflow_test

import (
	"crypto/sha256"
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/relay/core/ingest"
	"github.com/skep-relay/skep/relay/feature/workflow"
	. "github.com/skep-relay/skep/relay/relaytest"
)

var notApprover = Rejected("forbidden: not the designated approver for this request")

// ask starts a run that waits for an approval, and returns the token that the member gets.
func (f *team) ask(from string) (id, token string) {
	id = f.save(f.lead, onHook,
		"action: request_approval, timeout: 1h, message: 'Ship {{trigger.v}}?', from: '"+from+"'",
		"if: steps_s1_output_approved, "+say("shipped: {{steps.s1.output.note}}")).ID
	f.trigger(id, `{"v":"1.0"}`)
	require.Equal(f.T, workflow.WaitingApproval, f.runs(id)[0].Status)
	request := f.member.Query(F{"kinds": L{46010}, "#d": L{id}})[0]
	require.Contains(f.T, request.Content, "Ship 1.0?")
	require.Contains(f.T, request.Content, request.Tag("token"))
	return id, request.Tag("token")
}

func hashed(token string) string { return fmt.Sprintf("d|%x", sha256.Sum256([]byte(token))) }

func TestOnlyTheNamedApproverDecidesAndOnce(t *testing.T) {
	f := newTeam(t)
	f.member.Publish(0, `{"name":"Release Manager"}`)
	id, token := f.ask("@release manager")
	require.Empty(t, f.lead.Query(F{"kinds": L{46010}, "#d": L{id}}))
	response(t, f.trySave(f.lead, id, source(onHook, say("swapped"), say("swapped"))))
	f.restart()

	require.Equal(t, notApprover, f.lead.Try(46030, "", hashed(token)))
	require.Equal(t, Rejected("invalid: approval not found"), f.member.Try(46030, "", hashed("other")))
	require.Equal(t, Rejected("invalid: missing approval reference (d or e tag)"), f.member.Try(46030, ""))
	require.Equal(t, "invalid: approval not found", f.Connect(f.Member()).Try(46031, "", hashed("")).Text)
	f.requireSaid()
	require.Equal(t, "granted", response(t, f.member.Try(46030, "go", hashed(token))).Get("status").Str)
	require.Equal(t, Rejected("invalid: approval already granted"), f.member.Try(46031, "", hashed(token)))
	f.requireSaid("shipped: go")
}

func TestAnyMeansTheChannelsMembers(t *testing.T) {
	f := newTeam(t)
	id, token := f.ask("any")
	require.Equal(t, notApprover, f.Connect(f.Member()).Try(46030, "", hashed(token)))
	require.Equal(t, "denied", response(t, f.member.Try(46031, "", "t|"+token)).Get("status").Str)
	require.Equal(t, workflow.Cancelled, f.finished(id).Status)
	require.Len(t, f.lead.Query(F{"kinds": L{46007, 46012}, "#d": L{id}}), 2)
	f.requireSaid()
}

func TestAnApprovalExpires(t *testing.T) {
	f := newTeam(t)
	id, token := f.ask(f.member.Key.Public())
	f.pass(time.Hour)
	require.Equal(t, Rejected("invalid: approval token has expired"), f.member.Try(46030, "", hashed(token)))
	require.Equal(t, "step s1: nobody approved it in time", f.finished(id).Error)
}

func TestTheOperatorDecidesForAnyone(t *testing.T) {
	f := newTeam(t)
	id, _ := f.ask(f.member.Key.Public())
	run := f.runs(id)[0].ID
	f.Operate(func(tx *ingest.Tx) error { return tx.WorkflowRules().Decide(run, true, "fine") })
	f.requireSaid("shipped: fine")
}
