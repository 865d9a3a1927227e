package relay_test

import (
	"fmt"
	"io"
	"net"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/relay/relaytest"
)

func TestARefusalIsNotLostToAnUnreadBody(t *testing.T) {
	t.Parallel()
	s := relaytest.Start(t)
	for _, connection := range []string{"close", "keep-alive"} {
		conn, err := net.Dial("tcp", s.Host)
		require.NoError(t, err)
		defer conn.Close()
		_, err = fmt.Fprintf(conn, "PUT /upload HTTP/1.1\r\nHost: %s\r\nConnection: %s\r\nContent-Length: "+
			"1000000\r\n\r\n%16000s", s.Host, connection, "")
		require.NoError(t, err)
		reply, err := io.ReadAll(conn)
		require.NoError(t, err, connection)
		require.Contains(t, string(reply), "HTTP/1.1 401", connection)
	}
}
