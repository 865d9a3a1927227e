package gate_test

import (
	"net/http"

	"github.com/skep-relay/skep/relay/media"
	"github.com/skep-relay/skep/relay/media/mediatest"
	. "github.com/skep-relay/skep/relay/relaytest"
	"github.com/skep-relay/skep/relay/settings"
)

var picture = mediatest.PNG(1, 1)

// blossom sends a request about the picture with the caller's Blossom token.
func blossom(verb media.Verb, method, path string, body []byte) func(caller) int {
	return func(c caller) int {
		req := c.Request(nil, method, path, body)
		req.Header.Set("X-SHA-256", mediatest.Hash(picture))
		if c.key != nil {
			mediatest.Authorize(req, c.Sign(c.key, mediatest.Token(c.Server, verb, "x|"+mediatest.Hash(picture))))
		}
		return c.Send(Tagged(req, c.tag)).Status
	}
}

func uploadRoute(path string) route {
	return route{ask: blossom(media.Upload, http.MethodPut, path, picture), want: members(200)}
}

func downloadRoute() route {
	return route{
		setUp: func(s *Server) {
			s.Set(func(s *settings.Settings) { s.Files.Reads = settings.ReadsByMembers })
			mediatest.Upload(s, s.Owner, picture)
		},
		ask:  blossom(media.Get, http.MethodGet, "/media/"+mediatest.Hash(picture), nil),
		want: members(200),
	}
}

// socketRoute is a WebSocket that opens for anyone. What it then allows is its package's to test.
func socketRoute(path string) route {
	return route{want: anyone(101), ask: func(c caller) int {
		_, reply := c.Upgrade(path, nil)
		return reply.StatusCode
	}}
}
