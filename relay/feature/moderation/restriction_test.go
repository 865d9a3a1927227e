package moderation_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/relay/base/auth"
	"github.com/skep-relay/skep/relay/core/ingest"
	"github.com/skep-relay/skep/relay/protocol"
	. "github.com/skep-relay/skep/relay/relaytest"
)

const (
	banned       = "blocked: you are banned from this community"
	notModerator = "restricted: moderator access required"
	outranked    = "restricted: an admin cannot ban or time out a community owner or fellow admin"
)

func p(key *protocol.Signer) string { return "p|" + key.Public() }

func expiresIn(s *Server, d time.Duration) string {
	return fmt.Sprint("expiration|", s.Clock.Now().Add(d).Unix())
}

// notices returns what the relay has written to a key, newest first.
func notices(s *Server, key *protocol.Signer) []*protocol.Event {
	return s.Query(key, F{"kinds": L{9}, "authors": L{s.RelayKey.Public()}})
}

func TestBanClosesEveryWayIn(t *testing.T) {
	for name, options := range map[string][]Option{"private": {AdmitAgents}, "open": {Open}} {
		t.Run(name, func(t *testing.T) {
			s := Start(t, options...)
			target, agent, newAgent := s.Admin(), protocol.NewSigner(), protocol.NewSigner()
			socket, agentSocket := s.Connect(target), s.Connect(agent, auth.Attest(target, agent.Public(), ""))
			theirInvite := s.Post(target, "/api/invites", F{}).Get("code").Str
			require.NotEmpty(t, theirInvite)

			ban := s.Connect(s.Owner).Publish(protocol.KindBan, "", p(target))

			for _, c := range []*Client{socket, agentSocket} {
				require.Equal(t, Rejected(banned), c.OK(ban.ID))
				c.Ended()
			}
			refused := Refused{Status: http.StatusForbidden, Text: banned}
			for _, key := range []*protocol.Signer{target, agent} {
				require.Equal(t, Rejected(banned), s.Dial().Auth(key))
				require.Equal(t, refused,
					s.Post(key, "/events", s.Sign(key, Draft(protocol.KindOpenDM, "", p(s.Owner)))).Refusal())
				require.Equal(t, refused, s.Post(key, "/query", L{F{"kinds": L{1}}}).Refusal())
				require.Equal(t, refused, s.Post(key, "/count", L{F{"kinds": L{1}}}).Refusal())
				require.Equal(t, refused, s.Post(key, "/api/invites", F{}).Refusal())
				require.Equal(t, refused, s.Get(key, "/moderation/reports").Refusal())
				require.Equal(t, http.StatusForbidden, s.Claim(key, s.Invite(F{})).Status)
			}
			require.Equal(t, Rejected(banned), s.Dial().Auth(newAgent, auth.Attest(target, newAgent.Public(), "")))
			require.Equal(t, http.StatusForbidden, s.Claim(protocol.NewSigner(), theirInvite).Status)
			require.Contains(t, s.Causes(), protocol.CauseBanned)
		})
	}
}

func TestBanOutlastsRestartAndRejoining(t *testing.T) {
	s := Start(t)
	target := s.Member()
	owner := s.Connect(s.Owner)
	owner.Publish(protocol.KindBan, "", p(target))
	owner.Publish(protocol.KindRemoveMember, "", p(target))
	owner.Publish(protocol.KindAddMember, "", p(target))
	s.Restart()
	require.Equal(t, Rejected(banned), s.Dial().Auth(target))

	elsewhere := s.AddCommunity("other.test")
	elsewhere.Connect(elsewhere.Owner).Publish(protocol.KindAddMember, "", p(target))
	require.Equal(t, Accepted, elsewhere.Dial().Auth(target))
	require.Equal(t, "[]", elsewhere.Get(elsewhere.Owner, "/moderation/audit").Body)
}

func TestBanEnds(t *testing.T) {
	s := Start(t)
	admin, briefly, lifted := s.Connect(s.Admin()), s.Member(), s.Member()
	admin.Publish(protocol.KindBan, "", p(briefly), expiresIn(s, time.Minute))
	ban := admin.Publish(protocol.KindBan, "", p(lifted))

	admin.Publish(protocol.KindUnban, "", p(lifted))
	require.Equal(t, OK{Accepted: true, Text: "duplicate: already processed"}, admin.Submit(ban))
	require.Equal(t, Accepted, s.Dial().Auth(lifted), "sending the ban again must not renew it")

	s.Clock.Advance(59 * time.Second)
	require.Equal(t, Rejected(banned), s.Dial().Auth(briefly))
	s.Clock.Advance(time.Second)
	require.Equal(t, Accepted, s.Dial().Auth(briefly))
	require.Equal(t, Rejected("invalid: member is not banned"), admin.Try(protocol.KindUnban, "", p(briefly)))
	require.Equal(t, "[]", s.Get(s.Owner, "/moderation/restricted").Body)
}

