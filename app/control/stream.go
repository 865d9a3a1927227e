package control

import (
	"errors"
	"io"
	"net/http"
	"net/url"
	"sync"

	"github.com/skep-relay/skep/app/control/api"
)

// errorTrailer carries a failure that comes after a reply has begun, percent-encoded.
const errorTrailer = "Skep-Error"

func (s *Server) writeStream(w http.ResponseWriter, r *http.Request, write api.Stream) {
	body := &streamBody{w: w}
	switch err := write(body); {
	case err == nil:
	case !body.begun:
		s.writeError(w, r, err)
	case r.Header.Get("TE") == "trailers":
		w.Header().Set(errorTrailer, url.PathEscape(err.Error()))
	default:
		// A browser reads no trailer, and must not take a part for the whole.
		s.daemon.Logger().Error("a control call failed midway", "route", r.Pattern, "error", err)
		if conn, _, err := http.NewResponseController(w).Hijack(); err == nil {
			_ = conn.Close()
		}
	}
}

type streamBody struct {
	w     http.ResponseWriter
	begun bool
}

func (b *streamBody) Write(p []byte) (int, error) {
	if !b.begun {
		b.begun = true
		b.w.Header().Set("Content-Type", "application/octet-stream")
		b.w.Header().Set("Cache-Control", "no-store")
		b.w.Header().Set("Trailer", errorTrailer)
	}
	return b.w.Write(p)
}

// trailed is a reply's body, which ends with the error in its trailer if there is one.
type trailed struct {
	io.ReadCloser
	resp *http.Response
}

func (t trailed) Read(p []byte) (int, error) {
	n, err := t.ReadCloser.Read(p)
	if errors.Is(err, io.EOF) && t.resp.Trailer.Get(errorTrailer) != "" {
		text, _ := url.PathUnescape(t.resp.Trailer.Get(errorTrailer)) // writeStream escaped it
		err = &api.Error{Status: http.StatusInternalServerError, Text: text}
	}
	return n, err
}

// direct calls a handler in this process, and holds neither body in memory.
type direct struct{ http.Handler }

func (d direct) RoundTrip(r *http.Request) (*http.Response, error) {
	body, pipe := io.Pipe()
	done := make(chan struct{})
	w := &pipedReply{pipe: pipe, header: http.Header{}, begun: make(chan struct{})}
	w.resp.Body = awaitedBody{body, done}
	go func() {
		defer close(done)
		d.ServeHTTP(w, r)
		w.WriteHeader(http.StatusOK)
		w.resp.Trailer = w.header
		_ = pipe.Close()
	}()
	<-w.begun
	return &w.resp, nil
}

// pipedReply is the handler's end of a direct call.
type pipedReply struct {
	pipe   *io.PipeWriter
	header http.Header
	once   sync.Once
	begun  chan struct{} // closed once resp has all but its trailer
	resp   http.Response
}

func (w *pipedReply) Header() http.Header { return w.header }

func (w *pipedReply) WriteHeader(status int) {
	w.once.Do(func() {
		w.resp.StatusCode, w.resp.Status, w.resp.Header = status, http.StatusText(status), w.header.Clone()
		close(w.begun)
	})
}

func (w *pipedReply) Write(p []byte) (int, error) {
	w.WriteHeader(http.StatusOK)
	return w.pipe.Write(p)
}

// awaitedBody is the caller's end. Closing it waits for the handler to return.
type awaitedBody struct {
	*io.PipeReader
	done <-chan struct{}
}

func (b awaitedBody) Close() error {
	defer func() { <-b.done }()
	return b.PipeReader.Close()
}
