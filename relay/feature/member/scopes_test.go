package member_test

import (
	"net/http"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/relay/base/auth"
	"github.com/skep-relay/skep/relay/core/ingest"
	"github.com/skep-relay/skep/relay/feature/member"
	"github.com/skep-relay/skep/relay/protocol"
	. "github.com/skep-relay/skep/relay/relaytest"
)

func narrow(s *Server, key *protocol.Signer, scopes auth.Scopes) error {
	return s.Pipeline.Operate(s.T.Context(), s.Community, func(tx *ingest.Tx) error {
		return tx.Roster().SetScopes(key.Public(), scopes)
	})
}

func needs(scope auth.Scope) string {
	return "restricted: insufficient scope (need " + string(scope) + ")"
}

func TestEachKindNeedsItsScopeOnBothTransports(t *testing.T) {
	t.Parallel()
	s := Start(t)
	key := s.Admin()
	client := s.Connect(key)
	for scope, kinds := range map[auth.Scope][]int{
		auth.MessagesWrite: {
			1, 5, 7, 9, 1059, 1617, 1618, 1619, 1621, 1630, 1631, 1632, 1633, 1984, 9005, 9040, 9041, 9042, 9043, 9044,
			20001, 20002, 29999,
			30023, 30620, 40002, 40003, 40004, 40005, 40006, 40007, 40008, 41010, 41011, 41012, 42000, 44200, 45001,
			45002, 45003, 46020, 46030, 46031,
		},
		auth.UsersWrite: {0, 3, 9035, 9036, 10000, 10001, 10002, 10003, 10030, 10100, 30000, 30003, 30030, 30078,
			30174, 30175, 30176, 30177, 30178, 30300, 30315},
		auth.ChannelsWrite: {9002, 9007, 40100, 48100, 48101, 48102, 48103, 48106},
		auth.ChannelsRead:  {9021, 9022, 28936},
		auth.AdminChannels: {9000, 9001, 9002, 9008},
		auth.AdminUsers:    {9030, 9031, 9032, 9033},
		auth.ReposWrite:    {30617, 30618, 30621},
	} {
		draft := func(kind int) *protocol.Event {
			if scope == auth.AdminChannels {
				return s.Sign(key, Draft(kind, "", "archived|true"))
			}
			return s.Sign(key, Draft(kind, ""))
		}
		require.NoError(t, narrow(s, key, slices.DeleteFunc(slices.Clone(auth.KnownScopes), func(s auth.Scope) bool {
			return s == scope
		})))
		for _, kind := range kinds {
			assert.Equal(t, Rejected(needs(scope)), client.Submit(draft(kind)), kind)
		}
		require.Equal(t, Refused{Status: http.StatusForbidden, Text: needs(scope)},
			s.Post(key, "/events", draft(kinds[0])).Refusal())

		require.NoError(t, narrow(s, key, auth.Scopes{scope}))
		for _, kind := range kinds {
			assert.NotContains(t, client.Submit(draft(kind)).Text, "insufficient scope", kind)
		}
	}
}

func TestAnAgentNeverHasMoreThanItsOwner(t *testing.T) {
	t.Parallel()
	s := Start(t, AdmitAgents)
	owner := s.Member()
	key, tag := NewAgent(owner)
	agent := s.Connect(key, tag)
	agent.Subscribe("live", notes)

	require.NoError(t, narrow(s, key, auth.Scopes{auth.MessagesRead, auth.MessagesWrite}))
	require.NoError(t, narrow(s, owner, auth.Scopes{auth.MessagesRead, auth.UsersWrite}))
	require.Equal(t, Rejected(needs(auth.MessagesWrite)), agent.Try(1, ""))
	require.Equal(t, Rejected(needs(auth.UsersWrite)), agent.Try(0, "{}"))
	s.Connect(s.Owner).Publish(1, "to a read-only agent")
	require.Len(t, agent.Live("live"), 1)

	require.NoError(t, narrow(s, owner, auth.Scopes{}))
	require.Equal(t, "restricted: insufficient scope", agent.Take("CLOSED", "live")[2].Str)
	require.Equal(t, Refused{Status: http.StatusForbidden, Text: "restricted: insufficient scope"},
		query(s, key, tag).Refusal())

	require.NoError(t, narrow(s, owner, nil))
	agent.Publish(1, "restored")
}

func TestScopesAsPeopleTypeThem(t *testing.T) {
	t.Parallel()
	s := Start(t)
	key := s.Member()
	require.NoError(t, narrow(s, key, auth.Scopes{" Messages:Read\r", "messages:read", "Future:Scope"}))
	for _, bad := range []auth.Scope{"", "messages:read users:read", "messages:read,users:read"} {
		require.ErrorContains(t, narrow(s, key, auth.Scopes{bad}), "is not a scope")
	}
	require.Equal(t, auth.Scopes{auth.MessagesRead, "Future:Scope"}, s.Standing(key).Scopes)
}

func TestAPauseStopsEveryWriteAndATimeoutSparesTheRoster(t *testing.T) {
	t.Parallel()
	s := Start(t)
	admin := s.Connect(s.Admin())
	add := func() OK { return admin.Try(protocol.KindAddMember, "", "p|"+protocol.NewSigner().Public()) }

	s.Amend(admin.Key, func(st *member.Standing) { st.Timeout.Until = 4102444800 })
	require.Equal(t, Rejected("restricted: you are timed out until 4102444800"), admin.Try(1, ""))
	require.Equal(t, Accepted, add())

	const paused = "restricted: the operator has paused this key"
	s.Amend(admin.Key, func(st *member.Standing) { st.Paused = true })
	require.Equal(t, Rejected(paused), add())
	require.Equal(t, Refused{Status: http.StatusForbidden, Text: paused},
		s.Post(admin.Key, "/api/invites", F{}).Refusal())
	require.Empty(t, admin.Query(notes))
}
