package invite_test

import (
	"bytes"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/relay/base/settings"
	"github.com/skep-relay/skep/relay/feature/invite"
	"github.com/skep-relay/skep/relay/feature/member"
	"github.com/skep-relay/skep/relay/protocol"
	. "github.com/skep-relay/skep/relay/relaytest"
)

var welcome = OK{Accepted: true, Text: "info: welcome to this relay"}

func proven(s *Server, key *protocol.Signer) *Client {
	client := s.Dial()
	client.Auth(key)
	return client
}

func join(s *Server, key *protocol.Signer, code string) OK {
	return proven(s, key).Try(protocol.KindJoinRelay, "", "-", "claim|"+code)
}

func TestAnOrdinaryClientJoinsByNIP43(t *testing.T) {
	t.Parallel()
	s := Start(t)
	owner, requests := s.Connect(s.Owner), F{"kinds": L{28934, 28935}}
	owner.Subscribe("watch", requests)
	owner.Subscribe("offer", F{"kinds": L{1}})
	offers := owner.Subscribe("offer", F{"kinds": L{28935}})
	require.Len(t, offers, 1)
	require.NoError(t, offers[0].Verify())
	require.Equal(t, s.RelayKey.Public(), offers[0].PubKey)
	require.True(t, offers[0].Protected())
	require.JSONEq(t, protocol.JSON(L{1, s.Clock.Now().Unix() + 3600}),
		s.Get(s.Owner, "/api/invites").Get("invites.0.[max_uses,expires_at]").Raw)

	guest, claim := proven(s, protocol.NewSigner()), "claim|"+offers[0].Tag("claim")
	require.Equal(t, Rejected("restricted: invite_invalid"), guest.Try(28934, "", "-", "claim|mistyped"))
	require.Equal(t, Rejected("auth-required: not authenticated"), guest.Try(1, "too soon"))
	require.Equal(t, welcome, guest.Try(28934, "", "-", claim))
	require.Equal(t, OK{Accepted: true, Text: "duplicate: you are already a member of this relay"},
		guest.Try(28934, "", "-", claim))
	require.Equal(t, Rejected("restricted: invite_exhausted"), join(s, protocol.NewSigner(), offers[0].Tag("claim")))
	s.Clock.Advance(time.Minute)
	guest.Publish(1, "authenticated, and past the deadline")

	require.Empty(t, owner.Live("offer"), "the second REQ replaced the first")
	require.Empty(t, owner.Live("watch"))
	require.Empty(t, owner.Query(requests))
	_, closed := guest.Req("offer", F{"kinds": L{28935}})
	require.Equal(t, "restricted: only relay owners and admins can create invites", closed)
}

func TestWhoseJoinRequestIsRefused(t *testing.T) {
	t.Parallel()
	s := Start(t)
	key, code := protocol.NewSigner(), s.Invite(F{})
	draft := Draft(28934, "", "-", "claim|"+code)
	request, unproven := s.Sign(key, draft), Rejected("auth-required: not authenticated")
	forged, err := protocol.ParseEvent(bytes.Replace(request.Raw, []byte(request.Sig),
		[]byte(s.Sign(s.Owner, draft).Sig), 1))
	require.NoError(t, err)

	require.Equal(t, unproven, s.Dial().Submit(request))
	require.Equal(t, unproven, proven(s, protocol.NewSigner()).Submit(request))
	require.Equal(t, Rejected("invalid: event pubkey does not match authenticated identity"),
		s.Connect(s.Owner).Submit(request))
	require.Equal(t, http.StatusBadRequest, s.Post(s.Owner, "/events", s.Sign(s.Owner, draft)).Status)
	client := proven(s, key)
	require.Contains(t, client.Submit(forged).Text, "invalid: ")
	require.Contains(t, client.Try(28934, "", "claim|"+code).Text, "must include NIP-70 protected event tag")
	require.Contains(t, client.Submit(key.Sign(draft, s.Clock.Now().Add(-121*time.Second))).Text,
		"timestamp out of range")

	s.Set(settings.Allowlist.To(true))
	require.Equal(t, Rejected("restricted: not a relay member"), join(s, key, code))
	s.Set(settings.Allowlist.To(false))
	setPolicy(s, invite.Policy{RequireAge: true})
	require.Equal(t, Rejected("restricted: this community has a join policy; accept it at "+s.URL("/invite/"+code)),
		join(s, key, code))
	setPolicy(s, invite.Policy{})
	s.Amend(key, ban)
	require.Equal(t, Rejected("blocked: you are banned from this community"), client.Submit(request))
	require.Equal(t, member.None, s.Standing(key).Role)
	require.Equal(t, welcome, join(s, protocol.NewSigner(), code))
}
