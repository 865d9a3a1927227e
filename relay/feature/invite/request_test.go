package invite_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/relay/base/settings"
	"github.com/skep-relay/skep/relay/core/ingest"
	"github.com/skep-relay/skep/relay/feature/invite"
	"github.com/skep-relay/skep/relay/feature/member"
	"github.com/skep-relay/skep/relay/protocol"
	. "github.com/skep-relay/skep/relay/relaytest"
)

func told(refusal *protocol.Refusal) Refused {
	return Refused{Status: refusal.Status, Text: refusal.Text}
}

// ask has a new key wait under a name, and returns it with its request's id.
func ask(t *testing.T, s *Server, code, name string) (*protocol.Signer, string) {
	t.Helper()
	key := protocol.NewSigner()
	require.Equal(t, told(invite.ErrWaiting),
		s.Post(key, "/api/invites/claim", F{"code": code, "name": name}).Refusal())
	return key, s.Get(s.Owner, "/api/invites/waiting").Get(`requests.#(pubkey=="` + key.Public() + `").id`).Str
}

func answer(s *Server, verb, id string) int {
	return s.Post(s.Owner, "/api/invites/"+verb, F{"id": id}).Status
}

func waitingNames(s *Server) string {
	return s.Get(s.Owner, "/api/invites/waiting").Get("requests.#.name").Raw
}

func TestAGuestWaitsUntilAdmittedOrDeclined(t *testing.T) {
	t.Parallel()
	s := Start(t)
	code := s.Invite(F{"needs_approval": true, "max_uses": 1, "ttl_secs": 60})
	ada, adaID := ask(t, s, code, " Ada  L. ")
	s.Clock.Advance(time.Second)
	eve, eveID := ask(t, s, code, "Eve")
	s.Clock.Advance(time.Second)
	late, lateID := ask(t, s, code, "")

	require.Equal(t, Rejected("restricted: "+invite.ErrWaiting.Text), join(s, ada, code))
	require.Equal(t, http.StatusForbidden, s.Post(ada, "/api/invites/admit", F{"id": adaID}).Status)
	require.Equal(t, member.None, s.Standing(ada).Role)
	require.Contains(t, s.Causes(), invite.CauseApproval)

	s.Restart()
	s.Clock.Advance(time.Hour) // they asked before the invite expired
	require.JSONEq(t, `["Ada L.", "Eve", ""]`, waitingNames(s))

	require.Equal(t, http.StatusOK, answer(s, "decline", eveID))
	require.Equal(t, http.StatusNotFound, answer(s, "admit", eveID))
	require.Equal(t, told(invite.ErrDeclined), s.Claim(eve, code).Refusal())

	require.Equal(t, http.StatusOK, answer(s, "admit", adaID))
	require.Equal(t, http.StatusNotFound, answer(s, "admit", lateID), "Ada has the only use")
	require.Equal(t, told(invite.ErrExhausted), s.Claim(late, code).Refusal())
	require.Equal(t, "joined", s.Claim(ada, code).Get("status").Str)
	require.Equal(t, member.Member, s.Standing(ada).Role)
	require.JSONEq(t, `[]`, waitingNames(s))
}

func TestAGuestWhoseAppMakesANewKeyForEachTryGetsInOnce(t *testing.T) {
	t.Parallel()
	s := Start(t)
	code := s.Invite(F{"needs_approval": true})
	personal := invite.Newcomer{Secret: "hers", Name: "Ada"}.Code(code)
	try := func(code string) Response { return s.Claim(protocol.NewSigner(), code) }

	_, id := ask(t, s, personal, "")
	require.Equal(t, told(invite.ErrWaiting), try(personal).Refusal())
	require.JSONEq(t, `["Ada"]`, waitingNames(s))
	require.Equal(t, http.StatusOK, answer(s, "admit", id))

	require.Equal(t, told(invite.ErrWaiting), try(code).Refusal())
	require.Equal(t, told(invite.ErrWaiting), try(invite.Newcomer{Secret: "his", Name: "Ada"}.Code(code)).Refusal())
	require.Equal(t, "joined", try(personal).Get("status").Str)
	require.Equal(t, told(invite.ErrWaiting), try(personal).Refusal())
}

