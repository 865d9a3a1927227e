package web_test

import (
	"net/http"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/relay"
	. "github.com/skep-relay/skep/relay/relaytest"
)

var script = strings.Repeat("void 0;", 1000)

func withChat(cfg *relay.Config, _ string) {
	cfg.Chat = fstest.MapFS{
		"index.html":    {Data: []byte("<title>Chat</title>")},
		"assets/app.js": {Data: []byte(script)},
	}
}

func TestTheChatIsServedUnderItsCommunitysName(t *testing.T) {
	s := Start(t, withChat)
	rename(s, "Hive")

	page := s.Get(nil, "/chat")
	require.Equal(t, "<title>Hive</title>", page.Body)
	require.Contains(t, page.Header.Get("Content-Security-Policy"), "script-src 'self';")
	require.Equal(t, http.StatusNotFound, s.At("unknown.test").Get(nil, "/chat/").Status)
	for _, path := range []string{"/chat/index.html", "/chat/assets/", "/chat/assets/missing.js"} {
		require.Equal(t, http.StatusNotFound, s.Get(nil, path).Status, path)
	}
}

func TestAssetsAreCompressedForThoseWhoAsk(t *testing.T) {
	s := Start(t, withChat)
	get := func(encoding string) Response {
		req := s.Request(nil, http.MethodGet, "/chat/assets/app.js", nil)
		req.Header.Set("Accept-Encoding", encoding)
		return s.Send(req)
	}
	require.Equal(t, script, get("identity").Body)
	require.Less(t, len(get("gzip, br").Body), 200)
	require.Equal(t, script, s.Get(nil, "/chat/assets/app.js").Body, "Go's client unpacks it")
}

func TestOnlyABrowserIsSentFromTheRootToTheChat(t *testing.T) {
	s := Start(t, withChat)
	followNoRedirects(s)
	req := s.Request(nil, http.MethodGet, "/", nil)
	require.True(t, s.Send(req).Get("supported_nips").Exists())
	req.Header.Set("Accept", "text/html,*/*;q=0.8")
	require.Equal(t, "/chat/", s.Send(req).Header.Get("Location"))
}
