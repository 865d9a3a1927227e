package faults

import (
	"math"
	"net/http"
	"syscall"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/relay/protocol"
	. "github.com/skep-relay/skep/relay/relaytest"
	"github.com/skep-relay/skep/relay/relaytest/mediatest"
)

// An exit ends every goroutine and so shows nothing. A change of listeners shuts the relay
// down in the same way, in a process that goes on and can be asked.
func TestNoGoroutineOutlivesShutdown(t *testing.T) {
	t.Parallel()
	s := start(t, append(noRateLimits, "--metrics=127.0.0.1:0")...)
	fewest := func() int { // Counting takes some too.
		n := math.MaxInt
		for range 10 {
			n = min(n, s.metric("go_goroutines"))
			time.Sleep(tick)
		}
		return n
	}
	idle := 0
	for n := fewest(); n > idle; n = fewest() { // The background work starts after the relay says that it is ready.
		idle = n
	}
	require.Positive(t, idle)

	// Even the fewest varies by that much. With more of each work than that, its leak still shows.
	const counting = 2
	var subscriber *Client
	for range counting + 1 {
		subscriber = s.startWork()
	}

	busy := fewest()
	require.Greater(t, busy, idle)
	s.set("max-frame-bytes", protocol.MaxFrameBytes-1)
	require.Equal(t, websocket.StatusServiceRestart, subscriber.Ended().Code)
	after := fewest()
	for tries := 0; after > idle+counting && tries < 30; tries++ {
		after = fewest()
	}
	if after > idle+counting {
		_ = s.cmd.Process.Signal(syscall.SIGQUIT)
		t.Fatalf("%d goroutines, and %d before: %v\n%s", after, idle, s.cmd.Wait(), s.log)
	}
	t.Logf("goroutines: %d idle, %d busy, %d after", idle, busy, after)

	subscriber = s.startWork()
	s.stop(t)
	require.Equal(t, websocket.StatusServiceRestart, subscriber.Ended().Code)
}

// startWork leaves work of every kind under way, and returns a socket that has a subscription.
func (s *skep) startWork() *Client {
	subscriber := s.Connect(s.Owner)
	subscriber.Subscribe("notes", notes)
	s.connectRaw(s.Owner, notes)
	s.Dial()
	s.dialRaw("/pair")
	s.joinHuddle(subscriber.CreateChannel("open"), s.Owner)
	require.Equal(s.T, http.StatusAccepted, s.call(s.newHook("action: delay, duration: 1h"), "").Status)
	s.open(0, "GET / HTTP/1.1\r\n")
	s.begin(s.Request(s.Owner, http.MethodPost, "/query", nil), 100, "[")
	s.begin(mediatest.UploadRequest(s.Server, s.Owner, nil), 1<<20, filler(16<<10))
	s.begin(s.newRepository().request("receive-pack", nil), 1<<20, command("refs/heads/main")+"0000PACK")
	s.requireServed(s.Owner)
	return subscriber
}
