package faults

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/relay/protocol"
	. "github.com/skep-relay/skep/relay/relaytest"
	"github.com/skep-relay/skep/relay/relaytest/porttest"
)

func TestAKillIsNoChanceToUseATokenAgain(t *testing.T) {
	t.Parallel()
	s := start(t, "--listen", porttest.FreeAddress(t))
	mint := s.Request(s.owner, http.MethodPost, "/api/invites", F{})
	read := s.Request(s.owner, http.MethodPost, "/query", L{F{"kinds": L{protocol.KindNote}}})
	require.Equal(t, http.StatusOK, s.Send(mint).Status)
	require.Equal(t, http.StatusOK, s.Send(read).Status)

	s.kill(t)
	s = s.serve(t)

	replayed := Refused{Status: http.StatusUnauthorized, Text: "NIP-98: replay detected"}
	require.Equal(t, replayed, s.Send(mint).Refusal())
	require.Equal(t, replayed, s.Send(read).Refusal())
	require.Equal(t, http.StatusOK, s.Post(s.owner, "/api/invites", F{}).Status, "a new token works at once")
}
