package socket_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/prometheus/client_golang/prometheus/testutil"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
	"go.uber.org/goleak"

	"github.com/skep-relay/skep/relay"
	"github.com/skep-relay/skep/relay/base/auth"
	"github.com/skep-relay/skep/relay/base/settings"
	"github.com/skep-relay/skep/relay/protocol"
	. "github.com/skep-relay/skep/relay/relaytest"
	"github.com/skep-relay/skep/relay/transport/socket"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

var notes = F{"kinds": L{1}}

func TestBadFramesGetANoticeAndHarmNobody(t *testing.T) {
	t.Parallel()
	s := Start(t)
	c, bystander := s.Connect(s.Owner), s.Connect(s.Member())
	bystander.Subscribe("notes", notes)
	note := s.Sign(s.Owner, Draft(1, "text"))
	event := func(old, replacement string) string {
		return `["EVENT",` + strings.Replace(string(note.Raw), old, replacement, 1) + `]`
	}
	for _, bad := range []struct{ frame, notice, answer string }{
		{`["EVENT",`, "JSON parse error", ""},
		{`["CLOSE","a"] junk`, "JSON parse error", ""},
		{strings.Repeat("[", 100_000), "exceeded max depth", ""},
		{event("text", "te\xffxt"), "not valid UTF-8", ""},
		{`{"EVENT":1}`, "must be an array", ""},
		{`[]`, "needs a type", ""},
		{`["NEG-OPEN","a"]`, "unknown message type: NEG-OPEN", ""},
		{`["REQ",7,{}]`, "sub_id must be a string", ""},
		{`["REQ","` + strings.Repeat("x", 257) + `",{}]`, "1 to 256 bytes", ""},
		{event(note.ID, note.ID[:62]), "id must be 64 lower-case hex digits", ""},
		{event(note.PubKey, strings.ToUpper(note.PubKey)), "pubkey must be 64 lower-case hex digits", "OK"},
		{`["REQ","a"` + strings.Repeat(",{}", 11) + `]`, "REQ contains 11 filters, maximum is 10", "CLOSED"},
		{`["REQ","a",null]`, "a filter must be a JSON object", "CLOSED"},
		{`["REQ","a",{"authors":["abcd"]}]`, "authors item 0 must be 64", "CLOSED"},
		{`["COUNT","a",{"limit":-1}]`, "limit must be a whole number", "CLOSED"},
	} {
		c.SendRaw([]byte(bad.frame))
		notice := c.Take("NOTICE", "")[1].Str
		require.True(t, strings.HasPrefix(notice, "invalid message: Invalid message format: "), notice)
		require.Contains(t, notice, bad.notice)
		if bad.answer != "" {
			answer := c.Take(bad.answer, "")
			require.Contains(t, answer[len(answer)-1].Str, bad.notice)
		}
	}
	require.Equal(t, Accepted, c.Submit(note))
	require.Equal(t, []*protocol.Event{note}, bystander.Live("notes"))
}

func TestOversizedInputIsRefused(t *testing.T) {
	t.Parallel()
	s := Start(t)
	c, bystander := s.Connect(s.Owner), s.Connect(s.Member())
	padded := func(size int) []byte { return fmt.Appendf(nil, "%-*s", size, `["CLOSE","edge"]`) }
	c.SendRaw(padded(protocol.MaxFrameBytes))
	c.Take("CLOSED", "edge")
	c.SendRaw(padded(protocol.MaxFrameBytes + 1))
	require.Equal(t, websocket.StatusMessageTooBig, c.Ended().Code)

	require.Equal(t, http.StatusOK, s.Post(s.Owner, "/query", "[]"+strings.Repeat(" ", protocol.MaxBodyBytes-2)).Status)
	require.Equal(t, http.StatusRequestEntityTooLarge,
		s.Post(s.Owner, "/query", "[]"+strings.Repeat(" ", protocol.MaxBodyBytes-1)).Status)
	require.Equal(t, Accepted, bystander.Try(1, "still here"))
}

func TestSubscriptionsAreCountedAndReplaced(t *testing.T) {
	t.Parallel()
	s := Start(t)
	c := s.Connect(s.Owner)
	for i := range protocol.MaxSubscriptions {
		c.Subscribe(fmt.Sprint(i), F{"kinds": L{2}, "limit": 0})
	}
	_, closed := c.Req("one more", notes)
	require.Equal(t, "error: too many subscriptions", closed)

	c.Subscribe("0", notes)
	note := c.Publish(1, "to the replacement")
	require.Equal(t, []*protocol.Event{note}, c.Live("0"))
	c.Send("CLOSE", "0")
	require.Empty(t, c.Take("CLOSED", "0")[2].Str)
	const awkward = "a\"b\\\n"
	c.Subscribe(awkward, F{"kinds": L{1}, "limit": 0})
	note = c.Publish(1, "to the awkward id")
	require.Equal(t, []*protocol.Event{note}, c.Live(awkward))
	require.Empty(t, c.Live("0"))
}

func TestHeavyFiltersRunOutBeforeMemoryDoes(t *testing.T) {
	t.Parallel()
	s := Start(t)
	c := s.Connect(s.Owner)
	values := make(L, protocol.MaxFilterValues)
	for i := range values {
		values[i] = fmt.Sprint(i)
	}
	_, closed := c.Req("too wide", F{"kinds": L{1}, "#t": values, "limit": 0})
	require.Contains(t, closed, "maximum is 10000")
	heavy := F{"kinds": L{1}, "#t": values[1:], "limit": 0}
	c.Subscribe("first", heavy)
	_, closed = c.Req("second", heavy)
	require.Equal(t, "error: too many subscriptions", closed)
}

