package member_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/relay/base/settings"
	"github.com/skep-relay/skep/relay/feature/member"
	"github.com/skep-relay/skep/relay/protocol"
	. "github.com/skep-relay/skep/relay/relaytest"
)

func p(key *protocol.Signer) string { return "p|" + key.Public() }

func TestWhoMayCommandWhat(t *testing.T) {
	t.Parallel()
	s := Start(t)
	owner, admin, plain, stranger := s.Owner, s.Admin(), s.Member(), protocol.NewSigner()
	const (
		notAllowed = "actor not authorized: "
		hostKey    = "the host key stands for this relay's operator, and keeps its rights"
	)
	before := s.Query(owner, F{"kinds": L{13534}})
	for _, tc := range []struct {
		by    *protocol.Signer
		draft protocol.Draft
		want  string
	}{
		{plain, Draft(9030, "", "p|abc"), "missing or invalid p tag"},
		{plain, Draft(9030, "", p(stranger), "role|owner"), notAllowed + "must be admin or owner"},
		{owner, Draft(9030, "", p(stranger), "role|owner"), "invalid role: use kind:9032 to promote to owner"},
		{admin, Draft(9030, "", p(stranger), "role|admin"), notAllowed + "only owner can grant admin role"},
		{admin, Draft(9030, "", p(stranger), "role|king"), "invalid role: king"},
		{plain, Draft(9031, "", p(plain)), notAllowed + "must be admin or owner"},
		{admin, Draft(9031, "", p(admin)), "cannot remove yourself"},
		{admin, Draft(9031, "", p(stranger)), "member not found: " + stranger.Public()},
		{admin, Draft(9031, "", p(owner)), "cannot remove the relay owner"},
		{admin, Draft(9031, "", p(s.HostKey)), notAllowed + "admins can only remove members"},
		{owner, Draft(9031, "", p(s.HostKey)), hostKey},
		{admin, Draft(9032, "", p(plain), "role|admin"), notAllowed + "must be owner"},
		{owner, Draft(9032, "", p(owner)), "cannot change your own role"},
		{owner, Draft(9032, "", p(plain)), "missing role tag"},
		{owner, Draft(9032, "", p(plain), "role|owner"), "cannot set role to owner"},
		{owner, Draft(9032, "", p(stranger), "role|king"), "invalid role: king"},
		{owner, Draft(9032, "", p(stranger), "role|admin"), "member not found: " + stranger.Public()},
		{owner, Draft(9032, "", p(s.HostKey), "role|member"), hostKey},
		{plain, Draft(9033, ""), notAllowed + "must be admin or owner"},
		{admin, Draft(9033, "", "icon|https://a b"), "icon contains invalid characters"},
		{
			admin, Draft(9033, "", "icon|data:image/"+strings.Repeat("a", 98294)),
			"icon data URL too long: 98305 bytes (max 98304)",
		},
		{admin, Draft(9033, "", "icon|javascript:x"), "icon must be an http(s) URL or data:image/* URL"},
		{admin, Draft(9033, "", "icon|https://"+strings.Repeat("a", 2041)), "icon URL too long: 2049 bytes (max 2048)"},
		{plain, Draft(28936, ""), `leave request must include NIP-70 protected event tag ["-"]`},
		{owner, Draft(28936, "", "-"), "relay owner cannot leave"},
	} {
		require.Equal(t, Refused{Status: http.StatusBadRequest, Text: "invalid: " + tc.want},
			s.Post(tc.by, "/events", s.Sign(tc.by, tc.draft)).Refusal())
	}
	require.Equal(t, before, s.Query(owner, F{"kinds": L{13534}}))

	client, now := s.Connect(admin), s.Clock.Now()
	stale := now.Add(-121 * time.Second)
	const outOfRange = "invalid: event timestamp out of range: created_at=%d, now=%d, delta=-121s (max ±120s)"
	require.Equal(t, Rejected(fmt.Sprintf(outOfRange, stale.Unix(), now.Unix())),
		client.Submit(admin.Sign(Draft(9030, ""), stale)))
	require.Equal(t, Rejected("invalid: leave request timestamp out of range (delta=-121s, max ±120s)"),
		client.Submit(admin.Sign(Draft(28936, "", "-"), stale)))
	for _, kind := range []int{8000, 8001, 13534, 28935} {
		require.Equal(t, Rejected("restricted: relay-only kind"), client.Try(kind, ""))
	}
	s.Set(settings.Open.To(true))
	require.Equal(t, Rejected("invalid: relay membership is not enabled"), client.Try(28936, "", "-"))
}

