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
		require.True(t, reply.Get("move_to").Exists(), reply.Body)
		return reply.Get("move_to").Str != ""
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
	require.JSONEq(t, `{"move_to": "", "from_known": false}`, s.At("safe.test").Send(signed).Body, "out of TLS")

	require.True(t, s.Get(s.Owner, "/api/addresses?from=http%3A%2F%2Fold.test").Get("from_known").Bool())
	require.False(t, s.Get(s.Owner, "/api/addresses?from=https%3A%2F%2Fold.test").Get("from_known").Bool())
}

func TestLinksNameATailnetOnlyIfGuestsHaveNoOtherAddress(t *testing.T) {
	s := Start(t)
	link := func() string { return s.Post(s.Owner, "/api/invites", F{}).Get("url").Str }

	s.Directory.SetPublic(community.Address{Host: "skep.ts.test", Secure: true})
	s.Directory.SetLAN([]community.Address{{Host: "skep.local"}})
	require.Contains(t, link(), "https://skep.ts.test/")

	s.Directory.SetTailnet("skep.ts.test")
	require.Contains(t, link(), "http://skep.local/")
	require.Equal(t, `""`, s.At("skep.local").Get(s.Owner, "/api/addresses").Get("move_to").Raw)

	s.Directory.SetLAN(nil)
	require.Contains(t, link(), "https://skep.ts.test/")
}
