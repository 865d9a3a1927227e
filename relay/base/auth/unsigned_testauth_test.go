//go:build testauth

package auth_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/relay/protocol"
	. "github.com/skep-relay/skep/relay/relaytest"
)

func TestXPubkeyIsBelievedOnTheBridgeFromLoopback(t *testing.T) {
	t.Parallel()
	s := Start(t, BehindProxy)
	unsigned := Refused{Status: http.StatusUnauthorized, Text: "missing Nostr auth"}
	for _, tc := range []struct {
		path, key, from string
		want            Refused
	}{
		{"/query", s.Owner.Public(), "127.0.0.1", served},
		{
			"/query", protocol.NewSigner().Public(), "127.0.0.1",
			Refused{Status: http.StatusForbidden, Text: "relay_membership_required"},
		},
		{"/query", "npub", "127.0.0.1", Refused{Status: http.StatusUnauthorized, Text: "invalid X-Pubkey hex"}},
		{"/query", s.Owner.Public(), "192.0.2.1", unsigned},
		{"/api/invites", s.Owner.Public(), "127.0.0.1", unsigned},
	} {
		req := s.Request(nil, http.MethodPost, tc.path, notes)
		req.Header = http.Header{"X-Pubkey": {tc.key}, "X-Forwarded-For": {tc.from}}
		require.Equal(t, tc.want, s.Send(req).Refusal())
	}
}
