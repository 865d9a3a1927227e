package doctor_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/app/doctor"
	"github.com/skep-relay/skep/relay/base/monitor"
	"github.com/skep-relay/skep/relay/feature/member"
	"github.com/skep-relay/skep/relay/protocol"
	. "github.com/skep-relay/skep/relay/relaytest"
)

// agent brings in an agent of the fixture's member.
func (p *fixture) agent(name string) (*protocol.Signer, *Client) {
	p.set("agents-via-owner", true)
	key, tag := NewAgent(p.key)
	socket := p.wire.Connect(key, tag)
	socket.Publish(protocol.KindProfile, `{"name":"`+name+`"}`)
	return key, socket
}

func TestALoopOfAgentsIsNamedAndItsButtonPausesIt(t *testing.T) {
	t.Parallel()
	p := newFixture(t)
	person := p.wire.Connect(p.key)
	room := "h|" + person.CreateChannel("open")
	_, ping := p.agent("Ping")
	_, pong := p.agent("Pong")
	_, bystander := p.agent("Bystander")
	exchange := func(turns int) {
		for range turns / 2 {
			ping.Publish(protocol.KindMessage, "ping", room)
			pong.Publish(protocol.KindMessage, "pong", room)
		}
	}

	// Neither one busy agent nor a talk that a person takes part in is a loop.
	for range monitor.LoopTurns {
		bystander.Publish(protocol.KindMessage, "log line", room)
	}
	exchange(monitor.LoopTurns - 2)
	person.Publish(protocol.KindMessage, "go on", room)
	exchange(monitor.LoopTurns - 2)
	require.Equal(t, doctor.Fine, p.worst("loops").Severity)

	bystander.Publish(protocol.KindMessage, "log line", room)
	exchange(2)
	person.Publish(protocol.KindMessage, "stop", room)
	require.Regexp(t, `agents "P.ng" and "P.ng" keep answering each other in #.*: 31 messages`, p.worst("loops").Text)

	for ping.Try(protocol.KindMessage, "ping", room).Accepted { //nolint:revive // until it meets the limit
	}
	require.Empty(t, p.entries(protocol.CauseQuota))
	require.Equal(t, "Pause the loop", p.await(monitor.CauseAgentLoop).Fix.Label)

	p.cure("loops", doctor.Warning, "Ping")
	require.True(t, p.await(monitor.CauseAgentLoop).Cured)
	require.Contains(t, pong.Try(protocol.KindMessage, "pong", room).Text, "paused")
	bystander.Publish(protocol.KindMessage, "log line", room)
}

func TestABudgetCountsOnlyMessagesAndCannotBeShed(t *testing.T) {
	t.Parallel()
	p := newFixture(t)
	room := "h|" + p.wire.Connect(p.key).CreateChannel("open")
	key, agent := p.agent("Scout")
	p.do("PUT", "/agents/"+key.Public()+"/budget", F{"messages": 2})
	require.Error(t, p.Do(t.Context(), "PUT", "/agents/"+p.key.Public()+"/budget", F{"messages": 2}, nil))
	require.ErrorContains(t, p.Do(t.Context(), "POST", "/agents/"+key.Public()+"/rekey", F{}, nil), "only its owner")

	p.do("POST", "/members", F{"key": key.Public()})
	helper := p.wire.Connect(NewAgent(key))
	first := agent.Publish(protocol.KindMessage, "one", room)
	require.True(t, agent.Submit(first).Accepted)
	helper.Publish(protocol.KindMessage, "two", room)

	require.Contains(t, agent.Try(protocol.KindMessage, "three", room).Text, "budget")
	require.Contains(t, helper.Try(protocol.KindMessage, "three", room).Text, "budget")
	require.True(t, agent.Submit(first).Accepted, "a lost OK is still answered")
	agent.Publish(protocol.KindReaction, "+", "e|"+first.ID)

	require.NoError(t, p.Apply(t.Context(), *p.entries(member.CauseBudgetSpent)[0].Fix))
	agent.Publish(protocol.KindMessage, "three", room)
	require.True(t, p.entries(member.CauseBudgetSpent)[0].Cured)
}
