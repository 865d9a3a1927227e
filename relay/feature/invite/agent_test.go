package invite_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/relay/base/auth"
	"github.com/skep-relay/skep/relay/core/ingest"
	"github.com/skep-relay/skep/relay/feature/invite"
	"github.com/skep-relay/skep/relay/feature/member"
	"github.com/skep-relay/skep/relay/protocol"
	. "github.com/skep-relay/skep/relay/relaytest"
)

func agentInvite(s *Server, scopes ...auth.Scope) (code string) {
	s.Operate(func(tx *ingest.Tx) error {
		minted, err := tx.InviteRules().Mint(invite.Terms{Agent: invite.Grant{Scopes: scopes}}, s.URL(""))
		code = minted.Code
		return err
	})
	return code
}

func TestOnlyTheOperatorsInviteMakesAnAgent(t *testing.T) {
	s := Start(t)
	require.False(t, s.Claim(protocol.NewSigner(), s.Invite(F{"agent": F{"scopes": L{}}})).Get("auth_tag").Exists())
	require.Equal(t, s.HostKey.Public(),
		s.Claim(protocol.NewSigner(), agentInvite(s, auth.MessagesRead)).Get("auth_tag.1").Str)
}

func TestAnAgentInviteLiftsNoRestriction(t *testing.T) {
	s := Start(t)
	code := agentInvite(s, auth.MessagesRead, auth.MessagesWrite)
	narrowed := protocol.NewSigner()
	owned := protocol.NewSigner()
	s.Amend(narrowed, func(st *member.Standing) { st.Scopes = auth.Scopes{auth.MessagesRead, auth.FilesRead} })
	s.Claim(narrowed, code)
	require.Equal(t, auth.Scopes{auth.MessagesRead}, s.Standing(narrowed).Scopes)

	owner := s.Member().Public()
	s.Amend(owned, func(st *member.Standing) { st.Owner = owner })
	require.Equal(t, http.StatusConflict, s.Claim(owned, code).Status)
	require.Equal(t, member.None, s.Standing(owned).Role)
}

func TestANarrowedAgentMayNameItselfOnce(t *testing.T) {
	s := Start(t)
	agent, person := protocol.NewSigner(), s.Member()
	s.Claim(agent, agentInvite(s, auth.MessagesRead))
	s.Amend(person, func(st *member.Standing) { st.Scopes = auth.Scopes{auth.MessagesRead} })
	refused, socket := Rejected("restricted: insufficient scope (need users:write)"), s.Connect(agent)

	require.Equal(t, Accepted, socket.Try(protocol.KindProfile, `{"name":"first"}`))
	require.Equal(t, refused, socket.Try(protocol.KindProfile, `{"name":"second"}`))
	require.Equal(t, refused, s.Connect(person).Try(protocol.KindProfile, `{"name":"first"}`))
}

func TestAnAgentInvitesPageOffersOnlyTheCommand(t *testing.T) {
	s := Start(t)
	path := "/invite/" + agentInvite(s, auth.MessagesRead)
	for _, page := range []Response{s.Get(nil, path), s.Post(nil, path, "way=buzz")} {
		require.Equal(t, http.StatusOK, page.Status)
		require.Contains(t, page.Body, "<code>skep join "+s.URL(path)+"</code>")
		require.NotContains(t, page.Body, "<form")
	}
}
