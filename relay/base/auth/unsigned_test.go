//go:build !testauth

package auth_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	. "github.com/skep-relay/skep/relay/relaytest"
)

func TestXPubkeyIsIgnored(t *testing.T) {
	t.Parallel()
	s := Start(t, Open)
	req := s.Request(nil, http.MethodPost, "/query", notes)
	req.Header.Set("X-Pubkey", s.Owner.Public())
	require.Equal(t, Refused{Status: http.StatusUnauthorized, Text: "missing Nostr auth"}, s.Send(req).Refusal())
}
