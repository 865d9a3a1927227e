package relaytest

import (
	"context"
	"crypto/rand"
	"errors"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/coder/websocket"
	"github.com/google/uuid"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/skep-relay/skep/relay/base/auth"
	"github.com/skep-relay/skep/relay/protocol"
)

// Client is a socket to the relay. It reads all the time, and keeps each message until
// the test takes it.
type Client struct {
	Key       *protocol.Signer // that it authenticated as
	Challenge string

	server  *Server
	ws      *websocket.Conn
	arrived chan struct{} // has a value when there is news

	mu    sync.Mutex
	inbox []Message
	ended error
}

// Message is a message from the relay, as its elements.
type Message []gjson.Result

// OK is the answer to an EVENT or AUTH.
type OK struct {
	Accepted bool
	Text     string
}

// Accepted is the OK of a plain success.
var Accepted = OK{Accepted: true}

// Rejected returns the OK of a refusal.
func Rejected(text string) OK { return OK{Text: text} }

// Upgrade opens a bare WebSocket, or returns the reply that refused it.
func (s *Server) Upgrade(path string, header http.Header) (*websocket.Conn, *http.Response) {
	s.T.Helper()
	ws, resp, err := websocket.Dial(context.Background(), s.address().WS()+path,
		&websocket.DialOptions{HTTPClient: s.HTTP, HTTPHeader: header})
	require.NotNil(s.T, resp, err)
	if ws != nil {
		ws.SetReadLimit(-1)
		s.T.Cleanup(func() { _ = ws.CloseNow() })
	}
	return ws, resp
}

// Dial opens a socket and takes its challenge.
func (s *Server) Dial() *Client {
	s.T.Helper()
	ws, resp := s.Upgrade("/", nil) //nolint:bodyclose // the library owns it
	require.NotNil(s.T, ws, resp.Status)
	c := &Client{server: s, ws: ws, arrived: make(chan struct{}, 1)}
	go c.read()
	c.Challenge = c.Take("AUTH", "")[1].Str
	return c
}

// Connect opens a socket and authenticates it, with an owner's tag if one is given.
func (s *Server) Connect(key *protocol.Signer, tags ...protocol.Tag) *Client {
	s.T.Helper()
	c := s.Dial()
	require.Equal(s.T, Accepted, c.Auth(key, tags...))
	return c
}

func (c *Client) read() {
	for err := error(nil); err == nil; {
		var data []byte
		_, data, err = c.ws.Read(context.Background())
		c.mu.Lock()
		c.ended = err
		if err == nil {
			c.inbox = append(c.inbox, gjson.ParseBytes(data).Array())
		}
		c.mu.Unlock()
		select {
		case c.arrived <- struct{}{}:
		default:
		}
	}
}

// await takes the first message that fits. It returns why the socket ended if none will.
func (c *Client) await(fits func(Message) bool) (Message, error) {
	for timeout := time.After(Patience); ; {
		c.mu.Lock()
		i, ended := slices.IndexFunc(c.inbox, fits), c.ended
		if i >= 0 {
			defer c.mu.Unlock()
			message := c.inbox[i]
			c.inbox = slices.Delete(c.inbox, i, i+1)
			return message, nil
		}
		c.mu.Unlock()
		if ended != nil {
			return nil, ended
		}

		select {
		case <-c.arrived:
		case <-timeout:
			return nil, errors.New("the relay did not answer")
		}
	}
}

func (m Message) is(kind, id string) bool { return m[0].Str == kind && (id == "" || m[1].Str == id) }

// Take waits for a message of a type, with that id unless it is "".
func (c *Client) Take(kind, id string) Message {
	c.server.T.Helper()
	message, err := c.await(func(m Message) bool { return m.is(kind, id) })
	require.NoError(c.server.T, err, "waiting for %s %s", kind, id)
	return message
}

// SendRaw sends bytes as one text message.
func (c *Client) SendRaw(data []byte) {
	c.server.T.Helper()
	require.NoError(c.server.T, c.ws.Write(context.Background(), websocket.MessageText, data))
}

// Send sends its arguments as a JSON array.
func (c *Client) Send(items ...any) {
	c.server.T.Helper()
	c.SendRaw([]byte(protocol.JSON(items)))
}

// OK waits for the answer to an event.
func (c *Client) OK(id string) OK {
	c.server.T.Helper()
	message := c.Take("OK", id)
	return OK{message[2].Bool(), message[3].Str}
}

// Auth answers the challenge.
func (c *Client) Auth(key *protocol.Signer, tags ...protocol.Tag) OK {
	c.server.T.Helper()
	e := c.server.Sign(key, auth.Answer(c.Challenge, c.server.address().WS(), tags...))
	c.Key = key
	c.Send("AUTH", e)
	return c.OK(e.ID)
}

