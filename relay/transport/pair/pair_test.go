package pair_test

import (
	"context"
	"encoding/base64"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/relay/protocol"
	"github.com/skep-relay/skep/relay/relaytest"
)

type fixture struct {
	*testing.T
	ctx   context.Context
	relay *relaytest.Server
}

// start runs a private relay, of which no device is a member.
func start(t *testing.T) fixture {
	ctx, cancel := context.WithTimeout(t.Context(), relaytest.Patience)
	t.Cleanup(cancel)
	return fixture{t, ctx, relaytest.Start(t)}
}

type device struct {
	fixture
	*protocol.Signer
	conn *websocket.Conn
}

func (f fixture) dial() device {
	conn, _ := f.relay.Upgrade("/pair", nil)
	require.NotNil(f, conn)
	return device{f, protocol.NewSigner(), conn}
}

func (f fixture) waiting() device {
	d := f.dial()
	require.Equal(f, `["EOSE","s"]`, d.subscribe(d.Public()))
	return d
}

func (d device) read() string {
	_, data, err := d.conn.Read(d.ctx)
	require.NoError(d.T, err)
	return string(data)
}

func (d device) ask(frame ...any) string {
	require.NoError(d.T, d.conn.Write(d.ctx, websocket.MessageText, []byte(protocol.JSON(frame))))
	return d.read()
}

func (d device) subscribe(key string) string {
	return d.ask("REQ", "s", map[string]any{"kinds": []int{protocol.KindPairing}, "#p": []string{key}})
}

func draft(to device, n int) protocol.Draft {
	payload := fmt.Appendf(nil, "\x02%98d", n)
	return protocol.Draft{
		Kind: protocol.KindPairing, Tags: protocol.Tags{{"p", to.Public()}},
		Content: base64.StdEncoding.EncodeToString(payload),
	}
}

func (d device) event(to device, n int) *protocol.Event {
	return d.Sign(draft(to, n), d.relay.Clock.Now())
}

func TestAnEventReachesItsAddresseeOnceAndIsNotKept(t *testing.T) {
	f := start(t)
	source, target, bystander, late := f.waiting(), f.waiting(), f.waiting(), f.dial()

	offer := target.event(source, 1)
	require.Contains(t, target.ask("EVENT", offer), "true")
	require.JSONEq(t, protocol.JSON([]any{"EVENT", "s", offer}), source.read())
	require.Contains(t, target.ask("EVENT", offer), "duplicate: already seen")
	require.Contains(t, bystander.subscribe(late.Public()), "already subscribed", "and nothing came before it")

	require.Contains(t, source.ask("EVENT", source.event(late, 1)), "no live subscriber")
	require.Contains(t, late.subscribe(source.Public()), "#p already has a live subscriber")
	require.Equal(t, `["EOSE","s"]`, late.subscribe(late.Public()))
}

func TestCloseFreesTheKey(t *testing.T) {
	f := start(t)
	first := f.waiting()
	require.NoError(t, first.conn.Write(f.ctx, websocket.MessageText, []byte(`["CLOSE","s"]`)))
	require.Contains(t, first.ask("EVENT", first.event(first, 1)), "no live subscriber")
	require.Equal(t, `["EOSE","s"]`, f.dial().subscribe(first.Public()))
}

func TestItIsNoRelay(t *testing.T) {
	f := start(t)
	d, to := f.dial(), f.waiting()
	changed := func(change func(*protocol.Draft)) *protocol.Event {
		changed := draft(to, 1)
		change(&changed)
		return d.Sign(changed, f.relay.Clock.Now())
	}
	forged := d.event(to, 1).Event
	forged.Sig = d.event(to, 2).Sig
	for want, frame := range map[string][]any{
		"kinds must be [24134]":          {"REQ", "s", map[string]any{"kinds": []int{9}, "#p": []string{d.Public()}}},
		"#p must have exactly one value": {"REQ", "s", map[string]any{}},
		"multiple filters":               {"REQ", "s", map[string]any{}, map[string]any{}},
		"unsupported message":            {"COUNT", "s", map[string]any{}},
		"invalid message":                {"EVENT"},
		"kind must be 24134":             {"EVENT", changed(func(d *protocol.Draft) { d.Kind = 9 })},
		"exactly one p tag": {
			"EVENT", changed(func(d *protocol.Draft) { d.Tags = append(d.Tags, protocol.Tag{"t", "x"}) }),
		},
		"not NIP-44": {"EVENT", changed(func(d *protocol.Draft) { d.Content = "plain" })},
		"freshness":  {"EVENT", d.Sign(draft(to, 1), f.relay.Clock.Now().Add(-3*time.Minute))},
		"signature":  {"EVENT", forged},
	} {
		require.Contains(t, d.ask(frame...), want)
	}
}

func TestEventsAreCounted(t *testing.T) {
	f := start(t)
	to := f.waiting()
	for range 2 {
		from := f.dial()
		for n := range 6 {
			require.Contains(t, from.ask("EVENT", from.event(to, n)), "true")
		}
		require.Contains(t, from.ask("EVENT", from.event(to, 6)), "session event limit reached")
	}
	from := f.dial()
	require.Contains(t, from.ask("EVENT", from.event(to, 0)), "budget exhausted")
}

func TestSocketsAreSmallFewAndBrief(t *testing.T) {
	f := start(t)
	brief := f.waiting()
	for range 126 {
		f.dial()
	}
	large := f.dial()
	_, refusal := f.relay.Upgrade("/pair", nil)
	require.Equal(t, http.StatusTooManyRequests, refusal.StatusCode)

	require.NoError(t, large.conn.Write(f.ctx, websocket.MessageText, []byte(strings.Repeat(" ", 4097))))
	_, _, err := large.conn.Read(f.ctx)
	require.Equal(t, websocket.StatusMessageTooBig, websocket.CloseStatus(err))

	f.relay.Clock.Advance(2 * time.Minute)
	_, _, err = brief.conn.Read(f.ctx)
	require.Equal(t, websocket.StatusNormalClosure, websocket.CloseStatus(err))
}
