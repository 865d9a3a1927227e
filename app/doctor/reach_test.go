package doctor_test

import (
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/app/apptest"
	"github.com/skep-relay/skep/app/control/api"
	"github.com/skep-relay/skep/relay/relaytest/porttest"
)

func TestAPublicURLMustLeadBackToThisRelay(t *testing.T) {
	s, other := apptest.Start(t, "allowlist=true"), apptest.Start(t)
	serve := func(handler http.Handler) string {
		server := httptest.NewServer(handler)
		t.Cleanup(server.Close)
		return server.URL
	}
	proxy := func(to string, spoil func(*http.Request)) string {
		return serve(&httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) {
			r.SetURL(&url.URL{Scheme: "http", Host: to})
			r.Out.Host = r.In.Host
			spoil(r.Out)
		}})
	}
	selfSigned := httptest.NewTLSServer(nil)
	defer selfSigned.Close()
	_, err := api.TestAddress.Call(t.Context(), s, api.Address{})
	require.ErrorContains(t, err, "there is no public URL")

	for want, public := range map[string]string{
		"":                              proxy(s.Addr, func(*http.Request) {}),
		"leads to another server":       proxy(other.Addr, func(*http.Request) {}),
		"signatures fail":               proxy(s.Addr, func(r *http.Request) { r.Host = "" }),
		"WebSockets do not get through": proxy(s.Addr, func(r *http.Request) { r.Header.Del("Upgrade") }),
		"answers with status 404":       serve(http.NotFoundHandler()),
		"redirects to " + other.HTTPURL: serve(http.RedirectHandler(other.HTTPURL, http.StatusFound)),
		"a certificate that clients":    selfSigned.URL,
		"does not answer":               "http://" + porttest.FreeAddress(t),
	} {
		_, err := api.ChangeSettings.Call(t.Context(), s, map[string]any{"public-url": public})
		require.NoError(t, err)
		reach, err := api.TestAddress.Call(t.Context(), s, api.Address{})
		if want != "" {
			require.ErrorContains(t, err, want)
			continue
		}
		require.NoError(t, err)
		require.Equal(t, public, reach.URL)
	}
}
