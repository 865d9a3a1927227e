package transport

import (
	"io"
	"net/http"
	"sync"
)

// Direct calls a handler in this process, and holds neither body in memory.
type Direct struct{ http.Handler }

// RoundTrip returns once the reply has begun.
func (d Direct) RoundTrip(r *http.Request) (*http.Response, error) {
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
