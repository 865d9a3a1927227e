package main

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"slices"
	"time"

	"github.com/coder/websocket"
	"github.com/tidwall/gjson"

	"github.com/skep-relay/skep/relay/base/auth"
	"github.com/skep-relay/skep/relay/protocol"
)

// filter is a NIP-01 filter, as JSON.
type filter = map[string]any

// client is a socket. It shares the machine with the relay, so it reads messages into one
// buffer and looks no deeper into them than its checks need.
type client struct {
	ws      *websocket.Conn
	key     *protocol.Signer
	message bytes.Buffer
}

// dial opens a socket, and authenticates it if the relay asks for that.
func (r *relay) dial(key *protocol.Signer) (*client, error) {
	ws, _, err := websocket.Dial(r.ctx, "ws://"+r.host, nil) //nolint:bodyclose // the library owns it
	if err != nil {
		return nil, err
	}
	ws.SetReadLimit(-1)
	context.AfterFunc(r.ctx, func() { _ = ws.CloseNow() })
	c := &client{ws: ws, key: key}
	r.clients = append(r.clients, c)
	return c, c.authenticate("ws://" + r.host)
}

// authenticate answers the relay's challenge, if there is one.
func (c *client) authenticate(url string) error {
	// A relay that wants AUTH sends its challenge before it answers anything.
	if err := c.send("REQ", "hello", filter{"kinds": []int{protocol.KindNote}, "limit": 0}); err != nil {
		return err
	}
	first, err := c.read()
	if err != nil {
		return err
	}
	if gjson.GetBytes(first, "0").Str != "AUTH" {
		return c.send("CLOSE", "hello")
	}

	answer := c.key.Sign(auth.Answer(gjson.GetBytes(first, "1").Str, url), time.Now())
	if err := c.send("AUTH", answer); err != nil {
		return err
	}
	for {
		message, err := c.read()
		if err != nil {
			return err
		}
		if bytes.HasPrefix(message, okMessage) {
			return accepted(message)
		}
	}
}

func (c *client) send(items ...any) error { return c.write([]byte(protocol.JSON(items))) }

func (c *client) write(message []byte) error {
	return c.ws.Write(context.Background(), websocket.MessageText, message)
}

// read returns the next message, which is good until the next read.
func (c *client) read() ([]byte, error) {
	_, reader, err := c.ws.Reader(context.Background())
	if err != nil {
		return nil, err
	}
	c.message.Reset()
	_, err = c.message.ReadFrom(reader)
	return c.message.Bytes(), err
}

// listen reads from a socket until it closes, as an app does. That also answers the relay's pings.
func (c *client) listen() {
	for {
		if _, err := c.read(); err != nil {
			return
		}
	}
}

var (
	okMessage    = []byte(`["OK"`)
	eventMessage = []byte(`["EVENT"`)
)

func accepted(message []byte) error {
	ok := bytes.HasPrefix(message, okMessage) && bytes.Contains(message, []byte(`",true,`))
	if !ok || bytes.Contains(message, []byte("duplicate:")) {
		return fmt.Errorf("want OK true, got %.200s", message)
	}
	return nil
}

// inFlight is how many events a socket sends ahead of their OKs.
const inFlight = 128

// publish sends events, and requires an OK for each.
func (c *client) publish(events ...*protocol.Event) error {
	waiting := map[string]bool{}
	for len(events) > 0 || len(waiting) > 0 {
		for ; len(events) > 0 && len(waiting) < inFlight; events = events[1:] {
			waiting[events[0].ID] = true
			if err := c.write(slices.Concat([]byte(`["EVENT",`), events[0].Raw, []byte("]"))); err != nil {
				return err
			}
		}

		message, err := c.read()
		if err != nil {
			return err
		}
		if err := accepted(message); err != nil {
			return err
		}
		delete(waiting, gjson.GetBytes(message, "1").Str)
	}
	return nil
}

// publishAs is publish on a new socket.
func (r *relay) publishAs(key *protocol.Signer, events ...*protocol.Event) error {
	c, err := r.dial(key)
	if err != nil {
		return err
	}
	return c.publish(events...)
}

// subscribe sends a REQ, in place of the last, and requires that many events before EOSE.
func (c *client) subscribe(want int, f filter) error {
	return c.request(want, f, func(int, []byte) bool { return true })
}

// request is subscribe, and also requires that each message is right for its place in the answer.
func (c *client) request(want int, f filter, right func(place int, message []byte) bool) error {
	if err := c.send("REQ", "bench", f); err != nil {
		return err
	}
	for got := 0; ; got++ {
		message, err := c.read()
		switch {
		case err != nil:
			return err
		case bytes.HasPrefix(message, eventMessage) && got < want && right(got, message):
		case bytes.HasPrefix(message, []byte(`["EOSE"`)) && got == want:
			return nil
		default:
			return fmt.Errorf("want %d events, got %d right ones and then %.200s", want, got, message)
		}
	}
}

// idIn returns the id of the event in a message.
func idIn(message []byte) []byte {
	_, rest, _ := bytes.Cut(message, []byte(`"id":"`))
	return rest[:min(len(rest), 64)]
}

// receive requires each of the events to be delivered once, in any order.
func (c *client) receive(places map[string]int) error {
	seen := make([]bool, len(places))
	for range places {
		message, err := c.read()
		if err != nil {
			return err
		}
		place, sent := places[string(idIn(message))]
		if !sent || seen[place] || !bytes.HasPrefix(message, eventMessage) {
			return fmt.Errorf("want a new event, got %.200s", message)
		}
		seen[place] = true
	}
	return nil
}

// post makes a NIP-98 call, and requires a 200.
func (r *relay) post(key *protocol.Signer, path string, body any) (gjson.Result, error) {
	data, url := []byte(protocol.JSON(body)), "http://"+r.host+path
	req, err := http.NewRequestWithContext(r.ctx, http.MethodPost, url, bytes.NewReader(data))
	if err != nil {
		return gjson.Result{}, err
	}
	req.Header.Set("Authorization", auth.Header(key.Sign(auth.Token(http.MethodPost, url, data), time.Now())))

	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		return gjson.Result{}, err
	}
	defer resp.Body.Close()

	reply, err := io.ReadAll(resp.Body)
	if err != nil {
		return gjson.Result{}, err
	}
	if resp.StatusCode != http.StatusOK {
		return gjson.Result{}, fmt.Errorf("%s: %s %.200s", path, resp.Status, reply)
	}
	return gjson.ParseBytes(reply), nil
}
