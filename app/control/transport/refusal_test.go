package transport

import (
	"bytes"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/app/config"
	"github.com/skep-relay/skep/app/control/api"
	"github.com/skep-relay/skep/app/daemon"
)

func TestARefusalIsNotLostToAnUnreadBody(t *testing.T) {
	t.Parallel()
	cfg, err := config.Load(config.Sources{})
	require.NoError(t, err)
	server := httptest.NewServer(New(daemon.New(daemon.Options{Config: cfg, Log: io.Discard})).browserHandler())
	defer server.Close()
	address, body := server.Listener.Addr().String(), bytes.Repeat([]byte("x"), 16<<20)

	// Like a browser, it sends all before it reads anything.
	for _, connection := range []string{"close", "keep-alive"} {
		conn, err := net.Dial("tcp", address)
		require.NoError(t, err)
		defer conn.Close()
		_, err = fmt.Fprintf(conn,
			"POST %s/restore HTTP/1.1\r\nHost: %s\r\nConnection: %s\r\nContent-Length: %d\r\n\r\n%s", api.Prefix,
			address, connection, len(body), body)
		require.NoError(t, err, connection)

		reply, err := io.ReadAll(conn)
		require.NoError(t, err, connection)
		require.Contains(t, string(reply), http.StatusText(http.StatusUnauthorized))
		require.Contains(t, string(reply), "used up or too old")
	}
}
