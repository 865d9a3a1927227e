package outbound_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/relay/feature/workflow/outbound"
)

func TestIsPublic(t *testing.T) {
	for want, addresses := range map[bool]string{
		false: `0.1.2.3 10.0.0.1 100.64.0.1 100.127.255.255 127.0.0.1 169.254.1.1 172.16.0.1 172.31.255.255
			192.168.1.1 198.19.0.1 224.0.0.1 255.255.255.255 :: ::1 fd00::1 fe80::1%eth0 ff02::1 64:ff9b:1::1
			2001::1 2002::1 2001:db8::1 ::ffff:10.0.0.1 ::10.0.0.1 ::ffff:0:10.0.0.1 64:ff9b::127.0.0.1`,
		true: `203.0.113.9 100.128.0.1 172.32.0.1 198.20.0.1 3fff::1 ::ffff:203.0.113.9 64:ff9b::203.0.113.9`,
	} {
		for address := range strings.FieldsSeq(addresses) {
			require.Equal(t, want, outbound.IsPublic(netip.MustParseAddr(address)), address)
		}
	}
	require.False(t, outbound.IsPublic(netip.Addr{}))
}

func TestAllowed(t *testing.T) {
	allowed := outbound.Allowed{"NAS.local", "ci.lan:8080", "[fd00::1]"}
	require.True(t, allowed.Has("nas.local", "80"))
	require.True(t, allowed.Has("ci.lan", "8080"))
	require.True(t, allowed.Has("fd00::1", "443"))
	require.False(t, allowed.Has("ci.lan", "22"))
	require.False(t, allowed.Has("other.nas.local", "80"))
}

func TestCall(t *testing.T) {
	var calls atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		calls.Add(1)
		switch r.URL.Path {
		case "/moved":
			http.Redirect(w, r, "/", http.StatusFound)
		case "/large":
			_, _ = w.Write(make([]byte, outbound.MaxResponse+1))
		default:
			body, _ := io.ReadAll(r.Body)
			w.WriteHeader(http.StatusTeapot)
			_, _ = fmt.Fprintf(w, "%s %s %s", r.Method, r.Header.Get("X-Note"), body)
		}
	}))
	defer server.Close()
	allowed := outbound.Allowed{server.Listener.Addr().String()}
	call := func(path string, allowed outbound.Allowed) (outbound.Response, error) {
		return outbound.Call(t.Context(), outbound.Request{
			Method: "PUT", URL: server.URL + path, Body: "body", Header: http.Header{"X-Note": {"note"}},
		}, allowed)
	}

	_, err := call("/path-secret", outbound.Allowed{"localhost"})
	require.ErrorContains(t, err,
		"webhook error: 127.0.0.1 is on this computer or a private network, at 127.0.0.1")
	require.NotContains(t, err.Error(), "path-secret")
	require.Zero(t, calls.Load())

	response, err := call("/", allowed)
	require.NoError(t, err)
	require.Equal(t, outbound.Response{Status: http.StatusTeapot, Body: "PUT note body"}, response)

	response, err = call("/moved", allowed)
	require.NoError(t, err)
	require.Equal(t, http.StatusFound, response.Status)
	require.EqualValues(t, 2, calls.Load())

	_, err = call("/large", allowed)
	require.ErrorContains(t, err, "exceeds")
}