func TestTimeoutStopsWritesButNotReads(t *testing.T) {
	s := Start(t, AdmitAgents)
	owner, target, agentKey := s.Connect(s.Owner), s.Connect(s.Admin()), protocol.NewSigner()
	agent := s.Connect(agentKey, auth.Attest(target.Key, agentKey.Public(), ""))
	h := "h|" + owner.CreateChannel("open")
	timedOut := Rejected(fmt.Sprint("restricted: you are timed out until ", s.Clock.Now().Unix()+600))
	owner.Publish(protocol.KindTimeout, "", p(target.Key), expiresIn(s, 10*time.Minute))

	require.Equal(t, timedOut, target.Try(9, "hello", h))
	require.Equal(t, timedOut, target.Try(protocol.KindTyping, "", h))
	require.Equal(t, timedOut, target.Try(protocol.KindOpenDM, "", p(s.Owner)))
	require.Equal(t, timedOut, target.Try(protocol.KindEndTimeout, "", p(target.Key)))
	require.Equal(t, timedOut, agent.Try(9, "on their behalf", h))
	require.Equal(t, Accepted, target.Try(protocol.KindReport, "", p(s.Owner)+"|other"))
	owner.Publish(9, "still readable", h)
	require.Equal(t, []string{"still readable"}, Contents(target.Query(F{"kinds": L{9}, "#h": L{h[2:]}})))

	s.Clock.Advance(10 * time.Minute)
	require.Equal(t, Accepted, target.Try(9, "back", h))

	owner.Publish(protocol.KindTimeout, "", p(target.Key), expiresIn(s, time.Hour))
	owner.Publish(protocol.KindEndTimeout, "", p(target.Key))
	require.Equal(t, Accepted, target.Try(9, "back early", h))
	require.Equal(t, Rejected("invalid: member is not timed out"),
		owner.Try(protocol.KindEndTimeout, "", p(target.Key)))
}

func TestWhoMayRestrictWhom(t *testing.T) {
	s := Start(t, AdmitAgents)
	owner, admin := s.Connect(s.Owner), s.Connect(s.Admin())
	plain, narrowed := s.Connect(s.Member()), s.Connect(s.Admin())
	fellow, target, agentKey := s.Admin(), s.Member(), protocol.NewSigner()
	agent := s.Connect(agentKey, auth.Attest(s.Owner, agentKey.Public(), ""))
	s.Operate(func(tx *ingest.Tx) error {
		return tx.Roster().SetScopes(narrowed.Key.Public(), auth.Scopes{auth.MessagesRead})
	})
	const ownKeys = "invalid: the relay's own keys cannot be banned or timed out"
	for _, kind := range []int{protocol.KindBan, protocol.KindUnban, protocol.KindTimeout, protocol.KindEndTimeout} {
		try := func(c *Client, key *protocol.Signer) OK { return c.Try(kind, "", p(key), expiresIn(s, time.Hour)) }
		require.Equal(t, Rejected(notModerator), try(plain, target))
		require.Equal(t, Rejected(notModerator), try(agent, target))
		require.Contains(t, try(narrowed, target).Text, "messages:write")
		require.Equal(t, Rejected(outranked), try(admin, s.Owner))
		require.Equal(t, Rejected(outranked), try(admin, s.HostKey))
		require.Equal(t, Rejected(outranked), try(admin, fellow))
		require.Equal(t, Rejected(ownKeys), try(owner, s.HostKey))
		require.Equal(t, Rejected(ownKeys), try(owner, s.RelayKey))
		require.Equal(t, Rejected("invalid: the community's owner cannot be banned or timed out"), try(owner, s.Owner))
		require.Equal(t, Accepted, try(admin, target))
		require.Equal(t, Accepted, try(owner, fellow))
	}
	require.Empty(t, owner.Query(F{"kinds": L{9040, 9041, 9042, 9043}}), "commands are not events")
}

