package workflow_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/relay/feature/message"
	"github.com/skep-relay/skep/relay/protocol"
)

func TestAHooksCallerLearnsOfANameThatCallsNobody(t *testing.T) {
	f := newTeam(t)
	f.member.Publish(protocol.KindProfile, `{"name":"Bo"}`)
	hook := f.save(f.lead, onHook, say("{{trigger.text}}"))

	answer := f.call(hook, `{"text":"**@Bo** and @Cy"}`)
	require.JSONEq(t, `["@cy mentions nobody: no member of the channel has that name"]`, answer.Get("warnings").Raw)

	f.requireSaid("**@Bo** and @Cy")
	require.Equal(t, []string{f.member.Key.Public()}, message.Mentioned(f.posts()[0]))
}
