package invite_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/relay/base/auth"
	"github.com/skep-relay/skep/relay/base/settings"
	"github.com/skep-relay/skep/relay/core/ingest"
	"github.com/skep-relay/skep/relay/core/store"
	"github.com/skep-relay/skep/relay/feature/invite"
	"github.com/skep-relay/skep/relay/feature/member"
	"github.com/skep-relay/skep/relay/protocol"
	. "github.com/skep-relay/skep/relay/relaytest"
)

var ticketInvalid = Refused{Status: http.StatusForbidden, Text: "ticket_invalid"}

// issue returns the code of a rejoin link for a key, or for "" of an admin link.
func issue(s *Server, key string) (code string, err error) {
	err = s.Pipeline.Operate(s.T.Context(), s.Community, func(tx *ingest.Tx) (err error) {
		var link invite.TicketLink
		if key == "" {
			link, err = tx.TicketRules().AdminLink(s.URL(""))
		} else {
			link, err = tx.TicketRules().RejoinLink(key, s.URL(""))
		}
		_, code, _ = strings.Cut(link.URL, "=")
		return err
	})
	return code, err
}

func mustIssue(s *Server, key string) string {
	code, err := issue(s, key)
	require.NoError(s.T, err)
	return code
}

func claimTicket(s *Server, key *protocol.Signer, code string) Response {
	return s.Post(key, "/api/tickets/claim", F{"code": code})
}

func standing(s *Server, key *protocol.Signer) (standing member.Standing) {
	s.Read(func(tx store.Tx) (err error) {
		standing, err = tx.Members.Get(key.Public())
		return err
	})
	return standing
}

func TestRejoinMovesEverythingButDirectMessages(t *testing.T) {
	s := Start(t)
	lost, friend, fresh := s.Admin(), s.Member(), protocol.NewSigner()
	before := s.Connect(lost)
	private := before.CreateChannel("private", friend)
	require.True(t, before.Try(protocol.KindOpenDM, "", "p|"+friend.Public()).Accepted)
	scopes := auth.Scopes{"messages:read", "messages:write", "channels:read"}
	timeout := member.Restriction{Until: s.Clock.Now().Add(time.Hour).Unix(), Reason: "cool off"}
	s.Amend(lost, func(s *member.Standing) { s.Scopes, s.Timeout = scopes, timeout })

	code := mustIssue(s, lost.Public())
	require.Equal(t, lost.Public(), claimTicket(s, fresh, code).Get("former_pubkey").Str)

	now := standing(s, fresh)
	require.Equal(t, []any{member.Admin, scopes, timeout}, []any{now.Role, now.Scopes, now.Timeout})
	lists := s.Query(fresh, F{"kinds": L{39002}})
	require.Len(t, lists, 1, "the DM stays behind")
	require.Equal(t, protocol.Tags{{"d", private}, {"p", friend.Public(), "", "member"},
		{"p", fresh.Public(), "", "owner"}}, lists[0].Tags)

	before.Ended()
	require.False(t, s.Dial().Auth(lost).Accepted)
	require.Equal(t, http.StatusForbidden, s.Claim(lost, s.Invite(F{})).Status, "no invite brings the old key back")
	require.Equal(t, ticketInvalid, claimTicket(s, protocol.NewSigner(), code).Refusal(), "it works once")
	require.NotContains(t, s.Logs.String(), code)
}

func TestRejoinKeepsThePolicysAcceptance(t *testing.T) {
	s := Start(t)
	lost, other, fresh := s.Member(), s.Member(), protocol.NewSigner()
	accepted := func(key *protocol.Signer, at int64) invite.Acceptance {
		return invite.Acceptance{Key: key.Public(), Version: fmt.Sprint("version of ", at), AcceptedAt: at}
	}
	for _, a := range []invite.Acceptance{accepted(lost, 2), accepted(other, 1)} {
		s.Operate(func(tx *ingest.Tx) error { return tx.Invites.Accept(a) })
	}

	require.Equal(t, http.StatusOK, claimTicket(s, fresh, mustIssue(s, lost.Public())).Status)

	s.Read(func(tx store.Tx) error {
		all, err := tx.Invites.Acceptances()
		require.Equal(t, []invite.Acceptance{accepted(fresh, 2), accepted(other, 1)}, all)
		return err
	})
}

func TestRejoinRetiresAKeyOnAnOpenRelay(t *testing.T) {
	s := Start(t, Open)
	lost, fresh := protocol.NewSigner(), protocol.NewSigner()
	private := s.Connect(lost).CreateChannel("private")

	require.Equal(t, http.StatusOK, claimTicket(s, fresh, mustIssue(s, lost.Public())).Status)

	s.Connect(fresh).Publish(9, "back", "h|"+private)
	require.False(t, s.Dial().Auth(lost).Accepted)
}

