package transport_test

import (
	"encoding/json"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/app/apptest"
	"github.com/skep-relay/skep/app/control/api"
)

// send makes one request, with headers given as name and value in turn.
func send(t *testing.T, method, url, body string, headers ...string) (*http.Response, map[string]any) {
	t.Helper()
	req, err := http.NewRequestWithContext(t.Context(), method, url, strings.NewReader(body))
	require.NoError(t, err)
	for i := 0; i < len(headers); i += 2 {
		req.Header.Set(headers[i], headers[i+1])
	}
	req.Host, req.Close = req.Header.Get("Host"), true
	resp, err := http.DefaultClient.Do(req)
	require.NoError(t, err)
	defer resp.Body.Close()
	var reply map[string]any
	_ = json.NewDecoder(resp.Body).Decode(&reply)
	return resp, reply
}

func TestBrowserDoor(t *testing.T) {
	t.Parallel()
	skep := apptest.Start(t)
	link := func() (base, token string) {
		link, err := api.CreateConsoleLink.Call(t.Context(), skep, nil)
		require.NoError(t, err)
		base, token, _ = strings.Cut(link.URL, "/#token=")
		return base, token
	}
	base, token := link()
	exchange := func(token string) (int, string) {
		resp, reply := send(t, "POST", base+api.Prefix+"/session", `{"token":"`+token+`"}`)
		bearer, _ := reply["bearer"].(string)
		return resp.StatusCode, "Bearer " + bearer
	}
	status := func(headers ...string) int {
		resp, _ := send(t, "GET", base+api.Prefix+"/status", "", headers...)
		require.Empty(t, resp.Header.Get("Access-Control-Allow-Origin"))
		require.Empty(t, resp.Cookies())
		require.Contains(t, resp.Header.Get("Content-Security-Policy"), "frame-ancestors 'none'")
		return resp.StatusCode
	}

	require.Equal(t, 401, status())
	require.Equal(t, 401, status("Authorization", "Bearer "+token), "a link's token is not a bearer")
	code, bearer := exchange(token)
	require.Equal(t, 200, code)
	code, _ = exchange(token)
	require.Equal(t, 401, code, "a link works once")

	require.Equal(t, 200, status("Authorization", bearer, "Origin", base))
	require.Equal(t, 200, status("Authorization", bearer, "Host", "localhost:9999"), "through an SSH tunnel")
	require.Equal(t, 403, status("Authorization", bearer, "Origin", "http://localhost:3000"))
	require.Equal(t, 403, status("Authorization", bearer, "Host", "rebound.example:80"))

	_, err := api.ChangeSettings.Call(t.Context(), skep, map[string]any{"open": true})
	require.NoError(t, err)
	_, stale := link()
	skep.Clock.Advance(10 * time.Minute)
	code, _ = exchange(stale)
	require.Equal(t, 401, code)
	require.Equal(t, 200, status("Authorization", bearer), "a session outlives a change of settings")
	skep.Clock.Advance(24 * time.Hour)
	require.Equal(t, 401, status("Authorization", bearer))
}

func TestRelayListenerHasNoControlRoutes(t *testing.T) {
	t.Parallel()
	resp, _ := send(t, "GET", apptest.Start(t).HTTPURL+api.Prefix+"/status", "")
	require.Equal(t, 404, resp.StatusCode)
}
