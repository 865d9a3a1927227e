package gate_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/relay/base/community"
	"github.com/skep-relay/skep/relay/core/ingest"
	. "github.com/skep-relay/skep/relay/relaytest"
)

func TestABrowserIsOnlyAskedToMoveToABetterAddress(t *testing.T) {
	s := Start(t)
	prefer := func(host string) {
		s.Operate(func(tx *ingest.Tx) error {
			return tx.EditCommunity(func(c *community.Community) error {
				c.Hosts = []community.Address{{Host: "old.test"}, {Host: "new.test"}, {Host: "safe.test", Secure: true}}
				c.Preferred = host
				return nil
			})
		})
	}
	moves := func(at *Server) bool {
		reply := at.Get(s.Owner, "/api/addresses")
		require.True(t, reply.Get("move").Exists(), reply.Body)
		return reply.Get("move").Bool()
	}

	prefer("")
	require.Contains(t, s.Post(s.Owner, "/api/invites", F{}).Get("url").Str, "https://safe.test/invite/")
	require.True(t, moves(s.At("old.test")))

	prefer("new.test")
	require.True(t, moves(s.At("old.test")))
	require.False(t, moves(s.At("new.test")))
	require.False(t, moves(s), "from loopback")

	behindProxy := s.At("safe.test")
	behindProxy.Secure = true
	signed := behindProxy.Request(s.Owner, "GET", "/api/addresses", nil)
	signed.URL.Scheme = "http"
	require.Equal(t, "false", s.At("safe.test").Send(signed).Get("move").Raw, "out of TLS")
}