func TestWhomNoRejoinLinkIsFor(t *testing.T) {
	s := Start(t)
	banned := s.Member()
	s.Amend(banned, ban)
	for key, reason := range map[string]string{
		s.Owner.Public():              "the owner",
		s.HostKey.Public():            "the host key",
		banned.Public():               "a banned key",
		protocol.NewSigner().Public(): "member not found",
	} {
		_, err := issue(s, key)
		require.ErrorContains(t, err, reason)
	}
}

func TestALinkStopsWorking(t *testing.T) {
	for name, spoil := range map[string]func(*Server, *protocol.Signer){
		"after 15 minutes":  func(s *Server, _ *protocol.Signer) { s.Clock.Advance(15 * time.Minute) },
		"after a newer one": func(s *Server, key *protocol.Signer) { mustIssue(s, key.Public()) },
		"after a ban":       func(s *Server, key *protocol.Signer) { s.Amend(key, ban) },
		"after a removal": func(s *Server, key *protocol.Signer) {
			s.Operate(func(tx *ingest.Tx) error { return tx.Roster().Remove(key.Public()) })
		},
		"once its member is the owner": func(s *Server, key *protocol.Signer) {
			s.Operate(func(tx *ingest.Tx) error { return tx.Roster().SetOwner(key.Public()) })
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := Start(t)
			lost, fresh := s.Member(), protocol.NewSigner()
			code := mustIssue(s, lost.Public())
			spoil(s, lost)

			require.Contains(t, []int{http.StatusBadRequest, http.StatusForbidden}, claimTicket(s, fresh, code).Status)
			require.Equal(t, member.None, standing(s, fresh).Role)
			require.False(t, standing(s, lost).Retired)
		})
	}
}

func TestARefusedClaimLeavesTheLinkUsable(t *testing.T) {
	s := Start(t)
	lost, banned := s.Member(), protocol.NewSigner()
	s.Amend(banned, ban)
	code := mustIssue(s, lost.Public())

	require.Equal(t, http.StatusUnauthorized, claimTicket(s, nil, code).Status)
	for _, key := range []*protocol.Signer{banned, lost, s.Admin()} {
		require.Equal(t, http.StatusForbidden, claimTicket(s, key, code).Status)
	}
	require.Equal(t, ticketInvalid, claimTicket(s.AddCommunity("other.test"), protocol.NewSigner(), code).Refusal())

	s.Clock.Advance(invite.TicketTTL - time.Second)
	require.Equal(t, http.StatusOK, claimTicket(s, protocol.NewSigner(), code).Status)
}

func TestTheOperatorsLinkAdmitsOneAdmin(t *testing.T) {
	s := Start(t)
	newcomer, plain := protocol.NewSigner(), s.Member()
	for key, role := range map[*protocol.Signer]member.Role{newcomer: member.Admin, plain: member.Admin,
		s.Owner: member.Owner} {
		code := mustIssue(s, "")
		require.Equal(t, http.StatusOK, claimTicket(s, key, code).Status)
		require.Equal(t, role, standing(s, key).Role)
		require.Equal(t, ticketInvalid, claimTicket(s, protocol.NewSigner(), code).Refusal())
	}
}

func TestTicketsAndTheAllowlist(t *testing.T) {
	s := Start(t)
	listed, unlisted := s.Member(), s.Member()
	s.Amend(listed, func(s *member.Standing) { s.Allowlisted = true })
	s.Set(settings.Allowlist.To(true))

	for _, replaces := range []string{"", listed.Public()} {
		fresh := protocol.NewSigner()
		require.Equal(t, http.StatusOK, claimTicket(s, fresh, mustIssue(s, replaces)).Status)
		s.Connect(fresh)
	}
	require.Equal(t, http.StatusForbidden, claimTicket(s, protocol.NewSigner(), mustIssue(s, unlisted.Public())).Status)
}

func TestAClaimWhoseReplyWasLostCanBeRepeated(t *testing.T) {
	s := Start(t)
	lost, fresh, admin := s.Member(), protocol.NewSigner(), protocol.NewSigner()
	rejoinCode, adminCode := mustIssue(s, lost.Public()), mustIssue(s, "")
	first := claimTicket(s, fresh, rejoinCode)
	require.Equal(t, http.StatusOK, claimTicket(s, admin, adminCode).Status)
	s.Operate(func(tx *ingest.Tx) error { return tx.Roster().SetRole(admin.Public(), member.Member) })

	s.Clock.Advance(time.Hour)
	mustIssue(s, "") // which prunes
	s.Restart()

	again := claimTicket(s, fresh, rejoinCode)
	require.Equal(t, []any{http.StatusOK, first.Body}, []any{again.Status, again.Body})
	require.Equal(t, ticketInvalid, claimTicket(s, protocol.NewSigner(), rejoinCode).Refusal())

	require.Equal(t, http.StatusOK, claimTicket(s, admin, adminCode).Status)
	require.Equal(t, member.Member, standing(s, admin).Role, "a repeat grants nothing")

	s.Operate(func(tx *ingest.Tx) error { return tx.Roster().Remove(admin.Public()) })
	require.Equal(t, ticketInvalid, claimTicket(s, admin, adminCode).Refusal())
}
