package transport_test

import (
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/app/config"
	"github.com/skep-relay/skep/app/control/api"
	"github.com/skep-relay/skep/app/control/client"
	"github.com/skep-relay/skep/app/control/transport"
	"github.com/skep-relay/skep/app/daemon"
)

func TestAStreamThatFailsMidwayNeverPassesForWhole(t *testing.T) {
	cfg, err := config.Load(config.Sources{})
	require.NoError(t, err)
	s, mux := transport.New(daemon.New(daemon.Options{Config: cfg, Log: io.Discard})), http.NewServeMux()
	failure := errors.New("the disk has gone\nwith 100% of it")
	stream := api.Endpoint[api.None, api.Stream]{Declaration: api.ListMembers.Declaration}
	stream.Path = "/stream"
	transport.Handle(s, mux, stream, func(*http.Request, api.None) (api.Stream, error) {
		return func(w io.Writer) error {
			_, _ = w.Write(make([]byte, 1<<16))
			return failure
		}, nil
	})
	server := httptest.NewServer(mux)
	defer server.Close()
	proxy := &httputil.ReverseProxy{
		Rewrite: func(r *httputil.ProxyRequest) { r.Out.URL.Host = server.Listener.Addr().String() },
	}

	handlers := map[string]http.Handler{"a command with no daemon": mux, "a window on another Skep": proxy}
	for name, handler := range handlers {
		reply, err := stream.Open(t.Context(), client.Of(handler), nil)
		require.NoError(t, err, name)
		_, err = io.Copy(io.Discard, reply)
		require.EqualError(t, err, failure.Error(), name)
		require.NoError(t, reply.Close())
	}

	browser, err := http.NewRequestWithContext(t.Context(), http.MethodGet, server.URL+api.Prefix+"/stream", nil)
	require.NoError(t, err)
	resp, err := server.Client().Do(browser)
	require.NoError(t, err)
	defer resp.Body.Close()
	_, err = io.Copy(io.Discard, resp.Body)
	require.ErrorIs(t, err, io.ErrUnexpectedEOF)
}
