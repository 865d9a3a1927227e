package replica_test

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/jonboulle/clockwork"
	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/relay"
	"github.com/skep-relay/skep/relay/base/community"
	"github.com/skep-relay/skep/relay/base/settings"
	"github.com/skep-relay/skep/relay/core/ingest"
	"github.com/skep-relay/skep/relay/protocol"
	. "github.com/skep-relay/skep/relay/relaytest"
	"github.com/skep-relay/skep/relay/service/replica"
	"github.com/skep-relay/skep/storage/memory"
	"github.com/skep-relay/skep/storage/postgres"
	"github.com/skep-relay/skep/storage/postgres/postgrestest"
)

// post is a bus from one replica to another, on which the test decides what arrives when.
type post struct {
	sent    chan []byte
	receive func([]byte)
	stall   atomic.Pointer[sync.WaitGroup] // holds up the sender of the next message
}

func (p *post) Publish(_ context.Context, message []byte) error {
	stall := p.stall.Swap(nil)
	if p.sent <- message; stall != nil {
		stall.Wait()
	}
	return nil
}

func (p *post) Listen(ctx context.Context, ready func(), receive func([]byte)) error {
	p.receive = receive
	ready()
	<-ctx.Done()
	return nil
}

// pair is two replicas. What the writer commits reaches the reader only by deliver.
type pair struct {
	writer, reader *Server
	bus            post
	url            string
	cutOff         atomic.Bool // from the database
	refused        atomic.Bool // by the database
}

func newPair(t *testing.T) *pair {
	t.Parallel()
	p := &pair{url: postgrestest.URL(t), bus: post{sent: make(chan []byte, 100)}}
	clock, relayKey, hostKey := clockwork.NewFakeClockAt(time.Now()), protocol.NewSigner(), protocol.NewSigner()
	open := func() *Server {
		db, err := postgres.Open(t.Context(), p.url, relayKey.Public())
		require.NoError(t, err)
		latest := func(ctx context.Context) (int64, error) {
			if p.cutOff.Load() {
				<-ctx.Done()
			}
			if p.refused.Load() {
				return 0, errors.New("refused")
			}
			return db.Latest(ctx)
		}
		r, err := relay.Open(t.Context(), relay.Config{
			DB: db, Limiter: memory.NewLimiter(clock), Replay: memory.NewReplay(clock), RelayKey: relayKey,
			HostKey:  hostKey,
			Settings: new(settings.Values), Clock: clock, Log: slog.New(slog.NewTextHandler(t.Output(), nil)),
			GitDir: t.TempDir(),
			Replica: &replica.Config{
				Bus: &p.bus, Latest: latest, Import: func(context.Context, map[string]string) error { return nil },
			},
		})
		require.NoError(t, err)
		server := httptest.NewServer(r)
		t.Cleanup(func() {
			r.Close()
			server.Close()
			require.NoError(t, db.Close())
		})
		return Reach(t, r, clock, server.Listener.Addr().String())
	}
	p.writer, p.reader = open(), open()
	var running sync.WaitGroup
	started := make(chan struct{})
	running.Go(func() { p.reader.Replica.Run(t.Context(), func() { close(started) }) })
	t.Cleanup(running.Wait)
	<-started
	return p
}

// take returns what has been published and not yet taken.
func (p *pair) take() (messages [][]byte) {
	for len(p.bus.sent) > 0 {
		messages = append(messages, <-p.bus.sent)
	}
	return messages
}

func (p *pair) deliver(messages ...[]byte) {
	for _, message := range messages {
		p.bus.receive(message)
	}
}

// secret has a guest on the reader follow a private channel, whose roll is then in memory.
func (p *pair) secret() (host, guest *Client, h string) {
	key := p.writer.Member()
	host = p.writer.Connect(p.writer.Owner)
	h = "h|" + host.CreateChannel("private", key)
	p.deliver(p.take()...)
	guest = p.reader.Connect(key)
	guest.Subscribe("all", F{"kinds": L{9}, "#h": L{h[2:]}})
	host.Publish(9, "welcome", h)
	p.deliver(p.take()...)
	require.Equal(p.reader.T, []string{"welcome"}, Contents(guest.Live("all")))
	return host, guest, h
}

func TestCommitsTakeEffectInOrderAndOnce(t *testing.T) {
	p := newPair(t)
	host, guest, h := p.secret()
	first, second := host.Publish(9, "<first> & \u2028\x00", h), host.Publish(9, "second", h)
	sent := p.take()
	p.deliver(sent[1], []byte("not a message"), sent[1], sent[0], sent[0])
	require.Equal(t, []*protocol.Event{first, second}, guest.Live("all"))
}

