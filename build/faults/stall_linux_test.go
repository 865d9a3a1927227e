package faults

import (
	"context"
	"encoding/binary"
	"fmt"
	"net/http"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/coder/websocket"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/skep-relay/skep/app/reach/server"
	"github.com/skep-relay/skep/relay/base/auth"
	"github.com/skep-relay/skep/relay/protocol"
	. "github.com/skep-relay/skep/relay/relaytest"
	"github.com/skep-relay/skep/relay/transport/socket"
	"github.com/skep-relay/skep/storage/sqlite"
)

// Each test here would need more than the memory cap if the relay kept what it was sent
// or asked for, or else would shut the bystander out.

// rawSocket is a socket that reads only when the test does, and so answers no ping.
type rawSocket struct {
	*websocket.Conn
	t testing.TB
}

func (s *skep) dialRaw(path string) rawSocket {
	s.T.Helper()
	ws, reply := s.Upgrade(path, nil)
	require.NotNil(s.T, ws, reply.Status)
	return rawSocket{ws, s.T}
}

// connectRaw authenticates, and subscribes to a filter unless that is nil.
func (s *skep) connectRaw(key *protocol.Signer, filter F) rawSocket {
	m := s.dialRaw("/")
	m.send(L{"AUTH", s.Sign(key, auth.Answer(m.next().Get("1").Str, "ws://"+s.Host))})
	require.True(s.T, m.next().Get("2").Bool())
	if filter != nil {
		m.send(L{"REQ", "all", filter})
	}
	return m
}

func (m rawSocket) send(message any) { m.write(websocket.MessageText, protocol.JSON(message)) }

func (m rawSocket) write(kind websocket.MessageType, data string) {
	m.t.Helper()
	require.NoError(m.t, m.Write(m.t.Context(), kind, []byte(data)))
}

func (m rawSocket) read() ([]byte, error) {
	ctx, cancel := context.WithTimeout(m.t.Context(), 3*Patience)
	defer cancel()
	_, data, err := m.Read(ctx)
	require.NoError(m.t, ctx.Err())
	return data, err
}

func (m rawSocket) next() gjson.Result {
	m.t.Helper()
	data, err := m.read()
	require.NoError(m.t, err)
	return gjson.ParseBytes(data)
}

// end reads to the socket's end, and returns its close code, or -1 if it was dropped.
func (m rawSocket) end() websocket.StatusCode {
	for {
		if _, err := m.read(); err != nil {
			return websocket.CloseStatus(err)
		}
	}
}

var notes = F{"kinds": L{protocol.KindNote}}

// publishMiB stores that much in notes of the largest size.
func publishMiB(c *Client, n int) {
	for range n << 20 / protocol.MaxContentBytes {
		c.Publish(protocol.KindNote, filler(protocol.MaxContentBytes))
	}
}

func TestStalledReaders(t *testing.T) {
	t.Parallel()
	s := start(t, append(noRateLimits, "--metrics=127.0.0.1:0")...)
	const readers, mib = 50, 16
	reader, bystander := s.addMember(), s.addMember()
	inParallel(readers, func(int) { require.Equal(t, "EOSE", s.connectRaw(reader, notes).next().Get("0").Str) })
	publishMiB(s.Connect(s.Owner), mib)
	require.Positive(t, s.metric(`skep_refusals_total{cause="slow_reader"}`))

	inParallel(readers, func(int) { // and as many that take none of that history, on each transport
		s.connectRaw(reader, notes)
		body := protocol.JSON(L{notes})
		s.begin(s.Request(reader, http.MethodPost, "/query", body), len(body), body)
	})
	s.requireServed(bystander)
}

const zeroMask = "\x00\x00\x00\x00"

// unfinishedFrame is all of the largest message but for its last byte.
var unfinishedFrame = string(binary.BigEndian.AppendUint64([]byte{0x81, 0xff}, protocol.MaxFrameBytes)) +
	zeroMask + filler(protocol.MaxFrameBytes-1)

func TestMessagesThatNeverEnd(t *testing.T) {
	t.Parallel()
	s := start(t)
	inParallel(memoryCap/protocol.MaxFrameBytes, func(i int) {
		stranger, status := s.upgrade(i / socket.MaxWaiting)
		require.Equal(t, http.StatusSwitchingProtocols, status)
		_, _ = stranger.Write([]byte(unfinishedFrame))
	})
	s.requireServed(s.Owner)
	s.Connect(s.Owner).Publish(protocol.KindNote, filler(protocol.MaxContentBytes))
}

func TestSocketsThatNeverAuthenticate(t *testing.T) {
	slow(t)
	t.Parallel()
	const room = 2500
	s := start(t, fmt.Sprint("--max-connections=", room))
	early := s.Connect(s.Owner)
	inParallel(room, func(i int) { s.upgrade(i / socket.MaxWaiting) })
	s.requireServed(s.Owner)
	early.Publish(protocol.KindNote, "never closed")
}

func TestSlowRequests(t *testing.T) {
	t.Parallel()
	s := start(t)
	inParallel(server.MaxSilent+1, func(int) { s.open(0, "GET / HTTP/1.1\r\nHost: ") })
	req, most := s.Request(protocol.NewSigner(), http.MethodPost, "/query", nil), filler(protocol.MaxBodyBytes-1)
	inParallel(memoryCap/protocol.MaxBodyBytes, func(int) { s.begin(req, protocol.MaxBodyBytes, most) })
	s.requireServed(s.Owner)
}

func TestAFloodFromOneKey(t *testing.T) {
	t.Parallel()
	s := start(t, "--metrics=127.0.0.1:0")
	flooder, bystander := s.addMember(), s.addMember()
	var flood sync.WaitGroup
	for _, message := range []L{
		{"EVENT", s.Sign(flooder, Draft(protocol.KindNote, "again"))},
		{"EVENT", s.Sign(flooder, Draft(protocol.KindNote, filler(protocol.MaxContentBytes)))},
		{"REQ", "again", notes},
		{"NONSENSE", filler(1000)},
	} {
		m, data := s.connectRaw(flooder, nil), []byte(protocol.JSON(message))
		defer m.CloseNow()
		flood.Go(func() {
			for err := error(nil); err == nil; {
				err = m.Write(t.Context(), websocket.MessageText, data)
			}
		})
	}
	t.Cleanup(flood.Wait)

	s.await("the flood is being refused", func() bool {
		return s.metric(`buzz_admission_rejections_total{reason="quota",transport="websocket"}`) >= 500
	})
	for range 3 {
		s.requireServed(bystander)
	}
}

func TestTheLogIsBoundedUnderConstantReading(t *testing.T) {
	slow(t)
	t.Parallel()
	s := start(t, noRateLimits...)
	var readers sync.WaitGroup
	var done atomic.Bool
	var reads atomic.Int64
	for range 8 {
		c := s.member()
		readers.Go(func() {
			for ; !done.Load(); reads.Add(1) {
				c.Count(F{"kinds": L{protocol.KindNote}, "#t": strings.Fields("a b c d e f g h")}, notes)
			}
		})
	}
	defer readers.Wait()
	defer done.Store(true)
	var largest int64
	writer := s.Connect(s.Owner)
	for range 4 * sqlite.MaxLog >> 20 {
		publishMiB(writer, 1)
		log, err := os.Stat(s.database() + "-wal")
		require.NoError(t, err)
		largest = max(largest, log.Size())
	}
	require.Less(t, largest, int64(sqlite.MaxLog*3/2))
	t.Logf("largest log: %d MiB, under %d reads", largest>>20, reads.Load())
}
