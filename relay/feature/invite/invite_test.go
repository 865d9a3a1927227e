package invite_test

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/relay/base/auth"
	"github.com/skep-relay/skep/relay/core/ingest"
	"github.com/skep-relay/skep/relay/core/store"
	"github.com/skep-relay/skep/relay/feature/invite"
	"github.com/skep-relay/skep/relay/feature/member"
	"github.com/skep-relay/skep/relay/protocol"
	. "github.com/skep-relay/skep/relay/relaytest"
)

// outcome returns the status of a claim that succeeded, or the error of one that did not.
func outcome(resp Response) string { return resp.Get("status").Str + resp.Get("error").Str }

func newcomerClaims(s *Server, code string) string {
	return outcome(s.Claim(protocol.NewSigner(), code))
}

// seal builds a v1 code or a receipt by Buzz's recipe, without the code under test.
func seal(relay *protocol.Signer, format string, args ...any) string {
	key, payload := sha256.Sum256(append(relay.SecretBytes(), "buzz-invite-v1"...)), fmt.Appendf(nil, format, args...)
	mac := hmac.New(sha256.New, key[:])
	mac.Write(payload)
	return base64.RawURLEncoding.EncodeToString(payload) + "." + base64.RawURLEncoding.EncodeToString(mac.Sum(nil))
}

func TestMinting(t *testing.T) {
	t.Parallel()
	s := Start(t)
	resp := s.Post(s.Admin(), "/api/invites", "")
	code := resp.Get("code").Str
	require.Regexp(t, `^v2\.[\w-]{43}$`, code)
	require.JSONEq(t, protocol.JSON(F{
		"id": resp.Get("id").Str, "code": code, "url": s.URL("/invite/" + code),
		"expires_at": s.Clock.Now().Unix() + 259200, "max_uses": nil, "uses_remaining": nil,
	}), resp.Body)

	const ttl, uses = "ttl_secs must be between 60 and 2592000", "max_uses must be between 1 and 10000"
	for body, want := range map[string]string{
		`{"ttl_secs":60,"max_uses":1}`: "", `{"ttl_secs":2592000,"max_uses":10000}`: "",
		`{"ttl_secs":null,"max_uses":null}`: "",
		`{"ttl_secs":59,"max_uses":0}`:      ttl, `{"ttl_secs":2592001}`: ttl, `{"ttl_secs":9223372036854775807}`: ttl,
		`{"max_uses":0}`: uses, `{"max_uses":10001}`: uses, `{"max_uses":"1"}`: "invalid invite JSON",
		`{`:                "invalid invite JSON",
		`{"label":"a\nb"}`: "label must be one line of at most 200 characters",
	} {
		resp := s.Post(s.Owner, "/api/invites", body)
		text, _, _ := strings.Cut(resp.Refusal().Text, ":")
		require.Equal(t, want, text, body)
		require.Equal(t, want != "", resp.Status == http.StatusBadRequest, body)
	}
	for _, key := range []*protocol.Signer{s.Member(), protocol.NewSigner()} {
		require.Equal(t, Refused{Status: 403, Text: "only relay owners and admins can create invites"},
			s.Post(key, "/api/invites", "{").Refusal())
	}

	if OnPostgres() {
		return
	}
	s.Stop()
	stored, err := os.ReadFile(filepath.Join(s.Dir, "skep.db"))
	require.NoError(t, err)
	hash := sha256.Sum256([]byte(code))
	require.True(t, strings.Contains(string(stored), string(hash[:])) && !strings.Contains(string(stored), code[3:]),
		"only the hash is stored")
}