func TestMalformedRestrictionsChangeNothing(t *testing.T) {
	s := Start(t)
	owner, target := s.Connect(s.Owner), p(s.Member())
	for text, tags := range map[string][]string{
		"missing or invalid p tag":                  {"p|nobody"},
		"invalid expiration tag: soon":              {target, "expiration|soon"},
		"expiration out of range: 253402300800":     {target, "expiration|253402300800"},
		"expiration must be in the future":          {target, expiresIn(s, 0)},
		"reason exceeds maximum size of 8192 bytes": {target, "reason|" + strings.Repeat("x", 8193)},
	} {
		require.Equal(t, Rejected("invalid: "+text), owner.Try(protocol.KindBan, "", tags...))
	}
	require.Equal(t, Rejected("invalid: timeout requires an expiration tag"),
		owner.Try(protocol.KindTimeout, "", target))
	stale := s.Sign(s.Owner, Draft(protocol.KindBan, "", target))
	s.Clock.Advance(121 * time.Second)
	require.Contains(t, owner.Submit(stale).Text, "invalid: event timestamp out of range")

	require.Equal(t, "[]", s.Get(s.Owner, "/moderation/restricted").Body)
	require.Equal(t, "[]", s.Get(s.Owner, "/moderation/audit").Body)
}

func TestNoticeReachesOnlyItsTarget(t *testing.T) {
	s := Start(t)
	admin, target := s.Connect(s.Admin()), s.Connect(s.Member())
	admin.Publish(protocol.KindTimeout, "", p(target.Key), expiresIn(s, time.Minute), "reason|flooding")

	told := notices(s, target.Key)
	require.Len(t, told, 1)
	require.Regexp(t, `^You can read but not write in Skep until .* UTC\.\n\nReason: flooding$`, told[0].Content)
	require.Equal(t, s.Get(s.Owner, "/moderation/audit").Get("0.id").Str, told[0].Tag("moderation_source"))
	require.Empty(t, notices(s, admin.Key))
	require.Empty(t, notices(s, s.Owner))
	require.Contains(t, target.Query(F{"kinds": L{0}, "authors": L{s.RelayKey.Public()}})[0].Content,
		`"name":"Skep Moderation"`)
	dm := told[0].Tag("h")
	for _, e := range target.Query(F{"#h": L{dm}}, F{"kinds": L{44100}, "#p": L{target.Key.Public()}}) {
		require.NotContains(t, string(e.Raw), admin.Key.Public(), "the moderator is not named")
	}

	s.Clock.Advance(time.Minute)
	target.Publish(protocol.KindHideDM, "", "h|"+dm)
	admin.Publish(protocol.KindTimeout, "", p(target.Key), expiresIn(s, time.Minute))
	require.Equal(t, dm, notices(s, target.Key)[0].Tag("h"))
	require.Empty(t, target.Query(F{"kinds": L{30622}, "#p": L{target.Key.Public()}})[0].Values("h"),
		"a new notice brings the DM back")
}

func TestRoutesListRestrictionsAndActions(t *testing.T) {
	s := Start(t)
	admin, first, second := s.Connect(s.Admin()), s.Member(), s.Member()
	admin.Publish(protocol.KindBan, "", p(first), "reason|spam")
	s.Clock.Advance(time.Second)
	admin.Publish(protocol.KindTimeout, "", p(second), expiresIn(s, time.Hour))
	at := func(d time.Duration) string { return s.Clock.Now().Add(d).UTC().Format(time.RFC3339) }

	require.JSONEq(t, protocol.JSON(L{
		F{
			"pubkey": second.Public(), "banned": false, "ban_expires_at": nil, "ban_reason": nil,
			"muted_until": at(time.Hour), "mute_reason": nil, "actor_pubkey": admin.Key.Public(), "updated_at": at(0),
		},
		F{
			"pubkey": first.Public(), "banned": true, "ban_expires_at": nil, "ban_reason": "spam",
			"muted_until": nil, "mute_reason": nil, "actor_pubkey": admin.Key.Public(), "updated_at": at(-time.Second),
		},
	}), s.Get(admin.Key, "/moderation/restricted").Body)

	admin.Publish(protocol.KindEndTimeout, "", p(second))
	admin.Publish(protocol.KindUnban, "", p(first))
	require.Equal(t, `["unban","untimeout","timeout","ban"]`, s.Get(admin.Key, "/moderation/audit").Get("#.action").Raw)
	require.Equal(t, `["unban"]`, s.Get(admin.Key, "/moderation/audit?limit=1").Get("#.action").Raw)

	for _, path := range []string{"/moderation/reports", "/moderation/audit", "/moderation/restricted"} {
		require.Equal(t, Refused{Status: http.StatusForbidden, Text: notModerator}, s.Get(first, path).Refusal())
		require.Equal(t, http.StatusForbidden, s.Get(protocol.NewSigner(), path).Status)
		require.Equal(t, http.StatusUnauthorized, s.Get(nil, path).Status)
		altered := s.Request(admin.Key, http.MethodGet, path+"?limit=1", nil)
		altered.URL.RawQuery = "limit=2"
		require.Equal(t, http.StatusUnauthorized, s.Send(altered).Status, "the token covers the query")
	}
}
