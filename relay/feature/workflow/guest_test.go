package workflow_test

import (
	"testing"

	"github.com/google/uuid"
	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/relay/core/ingest"
	"github.com/skep-relay/skep/relay/feature/member"
	"github.com/skep-relay/skep/relay/protocol"
	. "github.com/skep-relay/skep/relay/relaytest"
)

func TestAGuestHasNoWorkflowAndNoneRepeatsWhatIsHiddenFromThem(t *testing.T) {
	f := newTeam(t)
	f.save(f.lead, onMessage, say("heard {{trigger.text}}"))
	f.save(f.member, onMessage, say("by the guest's"))
	f.Operate(func(tx *ingest.Tx) error { return tx.Roster().SetRole(f.member.Key.Public(), member.Guest) })
	require.False(t, f.trySave(f.member, uuid.NewString(), source(onMessage, say("another"))).Accepted)

	elsewhere := f.lead.Publish(protocol.KindMessage, "", "h|"+f.lead.CreateChannel("open"))
	f.lead.Publish(protocol.KindMessage, "a quote", "h|"+f.channel, "q|"+elsewhere.ID)
	f.member.Publish(protocol.KindMessage, "the guest", "h|"+f.channel)
	f.requireSaid("heard the guest")

	direct := f.save(f.lead, onHook, `action: send_dm, to: "`+f.member.Key.Public()+`", text: hidden`)
	f.lead.Publish(protocol.KindRemoveUser, "", "h|"+f.channel, "p|"+f.member.Key.Public())
	f.call(direct, "{}")
	require.Contains(t, f.finished(direct.ID).Error, "shares no channel")
	require.Empty(t, f.member.Query(F{"kinds": L{protocol.KindMessage}}))
}
