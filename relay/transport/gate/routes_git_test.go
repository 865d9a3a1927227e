package gate_test

import (
	"github.com/skep-relay/skep/relay/base/auth"
	"github.com/skep-relay/skep/relay/core/ingest"
	"github.com/skep-relay/skep/relay/feature/channel"
	"github.com/skep-relay/skep/relay/protocol"
	. "github.com/skep-relay/skep/relay/relaytest"
	"github.com/skep-relay/skep/relay/relaytest/gittest"
)

// gitRoute is the row of a git request. Every caller is a member of the repository's
// channel, so that only the relay's own gates can refuse.
func gitRoute(method, path string, body any) route {
	var home string
	return route{
		want: members(200),
		setUp: func(s *Server) {
			gittest.Require(s.T)
			owner := s.Connect(s.Owner)
			home = owner.CreateChannel("private")
			owner.Publish(protocol.KindRepository, "", "d|site", "buzz-channel|"+home)
		},
		ask: func(c caller) int {
			root := "/git/" + c.Owner.Public() + "/site"
			req := c.Request(nil, method, root+path, body)
			if c.key != nil {
				c.Operate(func(tx *ingest.Tx) error {
					return tx.Channels.PutMember(home, channel.Member{Key: c.key.Public(), Role: channel.Plain})
				})
				req.Header.Set("Authorization", auth.Header(c.Sign(c.key, auth.Token(method, c.URL(root), nil))))
			}
			return c.Send(Tagged(req, c.tag)).Status
		},
	}
}
