package invite_test

import (
	"net/http"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/relay/core/ingest"
	"github.com/skep-relay/skep/relay/core/store"
	"github.com/skep-relay/skep/relay/feature/invite"
	"github.com/skep-relay/skep/relay/feature/member"
	"github.com/skep-relay/skep/relay/protocol"
	. "github.com/skep-relay/skep/relay/relaytest"
)

// asker is a new key that has asked to rejoin as Ada.
type asker struct {
	*Server
	key *protocol.Signer
	id  string
}

func askToRejoin(s *Server) asker {
	a := asker{Server: s, key: protocol.NewSigner()}
	require.JSONEq(s.T, `{"status":"waiting","former_pubkey":null}`, a.ask().Body)
	require.Equal(s.T, "waiting", a.ask().Get("status").Str)

	s.Read(func(tx store.Tx) error {
		waiting, err := tx.Invites.Waiting(s.Now().Unix())
		require.Len(s.T, waiting, 1)
		require.Equal(s.T, "Ada", waiting[0].Name)
		a.id = waiting[0].ID
		return err
	})
	return a
}

func (a asker) ask() Response { return a.Post(a.key, "/api/tickets/ask", F{"name": " Ada "}) }

func (a asker) admitAs(former *protocol.Signer) error {
	return a.Pipeline.Operate(a.T.Context(), a.Community, func(tx *ingest.Tx) error {
		_, err := tx.RejoinRules().Admit(a.id, former.Public())
		return err
	})
}

func TestAMemberWhoLostTheirKeyAsksToRejoin(t *testing.T) {
	s := Start(t)
	lost := s.Admin()
	a := askToRejoin(s)
	require.Equal(t, member.None, s.Standing(a.key).Role)

	require.ErrorContains(t, a.admitAs(s.Owner), "the owner cannot be replaced")
	require.NoError(t, a.admitAs(lost))
	require.JSONEq(t, `{"status":"admitted","former_pubkey":"`+lost.Public()+`"}`, a.ask().Body)
	require.Equal(t, member.Admin, s.Standing(a.key).Role)
	require.True(t, s.Standing(lost).Retired)

	require.ErrorContains(t, a.admitAs(s.Member()), "no such request")
	require.Equal(t, ticketInvalid, claimTicket(s, protocol.NewSigner(), "rejoin "+a.key.Public()).Refusal())
	require.Contains(t, s.Post(lost, "/api/tickets/ask", F{"name": "Ada"}).Body, "retired")
}

func TestOnlyTheOperatorAnswersARequestToRejoin(t *testing.T) {
	s := Start(t)
	a := askToRejoin(s)

	require.JSONEq(t, `{"requests":[]}`, s.Get(s.Owner, "/api/invites/waiting").Body)
	for _, answer := range []string{"admit", "decline"} {
		require.Equal(t, http.StatusForbidden, s.Post(s.Owner, "/api/invites/"+answer, F{"id": a.id}).Status)
	}

	answer := func(how func(invite.Rules, string) (invite.Request, error)) error {
		return s.Pipeline.Operate(t.Context(), s.Community, func(tx *ingest.Tx) error {
			_, err := how(tx.InviteRules(), a.id)
			return err
		})
	}
	require.ErrorContains(t, answer(invite.Rules.Admit), "which member")
	require.NoError(t, answer(invite.Rules.Decline))
	require.Equal(t, "declined", a.ask().Get("status").Str)
	require.Equal(t, member.None, s.Standing(a.key).Role)

	require.Contains(t, s.Post(protocol.NewSigner(), "/api/tickets/ask", F{}).Body, "a name is one line")
}

func TestAFloodOfRequestsToRejoinPushesOutOnlyItsOwn(t *testing.T) {
	s := Start(t, BehindProxy)
	ask := func(name, from string) {
		s.Clock.Advance(2 * time.Second)
		request := s.Request(protocol.NewSigner(), http.MethodPost, "/api/tickets/ask", F{"name": name})
		request.Header.Set("X-Forwarded-For", from)
		require.Equal(t, "waiting", s.Send(request).Get("status").Str)
	}

	ask("Ada", "192.0.2.1")
	for range invite.MaxWaiting + 5 {
		ask("flood", "192.0.2.66")
	}
	ask("Bo", "192.0.2.2")
	ask("Cy, who shares the flood's address", "192.0.2.66")

	s.Read(func(tx store.Tx) error {
		waiting, err := tx.Invites.Waiting(s.Now().Unix())
		require.Len(t, waiting, invite.MaxWaiting)
		require.Len(t, slices.DeleteFunc(waiting, func(r invite.Request) bool { return r.Name == "flood" }), 3)
		return err
	})
}
