package control_test

import (
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/app/control"
	"github.com/skep-relay/skep/relay/protocol"
	. "github.com/skep-relay/skep/relay/relaytest"
	"github.com/skep-relay/skep/storage/redis/redistest"
)

// worst returns the doctor's worst finding of a check, and requires that the Overview
// shows it if it is a fault or a warning, and not otherwise.
func (p *porch) worst(check string) control.Finding {
	p.t.Helper()
	ofCheck := func(f control.Finding) bool { return f.Check == check }
	all, err := p.Doctor(p.t.Context())
	require.NoError(p.t, err)
	finding := all[slices.IndexFunc(all, ofCheck)]
	attention, err := p.Attention(p.t.Context())
	require.NoError(p.t, err)
	require.Equal(p.t, finding.Severity == control.Fault || finding.Severity == control.Warning, slices.ContainsFunc(attention, ofCheck))
	return finding
}

// cure requires a finding, presses its button, and requires that all is then well.
func (p *porch) cure(check string, severity control.Severity, says string) {
	p.t.Helper()
	finding := p.worst(check)
	require.Equal(p.t, severity, finding.Severity, finding.Text)
	require.Contains(p.t, finding.Text, says)
	require.NoError(p.t, p.Apply(p.t.Context(), *finding.Fix))
	require.Equal(p.t, control.Fine, p.worst(check).Severity)
}

func TestDoctorFindsRisksAndItsButtonsEndThem(t *testing.T) {
	t.Parallel()
	p := newPorch(t)
	p.set("open", true)
	p.cure("private", control.Note, "is open")
	p.set("agents-paused", true)
	p.cure("agents", control.Warning, "All agents are paused")
	p.set("agents-via-owner", true)
	require.Contains(t, p.worst("agents").Text, "get in through their owners")

	p.wire.Connect(p.key).Publish(protocol.KindProfile, `{"name":"Scout"}`)
	p.do("PUT", "/members/"+p.key.Public()+"/paused", F{"paused": true})
	paused := p.worst("paused")
	require.Contains(t, paused.Text, `"Scout" (npub1`)
	require.NoError(t, p.Apply(t.Context(), *paused.Fix))

	p.do("POST", "/invites", F{"label": "fair", "max_uses": nil, "ttl_secs": 14 * 24 * 3600})
	p.cure("invites", control.Warning, `"fair" lets in anyone`)
	p.do("POST", "/invites", F{"max_uses": 3, "ttl_secs": 14 * 24 * 3600})
	p.cure("invites", control.Note, "lets in 3 more")

	p.orphanedHook()
	p.cure("webhooks", control.Fault, "its owner is banned")
	hook := p.do("POST", "/webhooks", F{"name": "deploys", "channel": "general"})
	p.wire.Post(nil, "/hooks/"+hook["id"].(string)+"?secret="+hook["secret"].(string), F{})
	require.Contains(t, p.worst("webhooks").Text, `"deploys" put the secret in the URL`)
	p.do("POST", "/workflows/"+hook["id"].(string)+"/rotate", nil)
	require.Equal(t, control.Fine, p.worst("webhooks").Severity)

	redis := redistest.Start(t)
	p.set("redis", redis.URL)
	require.Equal(t, control.Fine, p.worst("redis").Severity)
	redis.Stop()
	require.Equal(t, control.Fault, p.worst("redis").Severity)
	require.NotContains(t, p.worst("redis").Text, redistest.Password)
}

func TestActivityCountsMessagesAndForgetsThem(t *testing.T) {
	t.Parallel()
	p := newPorch(t, "agents-via-owner=true")
	p.Clock.Advance(p.Clock.Now().Truncate(time.Minute).Add(time.Minute).Sub(p.Clock.Now()))
	activity := func() control.Activity {
		got, err := p.Activity(t.Context())
		require.NoError(t, err)
		return got
	}
	person, agent, script := p.wire.Connect(p.key), p.wire.Connect(NewAgent(p.key)), p.wire.Member()
	in := "h|" + person.CreateChannel("open")
	p.Clock.Advance(2 * time.Hour)

	said := person.Publish(9, "hello", in)
	person.Submit(said)
	person.Publish(protocol.KindTyping, "", in)
	for range 4 {
		agent.Publish(9, "working", in)
	}
	p.wire.Post(script, "/events", p.wire.Sign(script, Draft(9, "by HTTP", in)))
	require.NoError(t, p.PauseAgents(t.Context(), true))
	require.False(t, agent.Try(9, "refused", in).Accepted)
	require.Len(t, agent.Query(F{"kinds": L{9}}), 6, "a paused agent reads on")
	require.True(t, person.Try(1, "people are not paused").Accepted)

	p.Clock.Advance(90 * time.Second)
	got := activity()
	require.Equal(t, []int{2, 1}, []int{got.People, got.Agents})
	require.Equal(t, control.Online{Person: got.Online[0].Person, Agent: true, Connections: 1, LastMinute: 2, LastHour: 4}, got.Online[0])
	require.Equal(t, []int32{0, 2, 0}, got.ByPeople[57:])
	require.Equal(t, []int32{0, 4, 0}, got.ByAgents[57:])

	p.Clock.Advance(58 * time.Minute)
	got = activity()
	require.Equal(t, 1, got.People, "a key without a socket is online only while it writes")
	require.EqualValues(t, 4, got.ByAgents[0])
	p.Clock.Advance(time.Minute)
	require.Zero(t, activity().ByAgents)
}