func TestASocketsFramesTakeEffectInOrder(t *testing.T) {
	t.Parallel()
	s := Start(t)
	c, reader := s.Dial(), s.Connect(s.Member())
	reader.Subscribe("notes", notes)
	c.Send("AUTH", s.Sign(s.Owner, auth.Answer(c.Challenge, "ws://"+s.Host)))
	var sent []*protocol.Event
	for i := range 300 { // large ones take longer to verify than those behind them
		sent = append(sent, s.Sign(s.Owner, Draft(1, fmt.Sprint(i, strings.Repeat(".", i%5*2000)))))
	}
	for _, e := range sent {
		c.Send("EVENT", e)
	}
	require.Len(t, c.Subscribe("own", notes), len(sent), "a REQ sees the events before it")
	require.Equal(t, IDs(sent), IDs(reader.Live("notes")))
}

// stalled returns an authenticated socket that reads only when the test does.
func stalled(t *testing.T, s *Server) (ws *websocket.Conn, next func() ([]gjson.Result, error)) {
	ws, _ = s.Upgrade("/", nil)
	next = func() ([]gjson.Result, error) {
		_, data, err := ws.Read(t.Context())
		return gjson.ParseBytes(data).Array(), err
	}
	challenge, err := next()
	require.NoError(t, err)
	answer := s.Sign(s.Owner, auth.Answer(challenge[1].Str, "ws://"+s.Host))
	require.NoError(t, ws.Write(t.Context(), websocket.MessageText, []byte(protocol.JSON(L{"AUTH", answer}))))
	ok, err := next()
	require.NoError(t, err)
	require.True(t, ok[2].Bool())
	return ws, next
}

func TestASlowReaderIsClosedNotSkipped(t *testing.T) {
	t.Parallel()
	s := Start(t)
	slow, next := stalled(t, s)
	const copies = 40 // subscriptions, so that a few events fill the socket's buffers
	for i := range copies {
		require.NoError(t,
			slow.Write(t.Context(), websocket.MessageText, fmt.Appendf(nil, `["REQ","%d",{"kinds":[1]}]`, i)))
		_, err := next()
		require.NoError(t, err)
	}
	writer := s.Connect(s.Member())
	writer.Subscribe("notes", notes)
	var sent []string
	for len(s.Causes()) == 0 {
		sent = append(sent, writer.Publish(1, strings.Repeat("x", 50_000)).ID)
		require.Less(t, len(sent)*copies*50_000, 10*socket.MaxBacklog, "the backlog has no bound")
	}
	require.Equal(t, []protocol.Cause{protocol.CauseSlowReader}, s.Causes())
	require.Equal(t, sent, IDs(writer.Live("notes")), "others are served meanwhile")

	var got []string
	message, err := next()
	for ; err == nil; message, err = next() {
		if message[1].Str == "0" {
			got = append(got, message[2].Get("id").Str)
		}
	}
	require.Equal(t, websocket.StatusTryAgainLater, websocket.CloseStatus(err))
	require.Equal(t, sent[:len(got)], got, "what did arrive has no gap")
}

func TestHistoryLargerThanTheBacklogWaitsForItsReader(t *testing.T) {
	t.Parallel()
	s := Start(t)
	c := s.Connect(s.Owner)
	const count = socket.MaxBacklog/protocol.MaxContentBytes + 2
	for range count {
		c.Publish(1, strings.Repeat("x", protocol.MaxContentBytes))
	}
	require.Len(t, c.Query(notes), count)
}

func TestAPeerThatAnswersNoPingIsDropped(t *testing.T) {
	t.Parallel()
	s := Start(t, func(cfg *relay.Config, _ string) { cfg.PingEvery = 250 * time.Millisecond })
	ws, _ := s.Upgrade("/", nil)
	_, _, err := ws.Read(t.Context()) // the challenge, and nothing after it
	require.NoError(t, err)

	// The clock stands still, so the time to authenticate never runs out.
	dropped := func() bool { return testutil.ToFloat64(s.Metrics.Connections) == 0 }
	require.Eventually(t, dropped, Patience, 10*time.Millisecond)
}

func TestSocketsAreCappedAndClosedAtShutdown(t *testing.T) {
	t.Parallel()
	s := Start(t, With(settings.MaxConnections.To(2)))
	member, waiting := s.Connect(s.Owner), s.Dial()
	_, resp := s.Upgrade("/", nil)
	require.Equal(t, http.StatusServiceUnavailable, resp.StatusCode)
	require.Equal(t, "ready", s.Get(nil, "/_readiness").Get("status").Str)

	s.Drain()
	restarting := websocket.CloseError{Code: websocket.StatusServiceRestart, Reason: "relay restarting"}
	require.Equal(t, restarting, member.Ended())
	require.Equal(t, restarting, waiting.Ended())
	_, resp = s.Upgrade("/", nil)
	require.Equal(t, http.StatusServiceUnavailable, resp.StatusCode)
	require.Equal(t, "shutting_down", s.Get(nil, "/_readiness").Get("status").Str)
	require.Equal(t, "ok", s.Get(nil, "/_liveness").Body)
}
