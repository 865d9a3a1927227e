package control_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/app/apptest"
	"github.com/skep-relay/skep/app/control/api"
	"github.com/skep-relay/skep/relay/base/settings"
	"github.com/skep-relay/skep/relay/protocol"
	. "github.com/skep-relay/skep/relay/relaytest"
)

func TestActivityCountsMessagesAndForgetsThem(t *testing.T) {
	t.Parallel()
	skep := apptest.Start(t, "agents-via-owner=true")
	wire := skep.Wire()
	key := wire.Member()
	skep.Clock.Advance(skep.Clock.Now().Truncate(time.Minute).Add(time.Minute).Sub(skep.Clock.Now()))
	activity := func() api.Activity {
		got, err := api.GetActivity.Call(t.Context(), skep, nil)
		require.NoError(t, err)
		return got
	}
	person, agent, script := wire.Connect(key), wire.Connect(NewAgent(key)), wire.Member()
	in := "h|" + person.CreateChannel("open")
	skep.Clock.Advance(2 * time.Hour)

	said := person.Publish(9, "hello", in)
	person.Submit(said)
	person.Publish(protocol.KindTyping, "", in)
	for range 4 {
		agent.Publish(9, "working", in)
	}
	wire.Post(script, "/events", wire.Sign(script, Draft(9, "by HTTP", in)))
	require.NoError(t, api.ChangeSettings.Do(t.Context(), skep, map[string]any{settings.AgentsPaused.Name: true}))
	require.False(t, agent.Try(9, "refused", in).Accepted)
	require.Len(t, agent.Query(F{"kinds": L{9}}), 6, "a paused agent reads on")
	require.True(t, person.Try(1, "people are not paused").Accepted)

	skep.Clock.Advance(90 * time.Second)
	got := activity()
	require.Equal(t, []int{2, 1}, []int{got.People, got.Agents})
	require.Equal(t, api.Online{Person: got.Online[0].Person, Agent: true, Connections: 1, LastMinute: 2, LastHour: 4},
		got.Online[0])
	require.Equal(t, []int32{0, 2, 0}, got.ByPeople[57:])
	require.Equal(t, []int32{0, 4, 0}, got.ByAgents[57:])

	skep.Clock.Advance(58 * time.Minute)
	got = activity()
	require.Equal(t, 1, got.People, "a key without a socket is online only while it writes")
	require.EqualValues(t, 4, got.ByAgents[0])
	skep.Clock.Advance(time.Minute)
	require.Zero(t, activity().ByAgents)
}
