package smart

import (
	"compress/gzip"
	"errors"
	"io"
	"net/http"
	"time"

	"github.com/skep-relay/skep/relay/protocol"
	"github.com/skep-relay/skep/relay/service/hosting/bare"
)

const (
	// maxTextSize bounds a fetch request, and any body once inflated: git
	// compresses only fetch requests, so more than this is a bomb.
	maxTextSize = 10 << 20
	// maxStall is how long a client may keep a read or a write waiting.
	maxStall = time.Minute
)

// exchange is one request and its reply. A slow client may take its time, but
// one that stalls loses its slot.
type exchange struct {
	request *http.Request
	writer  http.ResponseWriter
	control *http.ResponseController
	service Service
	opening bool // the request is the GET that starts a service
	replied bool
}

func newExchange(w http.ResponseWriter, r *http.Request, service Service) *exchange {
	return &exchange{
		request: r, writer: w, control: http.NewResponseController(w),
		service: service, opening: r.Method != http.MethodPost,
	}
}

// Write sends part of the reply at once, so that progress and keep-alives arrive.
func (x *exchange) Write(p []byte) (int, error) {
	if !x.replied {
		x.replied = true
		part := "result"
		if x.opening {
			part = "advertisement"
		}
		x.writer.Header().Set("Content-Type", "application/x-"+string(x.service)+"-"+part)
		x.writer.Header().Set("Cache-Control", "no-store")
	}
	defer within(x.control.SetWriteDeadline)()

	n, err := x.writer.Write(p)
	return n, errors.Join(err, x.control.Flush())
}

// Read reads the request's body as it was sent.
func (x *exchange) Read(p []byte) (int, error) {
	defer within(x.control.SetReadDeadline)()
	return x.request.Body.Read(p)
}

// within sets a deadline of maxStall and returns the function that lifts it. A
// connection that has no deadlines is served without.
func within(setDeadline func(time.Time) error) (lift func()) {
	_ = setDeadline(time.Now().Add(maxStall))
	return func() { _ = setDeadline(time.Time{}) }
}

// body returns the request's content, of which at most limit bytes can be read.
func (x *exchange) body(limit int64) (*body, error) {
	if x.request.ContentLength > limit {
		return nil, bare.ErrTooLarge
	}

	sent := http.MaxBytesReader(x.writer, io.NopCloser(x), limit)
	switch encoding := x.request.Header.Get("Content-Encoding"); encoding {
	case "", "identity":
		return &body{content: sent}, nil
	case "gzip", "x-gzip":
		inflated, err := gzip.NewReader(sent)
		if err != nil {
			return nil, malformed(err)
		}
		return &body{content: http.MaxBytesReader(x.writer, inflated, min(limit, maxTextSize))}, nil
	default:
		return nil, protocol.Refuse(http.StatusUnsupportedMediaType, "unsupported content encoding %q", encoding)
	}
}

// body remembers why it ended early, which git would report as a damaged pack.
type body struct {
	content io.Reader
	err     error
}

func (b *body) Read(p []byte) (int, error) {
	if b.err != nil {
		return 0, b.err
	}

	n, err := b.content.Read(p)
	if !errors.Is(err, io.EOF) {
		b.err = err
	}
	return n, err
}