// Submit sends a signed event and returns its answer.
func (c *Client) Submit(e *protocol.Event) OK {
	c.server.T.Helper()
	c.Send("EVENT", e)
	return c.OK(e.ID)
}

// Try signs and sends an event, with tags as for Draft, and returns its answer. A nonce
// keeps it from being a repeat while the clock stands still.
func (c *Client) Try(kind int, content string, tags ...string) OK {
	c.server.T.Helper()
	return c.Submit(c.sign(kind, content, tags))
}

// Publish is Try for an event that must be accepted, and returns the event.
func (c *Client) Publish(kind int, content string, tags ...string) *protocol.Event {
	c.server.T.Helper()
	e := c.sign(kind, content, tags)
	ok := c.Submit(e)
	require.True(c.server.T, ok.Accepted, ok.Text)
	return e
}

func (c *Client) sign(kind int, content string, tags []string) *protocol.Event {
	return c.server.Sign(c.Key, Draft(kind, content, append(slices.Clip(tags), "nonce|"+rand.Text())...))
}

// CreateChannel creates a channel, "open" or "private", with further members, and returns its id.
func (c *Client) CreateChannel(visibility string, members ...*protocol.Signer) string {
	c.server.T.Helper()
	id := uuid.NewString()
	c.Publish(protocol.KindCreateChannel, "", "h|"+id, "name|"+visibility+" channel", "visibility|"+visibility)
	for _, key := range members {
		c.Publish(protocol.KindPutUser, "", "h|"+id, "p|"+key.Public())
	}
	return id
}

// Req subscribes, and returns the history, or else the text of the CLOSED.
func (c *Client) Req(id string, filters ...F) (history []*protocol.Event, closed string) {
	c.server.T.Helper()
	c.sendFilters("REQ", id, filters)
	end, err := c.await(func(m Message) bool { return m.is("EOSE", id) || m.is("CLOSED", id) })
	require.NoError(c.server.T, err)
	if end.is("CLOSED", id) {
		return nil, end[2].Str
	}
	return c.events(id), ""
}

func (c *Client) sendFilters(kind, id string, filters []F) {
	c.server.T.Helper()
	items := []any{kind, id}
	for _, f := range filters {
		items = append(items, f)
	}
	c.Send(items...)
}

// Subscribe is Req for filters that must be accepted.
func (c *Client) Subscribe(id string, filters ...F) []*protocol.Event {
	c.server.T.Helper()
	history, closed := c.Req(id, filters...)
	require.Empty(c.server.T, closed)
	return history
}

// Query returns the history for filters, and leaves no subscription.
func (c *Client) Query(filters ...F) []*protocol.Event {
	c.server.T.Helper()
	id := rand.Text()
	history := c.Subscribe(id, filters...)
	c.Send("CLOSE", id)
	c.Take("CLOSED", id)
	return history
}

// Count returns the answer to a COUNT.
func (c *Client) Count(filters ...F) int {
	c.server.T.Helper()
	c.sendFilters("COUNT", "count", filters)
	answer, err := c.await(func(m Message) bool { return m.is("COUNT", "count") || m.is("CLOSED", "count") })
	require.NoError(c.server.T, err)
	require.Equal(c.server.T, "COUNT", answer[0].Str, answer[2].Raw)
	return int(answer[2].Get("count").Int())
}

// Live returns what a subscription has received since it was last asked. The relay
// delivers before it answers, so this includes every write that has had its OK.
func (c *Client) Live(id string) []*protocol.Event {
	c.server.T.Helper()
	c.Send("CLOSE", "barrier")
	c.Take("CLOSED", "barrier")
	return c.events(id)
}

func (c *Client) events(id string) (events []*protocol.Event) {
	c.server.T.Helper()
	c.mu.Lock()
	defer c.mu.Unlock()

	c.inbox = slices.DeleteFunc(c.inbox, func(m Message) bool {
		if m.is("EVENT", id) {
			e, err := protocol.ParseEvent([]byte(m[2].Raw))
			require.NoError(c.server.T, err)
			events = append(events, e)
		}
		return m.is("EVENT", id)
	})

	return events
}

// Ended waits for the relay to close the socket, and returns its Close frame.
func (c *Client) Ended() websocket.CloseError {
	c.server.T.Helper()
	_, err := c.await(func(Message) bool { return false })
	var closed websocket.CloseError
	require.ErrorAs(c.server.T, err, &closed)
	return closed
}

// Close ends the socket.
func (c *Client) Close() { _ = c.ws.Close(websocket.StatusNormalClosure, "") }

// Unread returns the messages of a type that have arrived and were not taken. It also
// works once the socket has ended.
func (c *Client) Unread(kind string) []Message {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(c.inbox), func(m Message) bool { return !m.is(kind, "") })
}
