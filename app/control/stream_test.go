package control

import (
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/app/config"
	"github.com/skep-relay/skep/app/daemon"
)

func TestAStreamThatFailsMidwayNeverPassesForWhole(t *testing.T) {
	cfg, err := config.Load(config.Sources{})
	require.NoError(t, err)
	s := New(daemon.New(daemon.Options{Config: cfg, Log: io.Discard}))
	failure := errors.New("the disk has gone\nwith 100% of it")
	s.handle("GET /stream", func(*http.Request) (any, error) {
		return streamed(func(w io.Writer) error {
			_, _ = w.Write(make([]byte, 1<<16))
			return failure
		}), nil
	})
	door := httptest.NewServer(s)
	defer door.Close()
	proxy := &httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) { r.Out.URL.Host = door.Listener.Addr().String() }}

	for name, handler := range map[string]http.Handler{"a command with no daemon": s, "a window on another Skep": proxy} {
		resp, err := (&Client{transport: direct{handler}}).open(t.Context(), http.MethodGet, "/stream", nil, nil)
		require.NoError(t, err, name)
		_, err = io.Copy(io.Discard, resp.Body)
		require.EqualError(t, err, failure.Error(), name)
		require.NoError(t, resp.Body.Close())
	}

	browser, err := http.NewRequestWithContext(t.Context(), http.MethodGet, door.URL+Prefix+"/stream", nil)
	require.NoError(t, err)
	resp, err := door.Client().Do(browser)
	require.NoError(t, err)
	defer resp.Body.Close()
	_, err = io.Copy(io.Discard, resp.Body)
	require.ErrorIs(t, err, io.ErrUnexpectedEOF)
}
