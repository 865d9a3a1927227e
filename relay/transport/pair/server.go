package pair

import (
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/coder/websocket"
	"github.com/jonboulle/clockwork"

	"github.com/skep-relay/skep/relay/protocol"
)

// Server joins the sockets of devices that wait for each other.
type Server struct {
	clock   clockwork.Clock
	waiting sync.Map // key → *device
}

// NewServer returns a Server at which nobody waits.
func NewServer(clock clockwork.Clock) *Server {
	return &Server{clock: clock}
}

// device is one socket.
type device struct {
	conn *websocket.Conn
	sent int // touched by the socket's own goroutine alone

	// mu orders deliveries after the EOSE, and guards the fields below.
	// Only the socket's own goroutine changes key and subscription.
	mu           sync.Mutex
	key          string
	subscription string
	received     []string // event ids
}

// Serve runs one socket until it should be closed.
func (s *Server) Serve(conn *websocket.Conn) {
	conn.SetReadLimit(maxFrameBytes)
	expiry := s.clock.AfterFunc(lifetime, func() { _ = conn.Close(websocket.StatusNormalClosure, "pairing timed out") })
	defer expiry.Stop()

	d := &device{conn: conn}
	defer s.unsubscribe(d)

	for range maxFrames {
		kind, data, err := conn.Read(context.Background())
		if err != nil {
			return
		}
		if kind != websocket.MessageText {
			return
		}

		if err := s.handle(d, data); err != nil {
			return
		}
	}
}

// handle answers one frame. An error ends the socket.
func (s *Server) handle(d *device, data []byte) error {
	frame, err := protocol.ParseFrame(data)
	switch {
	case err != nil:
		return d.write(protocol.Notice("error: invalid message: " + err.Error()))
	case frame.Type == protocol.FrameReq:
		return s.subscribe(d, frame)
	case frame.Type == protocol.FrameEvent:
		if err := s.forward(d, frame.Event); err != nil {
			return d.write(protocol.OK(frame.ID, false, err.Error()))
		}
		return d.write(protocol.OK(frame.ID, true, ""))
	case frame.Type == protocol.FrameClose:
		if frame.ID == d.subscription {
			s.unsubscribe(d)
		}
		return nil
	}

	return d.write(protocol.Notice("error: unsupported message"))
}

func (s *Server) subscribe(d *device, request protocol.Frame) error {
	d.mu.Lock()
	defer d.mu.Unlock()

	key, err := awaited(request.Filters)
	if err != nil {
		return d.write(protocol.Closed(request.ID, "error: "+err.Error()))
	}
	if d.key != "" {
		return d.write(protocol.Closed(request.ID, "error: already subscribed, send CLOSE first"))
	}

	if _, taken := s.waiting.LoadOrStore(key, d); taken {
		return d.write(protocol.Closed(request.ID, "error: #p already has a live subscriber"))
	}

	d.key, d.subscription = key, request.ID
	return d.write(protocol.EOSE(request.ID))
}

func (s *Server) unsubscribe(d *device) {
	d.mu.Lock()
	defer d.mu.Unlock()
	s.waiting.Delete(d.key)
	d.key, d.subscription = "", ""
}

var errNobodyWaits = errors.New("no live subscriber")

// forward hands an event to its addressee. An error's text is for the sender.
func (s *Server) forward(from *device, event *protocol.Event) error {
	if from.sent == maxSent {
		return errors.New("error: session event limit reached")
	}

	key, err := addressee(event, s.clock.Now())
	if err != nil {
		return protocol.Invalid("%v", err)
	}

	from.sent++
	to, found := s.waiting.Load(key)
	if !found {
		return errNobodyWaits
	}
	return to.(*device).deliver(key, event)
}

func (d *device) deliver(key string, event *protocol.Event) error {
	d.mu.Lock()
	defer d.mu.Unlock()

	switch {
	case d.key != key:
		return errNobodyWaits
	case slices.Contains(d.received, event.ID):
		return errors.New("duplicate: already seen")
	case len(d.received) == maxReceived:
		return errors.New("recipient session budget exhausted")
	case d.write(slices.Concat(protocol.EventHead(d.subscription), event.Raw, []byte("]"))) != nil:
		return errors.New("delivery failed")
	}

	d.received = append(d.received, event.ID)
	return nil
}

func (d *device) write(message []byte) error {
	ctx, cancel := context.WithTimeout(context.Background(), writeTimeout)
	defer cancel()
	return d.conn.Write(ctx, websocket.MessageText, message)
}
