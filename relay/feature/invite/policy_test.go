package invite_test

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/relay/core/ingest"
	"github.com/skep-relay/skep/relay/core/store"
	"github.com/skep-relay/skep/relay/feature/invite"
	"github.com/skep-relay/skep/relay/protocol"
	. "github.com/skep-relay/skep/relay/relaytest"
)

func setPolicy(s *Server, policy invite.Policy) (version string) {
	s.Operate(func(tx *ingest.Tx) error {
		_, err := tx.InviteRules().SetPolicy(policy)
		return err
	})
	return s.Get(nil, "/api/join-policy").Get("policy.version").Str
}

func accept(s *Server, code, version string, age bool) Response {
	return s.Post(nil, "/api/invites/accept-policy", F{"code": code, "policy_version": version, "age_confirmed": age})
}

func TestReadingThePolicy(t *testing.T) {
	t.Parallel()
	s := Start(t)
	setPolicy(s, invite.Policy{
		Terms:      "\ufeff# Rules\r\n\r\n<script>a</script>\r\n\r\nNo <b>tags</b> or [links](javascript:a).\r\n",
		RequireAge: true,
	})
	const terms = "# Rules\n\n<script>a</script>\n\nNo <b>tags</b> or [links](javascript:a)."
	require.JSONEq(t, protocol.JSON(F{"policy": F{
		"terms_markdown": terms, "privacy_markdown": nil, "age_attestation_required": true,
		"version": fmt.Sprintf("%x", sha256.Sum256([]byte(terms+"\x00\x00\x01"))),
	}}), s.Get(nil, "/api/join-policy").Body)
	page := s.Get(nil, "/api/join-policy/terms").Body
	for _, part := range []string{"<title>Terms of Service</title>", "<h1>Rules</h1>", "&lt;script&gt;a",
		"&lt;b&gt;tags", `<a href="">links`} {
		require.Contains(t, page, part)
	}

	other, unset := s.AddCommunity("other.example"), Refused{Status: 404, Text: "join_policy_not_configured"}
	require.Equal(t, unset, s.Get(nil, "/api/join-policy/privacy").Refusal())
	require.Equal(t, unset, accept(other, "code", "", true).Refusal())
	require.JSONEq(t, "{}", other.Get(nil, "/api/join-policy").Body)
	require.Empty(t, setPolicy(s, invite.Policy{Terms: " \n"}))

	for text, want := range map[string]string{strings.Repeat("a", 256<<10+1): "over the limit",
		"\xff\xfea\x00": "UTF-8"} {
		require.ErrorContains(t, s.Pipeline.Operate(t.Context(), s.Community, func(tx *ingest.Tx) error {
			_, err := tx.InviteRules().SetPolicy(invite.Policy{Privacy: text})
			return err
		}), want)
	}
}

func TestAClaimNeedsAReceiptForItsCodeAndTheCurrentVersion(t *testing.T) {
	t.Parallel()
	s := Start(t)
	guest, early, code := protocol.NewSigner(), s.Member(), s.Invite(F{})
	outdated := accept(s, code, setPolicy(s, invite.Policy{Terms: "First."}), false).Get("receipt").Str
	version := setPolicy(s, invite.Policy{Terms: "Second.", RequireAge: true})
	for _, resp := range []Response{accept(s, code, version, false), accept(s, code, "other", true)} {
		require.Equal(t, Refused{Status: 400, Text: "join_policy_not_accepted"}, resp.Refusal())
	}
	require.Contains(t, outcome(s.Post(nil, "/api/invites/accept-policy", "")), "invalid policy acceptance JSON: ")

	const form = `{"c":"%x","v":%q,"e":%d}`
	now, hash := s.Clock.Now().Unix(), sha256.Sum256([]byte(code))
	receipt := accept(s, code, version, true).Get("receipt").Str
	require.Equal(t, seal(s.RelayKey, form, hash, version, now+600), receipt)
	claim := func(key *protocol.Signer, receipt string) string {
		return outcome(s.Post(key, "/api/invites/claim", F{"code": code, "policy_receipt": receipt}))
	}
	for _, bad := range []string{"", outdated, accept(s, "other", version, true).Get("receipt").Str,
		seal(s.HostKey, form, hash, version, now+600)} {
		require.Equal(t, "join_policy_required", claim(guest, bad))
	}
	require.Equal(t, "invite_invalid", newcomerClaims(s, receipt))
	s.Connect(early) // a new policy locks no member out

	s.Clock.Advance(600 * time.Second)
	require.Equal(t, "joined", claim(guest, receipt))
	require.Equal(t, "already_member", claim(early, receipt))
	s.Clock.Advance(time.Second)
	require.Equal(t, "join_policy_required", claim(protocol.NewSigner(), receipt))

	requireEvidence := func(keys ...*protocol.Signer) {
		var want []invite.Acceptance
		for _, key := range keys {
			want = append(want, invite.Acceptance{Key: key.Public(), Version: version, AcceptedAt: now + 600})
		}
		s.Read(func(tx store.Tx) error {
			got, err := tx.Invites.Acceptances()
			require.ElementsMatch(t, want, got)
			return err
		})
	}
	requireEvidence(guest, early)
	s.Operate(func(tx *ingest.Tx) error { return tx.Roster().Remove(guest.Public()) })
	requireEvidence(early)
}
