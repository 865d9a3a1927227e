package gate_test

import (
	"cmp"
	"context"
	"net/http"

	"github.com/coder/websocket/wsjson"
	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/relay/base/auth"
	"github.com/skep-relay/skep/relay/feature/media"
	. "github.com/skep-relay/skep/relay/relaytest"
	"github.com/skep-relay/skep/relay/relaytest/mediatest"
)

var picture = mediatest.PNG(8, 8)

// blossom sends a request about the picture with the caller's Blossom token.
func (c caller) blossom(verb media.Verb, req *http.Request) int {
	req.Header.Set("X-SHA-256", mediatest.Hash(picture))
	if c.key != nil {
		mediatest.Authorize(req, c.Sign(c.key, mediatest.Token(c.Server, verb, "x|"+mediatest.Hash(picture))))
	}
	return c.Send(Tagged(req, c.tag)).Status
}

func upload(path string) func(caller) int {
	return func(c caller) int { return c.blossom(media.Upload, c.Request(nil, http.MethodPut, path, picture)) }
}

func storePicture(s *Server) {
	mediatest.Upload(s, s.Owner, picture)
}

func download(c caller) int {
	return c.blossom(media.Get, c.Request(nil, http.MethodGet, "/media/"+mediatest.Hash(picture)+".png", nil))
}

func checkUpload(c caller) int {
	req := c.Request(nil, http.MethodHead, "/upload", nil)
	req.Header.Set("X-Content-Length", "1")
	return c.blossom(media.Upload, req)
}

func listFiles(c caller) int {
	key := cmp.Or(c.key, c.Owner).Public()
	return c.blossom(media.List, c.Request(nil, http.MethodGet, "/list/"+key, nil))
}

func byHash(method string, verb media.Verb) func(caller) int {
	return func(c caller) int { return c.blossom(verb, c.Request(nil, method, "/"+mediatest.Hash(picture), nil)) }
}

func pair(c caller) int {
	_, resp := c.Upgrade("/pair", nil)
	return resp.StatusCode
}

// huddle returns 101 if the caller is let into a huddle of an open channel, and 403 if not.
func huddle(c caller) int {
	ctx, cancel := context.WithTimeout(c.T.Context(), Patience)
	defer cancel()
	ws, _ := c.Upgrade("/huddle/"+c.Connect(c.Owner).CreateChannel("open")+"/audio", nil)
	var reply F
	require.NoError(c.T, wsjson.Read(ctx, ws, &reply))
	hello, answer := F{"type": "auth"}, auth.Answer(reply["challenge"].(string), "ws://"+c.Host)
	if c.tag != nil {
		answer.Tags = append(answer.Tags, c.tag)
	}
	if c.key != nil {
		hello["event"] = c.Sign(c.key, answer)
	}
	require.NoError(c.T, wsjson.Write(ctx, ws, hello))
	require.NoError(c.T, wsjson.Read(ctx, ws, &reply))
	require.NoError(c.T, ws.CloseNow())
	return map[any]int{"joined": http.StatusSwitchingProtocols, "error": http.StatusForbidden}[reply["type"]]
}