func TestAPhoneThatWasGivenTheBareLinkIsKnownByItsNetwork(t *testing.T) {
	t.Parallel()
	s := Start(t, With(settings.TrustedProxies.To([]string{"127.0.0.0/8"})))
	code := s.Invite(F{"needs_approval": true})
	try := func(code, userAgent, from string) Response {
		claim := s.Request(protocol.NewSigner(), http.MethodPost, "/api/invites/claim", F{"code": code})
		claim.Header.Set("User-Agent", userAgent)
		claim.Header.Set("X-Forwarded-For", from)
		return s.Send(claim)
	}

	const phone, home = "Dart/3.9 (dart:io)", "203.0.113.7"
	require.Equal(t, told(invite.ErrNeedsPage), try(code, phone, "").Refusal())
	require.Equal(t, told(invite.ErrWaiting), try(code, phone, home).Refusal())
	require.Equal(t, told(invite.ErrWaiting), try(code, phone, home).Refusal())
	require.JSONEq(t, `[""]`, waitingNames(s))
	require.Equal(t, http.StatusOK, answer(s, "admit", s.Get(s.Owner, "/api/invites/waiting").Get("requests.0.id").Str))

	const elsewhere = "198.51.100.9"
	require.Equal(t, told(invite.ErrWaiting), try(code, phone, elsewhere).Refusal())
	require.Equal(t, told(invite.ErrWaiting), try(invite.Newcomer{Secret: home}.Code(code), phone, elsewhere).Refusal())
	require.Equal(t, told(invite.ErrWaiting), try(code, "an app that keeps its key", home).Refusal())

	require.Equal(t, "joined", try(code, phone, home).Get("status").Str)
	require.Equal(t, told(invite.ErrWaiting), try(code, phone, home).Refusal(), "an admission is for one key")
}

func TestAnAdmissionEndsWithItsInviteItsTimeOrARestore(t *testing.T) {
	t.Parallel()
	s := Start(t)
	code := s.Invite(F{"needs_approval": true, "ttl_secs": invite.MaxTTL.Seconds()})
	admitted := func() *protocol.Signer {
		key, id := ask(t, s, code, "Ada")
		require.Equal(t, http.StatusOK, answer(s, "admit", id))
		return key
	}

	key := admitted()
	s.Clock.Advance(invite.RequestTTL)
	require.Equal(t, told(invite.ErrWaiting), s.Claim(key, code).Refusal())

	key = admitted()
	s.Operate(func(tx *ingest.Tx) error { return tx.InviteRules().KeepClosed(nil, invite.Policy{}) })
	require.Equal(t, told(invite.ErrWaiting), s.Claim(key, code).Refusal())

	key = admitted()
	require.Equal(t, http.StatusOK, s.Post(s.Owner, "/api/invites/revoke", F{"code": code}).Status)
	require.Equal(t, told(invite.ErrInvalid), s.Claim(key, code).Refusal())
	require.JSONEq(t, `[]`, waitingNames(s))
}

func TestAWaitingGuestAcceptsTheJoinPolicyOnce(t *testing.T) {
	t.Parallel()
	s := Start(t)
	policy := invite.Policy{Terms: "Be kind."}
	setPolicy(s, policy)
	key, code := protocol.NewSigner(), s.Invite(F{"needs_approval": true})
	require.Equal(t, told(invite.ErrPolicyRequired), s.Claim(key, code).Refusal())

	receipt := invite.NewSeal(s.RelayKey).Receipt(code, policy, s.Clock.Now())
	s.Post(key, "/api/invites/claim", F{"code": code, "policy_receipt": receipt})
	s.Clock.Advance(time.Hour)
	require.Equal(t, http.StatusOK, answer(s, "admit", s.Get(s.Owner, "/api/invites/waiting").Get("requests.0.id").Str))

	setPolicy(s, invite.Policy{Terms: "Be quick."})
	require.Equal(t, told(invite.ErrPolicyRequired), s.Claim(key, code).Refusal())
	setPolicy(s, policy)
	require.Equal(t, "joined", s.Claim(key, code).Get("status").Str)
}

func TestALeakedLinkFillsOnlyItsOwnQueue(t *testing.T) {
	t.Parallel()
	s := Start(t)
	leaked, other := s.Invite(F{"needs_approval": true}), s.Invite(F{"needs_approval": true})
	for range invite.MaxWaiting {
		require.Equal(t, told(invite.ErrWaiting), s.Claim(protocol.NewSigner(), leaked).Refusal())
	}

	require.Equal(t, told(invite.ErrCrowded), s.Claim(protocol.NewSigner(), leaked).Refusal())
	ask(t, s, other, "Ada")

	long := s.Post(protocol.NewSigner(), "/api/invites/claim", F{"code": other, "name": strings.Repeat("a", 65)})
	require.Equal(t, "invalid: a name is one line of 1 to 64 characters", long.Refusal().Text)
}