func TestANewGuestLosesTheOpenChannelsOnEachReplica(t *testing.T) {
	p := newPair(t)
	host, guest, h := p.secret()
	lobby := host.CreateChannel("open")
	p.deliver(p.take()...)
	guest.Subscribe("both", F{"kinds": L{9}, "#h": L{h[2:], lobby}, "limit": 0})

	host.Publish(9, "to a member", "h|"+lobby)
	p.deliver(p.take()...)
	host.Publish(protocol.KindChangeRole, "", "p|"+guest.Key.Public(), "role|guest")
	host.Publish(9, "behind their back", "h|"+lobby)
	host.Publish(9, "in their channel", h)
	p.deliver(p.take()...)
	require.Equal(t, []string{"to a member", "in their channel"}, Contents(guest.Live("both")))
}

func TestAMessageThatOvertakesARemovalIsNotDelivered(t *testing.T) {
	p := newPair(t)
	host, guest, h := p.secret()
	host.Publish(protocol.KindRemoveUser, "", h, "p|"+guest.Key.Public())
	host.Publish(9, "behind their back", h)
	sent := p.take()
	p.deliver(sent[1], sent[0])
	require.Empty(t, guest.Live("all"))
}

func TestALostRemovalServesNothingAndClosesTheSockets(t *testing.T) {
	p := newPair(t)
	host, guest, h := p.secret()
	host.Publish(protocol.KindRemoveUser, "", h, "p|"+guest.Key.Public())
	host.Publish(9, "behind their back", h)
	p.deliver(p.take()[1])
	require.Empty(t, guest.Live("all"))
	require.Equal(t, websocket.StatusServiceRestart, guest.Ended().Code)

	guest = p.reader.Connect(guest.Key)
	open := host.CreateChannel("open")
	p.deliver(p.take()...)
	both := F{"kinds": L{9}, "#h": L{h[2:], open}}
	require.Empty(t, guest.Subscribe("all", both))
	witness := p.reader.Connect(p.writer.Owner)
	witness.Subscribe("all", both)
	host.Publish(9, "later", h)
	p.deliver(p.take()...)
	require.Equal(t, []string{"later"}, Contents(witness.Live("all")))
	require.Empty(t, guest.Live("all"), "the channel's roll was read anew")
}

func TestReadsWaitForWhatWasCommittedBefore(t *testing.T) {
	p := newPair(t)
	_, guest, _ := p.secret()
	p.writer.Operate(func(tx *ingest.Tx) error { return tx.Roster().Remove(guest.Key.Public()) })
	guest.Send("REQ", "late", F{"kinds": L{protocol.KindRoster}})
	require.Equal(t, websocket.StatusServiceRestart, guest.Ended().Code, "the removal never arrives")
	require.Empty(t, guest.Unread("EVENT"))

	other := p.writer.AddCommunity("other.example.com")
	require.Equal(t, http.StatusOK, p.reader.At(other.Host).Post(other.Owner, "/query", L{F{"kinds": L{1}}}).Status,
		"nor does the new host")
}

func TestADatabaseThatGoesBackClosesTheSockets(t *testing.T) {
	p := newPair(t)
	_, guest, _ := p.secret()
	postgrestest.Exec(t, p.url, "UPDATE skep_relay SET commits = 1")
	require.Equal(t, websocket.StatusServiceRestart, guest.Ended().Code)
	p.reader.Connect(guest.Key).Publish(1, "it goes on")
}

func TestAReplicaThatIsCutOffClosesTheSockets(t *testing.T) {
	p := newPair(t)
	_, guest, _ := p.secret()
	p.cutOff.Store(true)
	require.Equal(t, websocket.StatusServiceRestart, guest.Ended().Code)
	require.Equal(t, http.StatusOK, p.reader.Get(nil, "/_liveness").Status)
	p.cutOff.Store(false)
	p.reader.Connect(guest.Key).Publish(1, "it goes on")
}

func TestASlowCommitDoesNotUndoALaterOne(t *testing.T) {
	p := newPair(t)
	_, guest, _ := p.secret()
	rename := func(on *Server, name string) error {
		return on.Pipeline.Operate(t.Context(), community.First, func(tx *ingest.Tx) error {
			return tx.EditCommunity(func(c *community.Community) error {
				c.Name = name
				return nil
			})
		})
	}
	var stall sync.WaitGroup
	stall.Add(1)
	resume := sync.OnceFunc(stall.Done)
	defer resume()
	p.bus.stall.Store(&stall)
	slow := make(chan error, 1)
	go func() { slow <- rename(p.reader, "earlier") }()
	<-p.bus.sent
	p.refused.Store(true)
	guest.Ended()
	p.refused.Store(false)
	require.NoError(t, rename(p.writer, "later"))
	p.deliver(p.take()...)
	require.NoError(t, p.reader.CatchUp(t.Context()))
	resume()
	require.NoError(t, <-slow)
	require.Equal(t, "later", p.reader.Directory.Get(community.First).Name)
}
