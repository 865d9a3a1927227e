package socket

import (
	"bufio"
	"bytes"
	"net"
	"net/http"
	"sync"
	"time"
)

// writeTimeout is how long a peer may take nothing before its socket is dropped.
const writeTimeout = 30 * time.Second

// wire is a connection that can gather writes. The WebSocket library flushes each
// message; gathering a burst into one system call makes fan-out several times cheaper.
type wire struct {
	net.Conn

	mu       sync.Mutex    // the library's reader writes too, for pongs
	gathered *bytes.Buffer // nil while writes pass through
}

var buffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

func (w *wire) Write(p []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.gathered != nil {
		return w.gathered.Write(p)
	}
	return w.send(p)
}

func (w *wire) send(p []byte) (int, error) {
	if err := w.SetWriteDeadline(time.Now().Add(writeTimeout)); err != nil {
		return 0, err
	}
	return w.Conn.Write(p)
}

// gather holds back what is written until flush.
func (w *wire) gather() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.gathered = buffers.Get().(*bytes.Buffer)
}

func (w *wire) flush() error {
	w.mu.Lock()
	defer w.mu.Unlock()
	_, err := w.send(w.gathered.Bytes())
	w.gathered.Reset()
	buffers.Put(w.gathered)
	w.gathered = nil
	return err
}

// hijacker puts a wire between the WebSocket library and the connection.
type hijacker struct {
	http.ResponseWriter
	wire *wire
}

func (h hijacker) Hijack() (net.Conn, *bufio.ReadWriter, error) {
	conn, buffered, err := http.NewResponseController(h.ResponseWriter).Hijack()
	if err != nil {
		return nil, nil, err
	}

	h.wire.Conn = conn
	if buffered.Reader.Buffered() == 0 { // most messages fit, and a long one bypasses the buffer
		buffered.Reader = bufio.NewReaderSize(h.wire, 1024)
	}

	buffered.Writer = bufio.NewWriterSize(h.wire, 256) // a control frame fits; the wire gathers the rest
	return h.wire, buffered, nil
}