func TestTheRelayAnnouncesEachChange(t *testing.T) {
	t.Parallel()
	s := Start(t)
	owner, guest := s.Connect(s.Owner), protocol.NewSigner()
	last := owner.Subscribe("live", F{"kinds": L{13534}}, F{"kinds": L{8000, 8001, 9030, 9031, 9032}, "limit": 0})[0]
	founders := last.Tags
	require.Len(t, founders, 3, "the mark, the host key and the owner")
	for _, step := range []struct {
		kind  int
		role  string
		emits []int
		row   protocol.Tags // the guest's
	}{
		{9030, "admin", []int{8000, 13534}, protocol.Tags{{"member", guest.Public(), "admin"}}},
		{9030, "member", nil, nil},
		{9032, "member", []int{13534}, protocol.Tags{{"member", guest.Public(), "member"}}},
		{9031, "ignored", []int{8001, 13534}, protocol.Tags{}},
	} {
		require.Equal(t, Accepted, owner.Try(step.kind, "", p(guest), "role|"+step.role))
		emitted := owner.Live("live")
		require.Equal(t, step.emits, Kinds(emitted))
		for _, e := range emitted {
			require.NoError(t, e.Verify())
			require.Equal(t, s.RelayKey.Public(), e.PubKey)
			if e.Kind != 13534 {
				require.Equal(t, protocol.Tags{{"-"}, {"p", guest.Public()}}, e.Tags)
				continue
			}
			require.ElementsMatch(t, slices.Concat(founders, step.row), e.Tags)
			require.Equal(t, s.Now().Unix(), e.Time())
			last = e
		}
	}
	require.Equal(t, []*protocol.Event{last}, owner.Query(F{"kinds": L{13534, 9030, 9031, 9032}}))
}

func TestACommandRunsOnce(t *testing.T) {
	t.Parallel()
	s := Start(t)
	owner := s.Connect(s.Owner)
	guest := protocol.NewSigner()
	again := OK{Accepted: true, Text: "duplicate: already processed"}
	add := owner.Publish(9030, "", p(guest))
	leave := s.Connect(guest).Publish(28936, "", "-")
	s.Clock.Advance(120 * time.Second)
	require.Equal(t, again, owner.Submit(add))
	require.Equal(t, member.None, s.Standing(guest).Role)

	owner.Publish(9030, "", p(guest))
	require.Equal(t, again, s.Connect(guest).Submit(leave))
	require.Equal(t, member.Member, s.Standing(guest).Role)
}

func TestLeavingOnBothTransports(t *testing.T) {
	t.Parallel()
	s := Start(t, AdmitAgents)
	owner, bySocket, byHTTP := s.Connect(s.Owner), s.Connect(s.Member()), s.Connect(s.Member())
	owner.Subscribe("live", F{"kinds": L{8001, 28936}})
	require.Equal(t, Rejected("invalid: you are not a relay member"), s.Connect(NewAgent(s.Owner)).Try(28936, "", "-"))

	const left = "info: you have left this relay"
	require.Equal(t, OK{Accepted: true, Text: left}, bySocket.Try(28936, "", "-"))
	require.Equal(t, left, s.Post(byHTTP.Key, "/events", s.Sign(byHTTP.Key, Draft(28936, "", "-"))).Get("message").Str)
	for _, client := range []*Client{bySocket, byHTTP} {
		require.Equal(t, notMember, client.Ended().Reason)
	}
	require.Equal(t, []int{8001, 8001}, Kinds(owner.Live("live")))
}
