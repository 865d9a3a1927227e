package transport

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"time"

	"github.com/skep-relay/skep/app/host/datadir"
	"github.com/skep-relay/skep/app/problem"
)

// A call may rightly take an hour, so none has a time limit. Instead the Skep that works
// on it is asked every lifeEvery for a sign of life, and has lifeWait to give one.
const (
	lifeEvery = time.Second
	lifeWait  = 8 * time.Second
)

var errFrozen = &problem.Error{
	Kind:    problem.Other,
	Message: fmt.Sprintf("It has been silent for %v, so it is frozen or suspended.", lifeWait),
	Fix:     "Resume its process (fg, or kill -CONT), or end that and start Skep again.",
}

type dialer func(context.Context) (net.Conn, error)

// Socket reaches the process that has the folder dir open.
func Socket(dir string) http.RoundTripper {
	return watchedTransport(func(ctx context.Context) (net.Conn, error) { return datadir.Dial(ctx, dir) })
}

// watchedTransport fails its calls with errFrozen once their server gives no sign of life.
func watchedTransport(dial dialer) http.RoundTripper {
	return &http.Transport{
		DisableKeepAlives: true,
		DialContext: func(ctx context.Context, _, _ string) (net.Conn, error) {
			conn, err := dial(ctx)
			if os.IsTimeout(err) { // Windows accepts only one caller for a suspended process.
				return nil, errFrozen
			}
			if err != nil {
				return nil, err
			}

			w := &watched{Conn: conn}
			w.open, w.end = context.WithCancelCause(context.WithoutCancel(ctx))
			go w.watch(dial)
			return w, nil
		},
	}
}

// watched is the connection of one call.
type watched struct {
	net.Conn
	open context.Context
	end  context.CancelCauseFunc
}

func (w *watched) watch(dial dialer) {
	for {
		select {
		case <-w.open.Done():
			return
		case <-time.After(lifeEvery):
		}

		// Any other failure is that of a Skep which is stopping, and still finishes its calls.
		if err := signOfLife(w.open, dial); os.IsTimeout(err) {
			w.end(errFrozen)
			_ = w.Conn.Close()
		}
	}
}

// signOfLife asks what net/http answers by itself.
func signOfLife(ctx context.Context, dial dialer) error {
	conn, err := dial(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()

	if err := conn.SetDeadline(time.Now().Add(lifeWait)); err != nil {
		return err
	}
	if _, err := io.WriteString(conn, "OPTIONS * HTTP/1.0\r\n\r\n"); err != nil {
		return err
	}
	_, err = io.Copy(io.Discard, conn)
	return err
}

func (w *watched) Read(p []byte) (int, error) {
	n, err := w.Conn.Read(p)
	return n, w.explain(err)
}

func (w *watched) Write(p []byte) (int, error) {
	n, err := w.Conn.Write(p)
	return n, w.explain(err)
}

func (w *watched) explain(err error) error {
	if err == nil {
		return nil
	}
	if errors.Is(context.Cause(w.open), errFrozen) {
		return errFrozen
	}
	return err
}

func (w *watched) Close() error {
	w.end(nil)
	return w.Conn.Close()
}
