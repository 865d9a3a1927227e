package transport

import (
	"context"
	"net"
	"net/http"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"
)

// pipes is a listener whose connections are in memory, where synctest's clock applies.
type pipes chan net.Conn

func (p pipes) dial(context.Context) (net.Conn, error) {
	near, far := net.Pipe()
	p <- far
	return near, nil
}

func (p pipes) call() error {
	resp, err := (&http.Client{Transport: watchedTransport(p.dial)}).Get("http://skep/")
	if err != nil {
		return err
	}
	return resp.Body.Close()
}

func (p pipes) Accept() (net.Conn, error) {
	if conn, open := <-p; open {
		return conn, nil
	}
	return nil, net.ErrClosed
}

func (p pipes) Close() error   { return nil }
func (p pipes) Addr() net.Addr { return &net.UnixAddr{} }

func TestACallGivesUpOnAFrozenSkepButNotOnABusyOne(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		frozen := make(pipes, 8) // The system accepts connections for a suspended process.
		require.ErrorContains(t, frozen.call(), "frozen or suspended")

		busy := make(pipes)
		defer close(busy)
		server := &http.Server{
			Handler: http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
				time.Sleep(5 * lifeWait)
				writeJSON(w, http.StatusOK, []string{})
			}),
			ReadHeaderTimeout: headerTimeout,
		}
		go func() { _ = server.Serve(busy) }()

		require.NoError(t, busy.call())
		synctest.Wait()
	})
}
