package workflow_test

import (
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/relay/core/ingest"
	"github.com/skep-relay/skep/relay/core/store"
	"github.com/skep-relay/skep/relay/feature/workflow"
	. "github.com/skep-relay/skep/relay/relaytest"
)

func TestEventsTrigger(t *testing.T) {
	f := newTeam(t)
	h := "h|" + f.channel
	f.save(f.lead, `{on: message_posted, filter: 'str_contains(trigger_text, "P1")'}`,
		say("P1 from {{trigger.author}}"))
	faulty := f.save(f.lead, `{on: message_posted, filter: 'str::substring(trigger_text, 99) == ""'}`,
		say("a filter that fails"))
	f.save(f.lead, `{on: reaction_added, emoji: "🚀"}`, say("{{trigger.emoji}} on {{trigger.message_id}}"))
	f.save(f.lead, `{on: diff_posted}`, say("diff {{trigger.text | truncate(3)}}"))

	f.member.Publish(9, "all is well", h)
	f.lead.Publish(9, "P1 elsewhere", "h|"+f.lead.CreateChannel("open"))
	posing := f.member.Publish(9, "P1", h, "actor|"+f.lead.Key.Public(), "buzz:workflow|true")
	f.member.Publish(7, "👍", "e|"+posing.ID)
	f.member.Publish(7, "🚀", "e|"+posing.ID)
	f.member.Publish(40008, "+++ a", h, "repo|https://example.com/r", "commit|abcdef0")
	f.requireSaid("P1 from "+f.member.Key.Public(), "🚀 on "+posing.ID, "diff +++")
	require.Contains(t, f.finished(faulty.ID).Error, "filter error: ")
}

func TestALoopWithAnAgentIsStopped(t *testing.T) {
	for name, text := range map[string]string{"a bot": "your turn", "a key that it wakes": "@Helper your turn"} {
		t.Run(name, func(t *testing.T) {
			f := newTeam(t)
			h := "h|" + f.channel
			f.member.Publish(0, `{"name":"helper"}`)
			if name == "a bot" {
				f.lead.Publish(9000, "", h, "p|"+f.member.Key.Public(), "role|bot")
			}
			id := f.save(f.lead, onMessage, say(text)).ID
			f.lead.Publish(9, "start", h)
			for range workflow.MaxEchoes + 3 {
				f.awaitIdle()
				f.member.Publish(9, "done", h)
			}
			require.Len(t, f.posts(), workflow.MaxEchoes+1)
			require.Len(t, f.runs(id), workflow.MaxEchoes+2)
			require.Contains(t, f.runs(id)[0].Error, "stopped a loop")

			f.pass(workflow.EchoWindow + time.Second)
			f.member.Publish(9, "later", h)
			require.Len(t, f.posts(), workflow.MaxEchoes+2)
		})
	}
}

func TestPeopleAreNoLoop(t *testing.T) {
	f := newTeam(t)
	f.save(f.lead, onMessage, say("noted"))
	for range workflow.MaxEchoes + 3 {
		f.lead.Publish(9, "hi", "h|"+f.channel)
	}
	require.Len(t, f.posts(), workflow.MaxEchoes+3)
}

func TestAMissedScheduleFiresOnce(t *testing.T) {
	f := newTeam(t)
	id := f.save(f.lead, "{on: schedule, interval: 10m}", say("tick")).ID
	f.pass(9 * time.Minute)
	response(t, f.trySave(f.lead, id, source("{on: schedule, interval: 10m}", say("tock"))))
	f.requireSaid()
	f.pass(time.Minute)
	f.requireSaid("tock")

	f.Stop()
	f.Clock.Advance(5 * time.Hour)
	f.restart()
	f.requireSaid("tock", "tock")

	f.suspend(id, true)
	f.pass(time.Hour)
	f.suspend(id, false)
	f.requireSaid("tock", "tock")
	f.pass(10 * time.Minute)
	require.Len(t, f.posts(), 3)
}

func TestCronFiresOnTheHour(t *testing.T) {
	f := newTeam(t)
	f.save(f.lead, "{on: schedule, cron: '0 * * * *'}", say("{{trigger.timestamp}}"))
	hour := f.Clock.Now().Truncate(time.Hour).Add(time.Hour)
	f.pass(f.Clock.Until(hour) - time.Second)
	f.requireSaid()
	f.pass(time.Second)
	f.requireSaid(strconv.FormatInt(hour.Unix(), 10))
}

func TestOldRunsArePruned(t *testing.T) {
	f := newTeam(t)
	hook := f.save(f.lead, onHook, say("hi"))
	reports := F{"kinds": L{46001}, "#d": L{hook.ID}}
	for range 3 {
		f.call(hook, "")
	}
	newest := f.runs(hook.ID)[:2]
	f.Operate(func(tx *ingest.Tx) error { return tx.Workflows.KeepRuns(hook.ID, 2, tx.Now.Unix()) })
	f.Pipeline.Workflows.Wake()
	require.Equal(t, newest, f.runs(hook.ID))
	kept := f.lead.Query(reports)
	require.Len(t, kept, 2)

	f.pass(workflow.KeepFor)
	require.Empty(t, f.runs(hook.ID))
	require.Empty(t, f.lead.Query(reports))
	require.Len(t, f.posts(), 3)
	f.Read(func(tx store.Tx) error {
		known, err := tx.Events.Known(kept[0].ID)
		require.False(t, known, "a report leaves no row behind")
		return err
	})
	require.False(t, f.lead.Submit(kept[0]).Accepted, "and cannot be put back")
}

func TestUnfinishedRunsAreCapped(t *testing.T) {
	f := newTeam(t)
	id := f.save(f.lead, onMessage, say("hi")).ID
	f.Operate(func(tx *ingest.Tx) error {
		for i := range workflow.MaxUnfinished {
			run := &workflow.Run{ID: strconv.Itoa(i), Workflow: id, Status: workflow.Running, DueAt: tx.Now.Unix() + 60}
			if err := tx.Workflows.PutRun(run); err != nil {
				return err
			}
		}
		return nil
	})
	require.True(t, strings.HasPrefix(f.lead.Try(46020, "", "d|"+id).Text, "rate-limited: capacity exceeded"))
	f.member.Publish(9, "still accepted", "h|"+f.channel)
	require.Equal(t, "capacity exceeded", f.runs(id)[0].Error)
}
