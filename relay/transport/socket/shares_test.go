package socket_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/relay/base/admission"
	"github.com/skep-relay/skep/relay/base/settings"
	"github.com/skep-relay/skep/relay/core/hub"
	"github.com/skep-relay/skep/relay/core/ingest"
	"github.com/skep-relay/skep/relay/feature/member"
	"github.com/skep-relay/skep/relay/protocol"
	. "github.com/skep-relay/skep/relay/relaytest"
	"github.com/skep-relay/skep/relay/transport/socket"
)

func TestAMemberAndItsAgentsShareTheirSockets(t *testing.T) {
	t.Parallel()
	s := Start(t, With(settings.MaxConnections.To(8), settings.AgentsViaOwner.To(true)))
	greedy := s.Member()
	first := s.Connect(greedy)
	for range 3 {
		s.Connect(NewAgent(greedy))
	}

	for _, refused := range []OK{s.Dial().Auth(greedy), s.Dial().Auth(NewAgent(greedy))} {
		require.Equal(t, Rejected(hub.ErrNoShare.Text), refused)
	}
	require.Contains(t, s.Causes(), protocol.CauseQuota)
	s.Connect(s.Member())

	first.Close()
	require.Eventually(t, func() bool { return len(s.Hub.Sessions(s.Community)) == 4 }, Patience, time.Millisecond)
	s.Connect(greedy)
}

func TestAMembersAgentsShareARate(t *testing.T) {
	t.Parallel()
	s := Start(t, With(settings.AgentMessagesPerMin.To(1), settings.AgentsViaOwner.To(true)))
	greedy := s.Member()
	for range admission.AgentsTogether {
		s.Connect(NewAgent(greedy)).Publish(protocol.KindNote, "one each")
	}

	require.Contains(t, s.Connect(NewAgent(greedy)).Try(protocol.KindNote, "one more").Text, "rate-limited:")
	s.Connect(greedy).Publish(protocol.KindNote, "their owner is still heard")
	s.Connect(NewAgent(s.Member())).Publish(protocol.KindNote, "and so is another's agent")

	for range admission.AgentsTogether + 1 {
		added := s.Member()
		s.Operate(func(tx *ingest.Tx) error {
			return tx.Roster().Amend(added.Public(), func(m *member.Standing) { m.Owner = tx.HostKey })
		})
		s.Connect(added).Publish(protocol.KindNote, "the operator's agents each count as a member")
	}
}

func TestASocketThatDoesNotAuthenticateGivesWay(t *testing.T) {
	t.Parallel()
	for status, room := range map[int]int{http.StatusServiceUnavailable: 3, http.StatusTooManyRequests: 1000} {
		s := Start(t, With(settings.MaxConnections.To(room)))
		for range min(room, socket.MaxWaiting) {
			s.Dial()
		}
		_, refused := s.Upgrade("/", nil)
		require.Equal(t, status, refused.StatusCode)

		s.Clock.Advance(socket.GivesWayAfter)
		s.Connect(s.Owner).Publish(protocol.KindNote, "let in")
	}
}
