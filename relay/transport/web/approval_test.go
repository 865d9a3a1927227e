package web_test

import (
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/relay/base/community"
	"github.com/skep-relay/skep/relay/core/ingest"
	"github.com/skep-relay/skep/relay/feature/invite"
	"github.com/skep-relay/skep/relay/protocol"
	. "github.com/skep-relay/skep/relay/relaytest"
)

func TestThePageHandsBuzzAGuestWhoKeepsTheirPlace(t *testing.T) {
	s := Start(t, withChat)
	policy := invite.Policy{RequireAge: true}
	setPolicy(s, policy)
	code := s.Invite(F{"needs_approval": true, "max_uses": 1, "ttl_secs": 60})
	require.Contains(t, s.Get(nil, "/invite/"+code).Body, "Your name")
	require.NotContains(t, s.Get(nil, "/invite/"+s.Invite(F{})).Body, "Your name")

	// As Buzz's phone app does, it makes a new key for each try.
	openInBuzz := func() Response {
		form := "way=buzz&name=Zo%C3%AB+~&age=on&version=" + policy.Version()
		link, err := url.Parse(submit(s, code, form).Header.Get("Location"))
		require.NoError(t, err)

		claim := F{"code": link.Query().Get("code"), "policy_receipt": link.Query().Get("policy_receipt")}
		return s.Post(protocol.NewSigner(), "/api/invites/claim", claim)
	}

	s.HTTP.Jar, _ = cookiejar.New(nil)
	require.Equal(t, invite.ErrWaiting.Text, openInBuzz().Refusal().Text)

	request := s.Get(s.Owner, "/api/invites/waiting").Get("requests.0")
	require.Equal(t, "Zoë ~", request.Get("name").Str)

	hers := s.HTTP.Jar
	s.HTTP.Jar = nil
	require.Equal(t, invite.ErrWaiting.Text, openInBuzz().Refusal().Text, "another browser, under her name")

	require.Equal(t, http.StatusOK, s.Post(s.Owner, "/api/invites/admit", F{"id": request.Get("id").Str}).Status)
	require.Contains(t, s.Get(nil, "/invite/"+code).Body, "has been used up", "for everyone else")

	s.HTTP.Jar = hers
	require.Contains(t, s.Get(nil, "/invite/"+code).Body, "Open in Buzz", "the last use was for her")

	s.Clock.Advance(time.Minute)
	require.Equal(t, "joined", openInBuzz().Get("status").Str, "she asked before it expired")
	require.Contains(t, s.Get(nil, "/invite/"+code).Body, "has expired")
}

func TestThePageSaysWhenTrafficIsNotEncrypted(t *testing.T) {
	s := Start(t)
	addHost := func(address community.Address) {
		s.Operate(func(tx *ingest.Tx) error {
			return tx.EditCommunity(func(c *community.Community) error {
				c.AddHost(address)
				c.Preferred = address.Host
				return nil
			})
		})
	}

	path := "/invite/" + s.Invite(F{})
	require.NotContains(t, s.Get(nil, path).Body, "not encrypted", "loopback crosses no network")

	addHost(community.Address{Host: "office.test"})
	require.Contains(t, s.At("office.test").Get(nil, path).Body, "not encrypted")
	require.NotContains(t, s.At("office.test").Get(nil, path).Body, "secure address")

	addHost(community.Address{Host: "chat.test", Secure: true})
	require.Contains(t, s.At("office.test").Get(nil, path).Body, `href="https://chat.test`+path+`"`)
	require.NotContains(t, s.At("chat.test").Get(nil, path).Body, "not encrypted")
}