func TestTheFiveOutcomes(t *testing.T) {
	t.Parallel()
	s := Start(t)
	guest, code := protocol.NewSigner(), s.Invite(F{"max_uses": 1, "ttl_secs": 60})
	require.Equal(t, "already_member", outcome(s.Claim(s.Owner, code)), "which counts as no use")
	require.Equal(t, member.Owner, s.Standing(s.Owner).Role)
	for _, bad := range []string{"", "v2.", code[:45], code + "A", code + "=", code[:20] + "\n" + code[20:],
		"v2." + strings.Repeat("A", 43), code[3:]} {
		require.Equal(t, Refused{Status: 403, Text: "invite_invalid"}, s.Claim(protocol.NewSigner(), bad).Refusal(),
			bad)
	}
	require.Equal(t, "invite_invalid", newcomerClaims(s.AddCommunity("other.example"), code))
	require.Contains(t, outcome(s.Post(guest, "/api/invites/claim", "[")), "invalid claim JSON: ")

	s.Clock.Advance(59 * time.Second)
	require.JSONEq(t, protocol.JSON(F{"status": "joined", "community_id": s.Directory.Get(s.Community).UUID,
		"host": s.Host, "role": "member"}),
		s.Claim(guest, " "+code+"\r\n").Body)
	require.Equal(t, "invite", s.Standing(guest).AddedBy)
	require.Equal(t, "already_member", outcome(s.Claim(guest, code)))
	require.Equal(t, "invite_exhausted", newcomerClaims(s, code))
	require.Len(t, s.Query(guest, F{"kinds": L{8000}, "#p": L{guest.Public()}}), 1)
	s.Clock.Advance(time.Second)
	require.Equal(t, "invite_expired", newcomerClaims(s, code))
	require.Equal(t, "already_member", outcome(s.Claim(guest, code)))

	s.Clock.Advance(30*24*time.Hour + time.Second)
	s.Invite(F{})
	require.Equal(t, "invite_invalid", newcomerClaims(s, code), "it was pruned")
}

func TestFortyKeysRaceForThreeUses(t *testing.T) {
	t.Parallel()
	s := Start(t)
	code := s.Invite(F{"max_uses": 3})
	require.Equal(t, map[string]int{"joined": 3, "invite_exhausted": 37}, Race(40, func() string {
		return newcomerClaims(s, code)
	}))
	require.Len(t, s.Query(s.Owner, F{"kinds": L{13534}})[0].Named("member"), 5, "with the owner and the host key")
}

func TestV1Codes(t *testing.T) {
	t.Parallel()
	s := Start(t)
	const form = `{"c":%q,"r":%q,"e":%d,"n":%q}`
	here, now := s.Directory.Get(s.Community).UUID, s.Clock.Now().Unix()
	good := seal(s.RelayKey, form, here, "member", now, "nonce")
	for code, want := range map[string]string{
		good: "joined",
		seal(s.RelayKey, form, here, "member", now-1, "nonce"):                   "invite_expired",
		seal(s.HostKey, form, here, "member", now-1, "nonce"):                    "invite_invalid",
		seal(s.RelayKey, form, "elsewhere", "member", now, "nonce"):              "invite_invalid",
		seal(s.RelayKey, form, here, "admin", now, "nonce"):                      "invite_invalid",
		seal(s.RelayKey, form, here, "member", now, strings.Repeat("long", 200)): "invite_invalid",
		seal(s.RelayKey, "not JSON"):                                             "invite_invalid",
	} {
		require.Equal(t, want, newcomerClaims(s, code), code)
	}
	require.Equal(t, "joined", newcomerClaims(s, good), "it has no limit of uses")
	require.Equal(t, "already_member", outcome(s.Claim(s.Owner, good)))
}

func TestAKeyGetsTenClaimsAMinute(t *testing.T) {
	t.Parallel()
	s := Start(t)
	guesser, code := protocol.NewSigner(), s.Invite(F{})
	for range 10 {
		require.Equal(t, "invite_invalid", outcome(s.Claim(guesser, "guess")))
	}
	resp := s.Claim(guesser, code)
	require.Equal(t, Refused{Status: 429, Text: "too many invite claim attempts, slow down"}, resp.Refusal())
	require.Equal(t, "6", resp.Header.Get("Retry-After"))
	require.Equal(t, Rejected("rate-limited: too many invite claim attempts, slow down"), join(s, guesser, code))
	require.Equal(t, "joined", newcomerClaims(s, code))
	s.Clock.Advance(6 * time.Second)
	require.Equal(t, "joined", outcome(s.Claim(guesser, code)))
}

func TestListingAndRevoking(t *testing.T) {
	t.Parallel()
	s := Start(t)
	guest := protocol.NewSigner()
	byID := s.Post(s.Owner, "/api/invites", F{})
	byCode := s.Invite(F{"max_uses": 2, "label": " Friday "})
	s.Claim(guest, byCode)
	revoke := func(s *Server, which F) Response { return s.Post(s.Owner, "/api/invites/revoke", which) }
	require.Equal(t, Refused{Status: 404, Text: "invite not found"},
		revoke(s.AddCommunity("other.example"), F{"code": byCode}).Refusal())
	require.Equal(t, Refused{Status: 400, Text: "give the invite's id or its code"}, revoke(s, F{}).Refusal())
	const fields = "invites.#.[label,state,uses,uses_remaining]"
	require.JSONEq(t, `[["Friday","open",1,1],["","open",0,null]]`, s.Get(s.Owner, "/api/invites").Get(fields).Raw)

	for _, which := range []F{{"id": strings.ToUpper(byID.Get("id").Str)}, {"code": byCode}, {"code": byCode}} {
		require.Equal(t, "revoked", revoke(s, which).Get("state").Str)
	}
	for _, code := range []string{byCode, byID.Get("code").Str} {
		require.Equal(t, "invite_invalid", newcomerClaims(s, code))
		require.NotContains(t, s.Get(s.Owner, "/api/invites").Body, code)
	}
	s.Connect(guest)
}

func TestInvitesEndWithTheirMakersAuthority(t *testing.T) {
	t.Parallel()
	s := Start(t)
	owners := s.Invite(F{})
	for name, end := range map[string]func(r member.Roster, admin, itsOwner string) error{
		"removed": func(r member.Roster, admin, _ string) error { return r.Remove(admin) },
		"demoted": func(r member.Roster, admin, _ string) error {
			return r.SetRole(admin, member.Member)
		},
		"banned": func(r member.Roster, admin, _ string) error { return r.Amend(admin, ban) },
		"an agent whose owner is banned": func(r member.Roster, _, itsOwner string) error {
			return r.Amend(itsOwner, ban)
		},
	} {
		admin, itsOwner := s.Admin(), s.Member()
		s.Connect(admin, auth.Attest(itsOwner, admin.Public(), ""))
		code := s.Post(admin, "/api/invites", F{}).Get("code").Str
		require.Equal(t, "joined", newcomerClaims(s, code))
		s.Operate(func(tx *ingest.Tx) error { return end(tx.Roster(), admin.Public(), itsOwner.Public()) })
		require.Equal(t, "invite_invalid", newcomerClaims(s, code), name)
	}
	require.Equal(t, "joined", newcomerClaims(s, owners))
}

func ban(s *member.Standing) { s.Ban.Until = auth.Forever }

func TestTheSchemaHoldsWhatTheRulesMiss(t *testing.T) {
	t.Parallel()
	s := Start(t)
	put := func(i invite.Invite) func(store.Tx) error {
		return func(tx store.Tx) error { return tx.Invites.Put(i) }
	}
	hash := invite.Hash("code")
	s.Operate(func(tx *ingest.Tx) error { return put(invite.Invite{Hash: hash, MaxUses: new(1), Uses: 1})(tx.Tx) })
	for _, write := range []func(store.Tx) error{
		put(invite.Invite{Hash: hash[1:]}),
		put(invite.Invite{Hash: hash, MaxUses: new(0)}),
		put(invite.Invite{Hash: hash, MaxUses: new(10_001)}),
		put(invite.Invite{Hash: hash, MaxUses: new(1), Uses: 2}),
		put(invite.Invite{Hash: hash, Uses: -1}),
		func(tx store.Tx) error { return tx.Members.Put(member.Standing{Key: s.Owner.Public(), Role: "king"}) },
	} {
		err := s.Pipeline.Operate(t.Context(), s.Community, func(tx *ingest.Tx) error { return write(tx.Tx) })
		require.Regexp(t, "(?i)check constraint", err)
	}
}
