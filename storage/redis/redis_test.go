//go:build unix

package redis_test

import (
	"context"
	"log/slog"
	"net/http"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	redigo "github.com/gomodule/redigo/redis"
	"github.com/jonboulle/clockwork"
	"github.com/prometheus/client_golang/prometheus/testutil"
	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/relay"
	"github.com/skep-relay/skep/relay/base/admission"
	"github.com/skep-relay/skep/relay/base/auth"
	"github.com/skep-relay/skep/relay/protocol"
	. "github.com/skep-relay/skep/relay/relaytest"
	"github.com/skep-relay/skep/storage/redis"
	"github.com/skep-relay/skep/storage/redis/redistest"
	"github.com/skep-relay/skep/storage/storagetest"
)

// open returns a client of a new server, and a second one to look into it with.
func open(t *testing.T, clock clockwork.Clock) (*redis.Client, redigo.Conn) {
	url := redistest.Start(t).URL
	client, err := redis.Open(url, clock, slog.New(slog.DiscardHandler))
	require.NoError(t, err)
	client.Timeout = Patience
	inspector, err := redigo.DialURL(url)
	require.NoError(t, err)
	t.Cleanup(func() { _, _ = client.Close(), inspector.Close() })
	return client, inspector
}

func TestLimiterContract(t *testing.T) {
	t.Parallel()
	clock := clockwork.NewFakeClock()
	client, _ := open(t, clock)
	storagetest.Limiter(t, redis.Limiter{Client: client}, clock)
}

func TestReplayContract(t *testing.T) {
	t.Parallel()
	client, inspector := open(t, clockwork.NewFakeClock())
	storagetest.Replay(t, redis.Replay{Client: client}, func(age time.Duration) {
		_, err := inspector.Do("EVAL", `for _, key in ipairs(redis.call('KEYS', '*')) do
			redis.call('PEXPIRE', key, redis.call('PTTL', key) - ARGV[1])
		end`, 0, age.Milliseconds())
		require.NoError(t, err)
	})
}

func TestKeysHaveBuzzsNamesAndExpire(t *testing.T) {
	t.Parallel()
	client, inspector := open(t, clockwork.NewFakeClock())
	for token, ttl := range map[string]time.Duration{"short": time.Second, "long": 24 * time.Hour} {
		_, err := redis.Replay{Client: client}.Mark(t.Context(), auth.Use{Community: "uuid", Token: token}, ttl)
		require.NoError(t, err)
	}
	for _, bucket := range []admission.Bucket{
		{Type: admission.Msg, Community: "uuid", Subject: "key"}, {Type: admission.Conn, Subject: "192.0.2.1"},
	} {
		bucket.Rate = admission.Rate{Burst: 10, Per: 10 * time.Minute}
		_, err := redis.Limiter{Client: client}.Take(t.Context(), bucket)
		require.NoError(t, err)
	}
	for key, seconds := range map[string]float64{
		"buzz:uuid:nip98:short": 120, "buzz:uuid:nip98:long": 3600, "buzz:uuid:ratelimit:key:msg": 600,
		"buzz:ratelimit:ip:192.0.2.1:conn": 600,
	} {
		left, err := redigo.Int(inspector.Do("TTL", key))
		require.NoError(t, err)
		require.InDelta(t, seconds-15, left, 15, key)
	}
}

func TestABadURLIsRefusedWithoutQuotingIt(t *testing.T) {
	t.Parallel()
	for _, url := range []string{
		"localhost:6379", "redis:secret", "http://:secret@localhost", "redis://:sec ret@localhost",
		"redis://:1/secret@localhost",
		"redis://:1?secret@localhost", "redis://:1#secret@localhost", "redis://:secret@localhost/first",
	} {
		require.ErrorContains(t, redis.CheckURL(url), "must be a URL like", url)
		require.NotContains(t, redis.CheckURL(url).Error(), "secret")
	}
	require.NoError(t, redis.CheckURL("rediss://user:se%23cret@redis.example:6380/2"))
	require.NoError(t, redis.CheckURL("unix://:secret@/run/redis.sock?db=2"))
}

func onRedis(t *testing.T, url string) Option {
	return func(cfg *relay.Config, _ string) {
		client, err := redis.Open(url, cfg.Clock, cfg.Log)
		require.NoError(t, err)
		t.Cleanup(func() { _ = client.Close() })
		cfg.Limiter, cfg.Replay = redis.Limiter{Client: client}, redis.Replay{Client: client}
		cfg.Probes = map[string]func(context.Context) error{"redis": client.Ping}
	}
}

const unavailable = "rate-limited: shared admission unavailable"

func TestGatesRefuseWithoutRedisAndRecover(t *testing.T) {
	t.Parallel()
	signal := func(sig syscall.Signal) func(*redistest.Server) {
		return func(r *redistest.Server) { require.NoError(t, r.Process.Signal(sig)) }
	}
	for name, outage := range map[string]struct{ begin, end func(*redistest.Server) }{
		"down":    {func(r *redistest.Server) { r.Stop() }, (*redistest.Server).Resume},
		"hanging": {signal(syscall.SIGSTOP), signal(syscall.SIGCONT)},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			server := redistest.Start(t)
			s := Start(t, Open, onRedis(t, server.URL))
			query := func() Response { return s.Post(protocol.NewSigner(), "/query", L{F{"kinds": L{1}}}) }
			await := func() {
				require.Eventually(t, func() bool {
					return query().Status == http.StatusOK
				}, Patience, 50*time.Millisecond)
			}
			await()
			client := s.Connect(s.Owner)

			outage.begin(server)
			// A loaded machine can make any one try late, but not the wait for Redis short.
			require.Eventually(t, func() bool {
				return refusesABurst(s, client) < 2*time.Second
			}, Patience, 1100*time.Millisecond)
			require.Equal(t, Refused{Status: 503, Text: unavailable}, query().Refusal())
			require.Equal(t, Refused{Status: 401, Text: "NIP-98: replay check unavailable"},
				s.Claim(protocol.NewSigner(), "any").Refusal())
			require.JSONEq(t, `{"status":"not_ready","redis":false}`, s.Get(nil, "/_readiness").Body)
			require.GreaterOrEqual(t,
				testutil.ToFloat64(s.Metrics.AdmissionRejections.WithLabelValues("websocket", "unavailable")), 20.0)
			require.Equal(t, []protocol.Cause{protocol.CauseUnavailable}, slices.Compact(s.Causes()))

			outage.end(server)
			await()
			require.Empty(t, client.Query(F{"kinds": L{1}}), "nothing got in meanwhile")
			client.Publish(1, "back")
			require.Equal(t, http.StatusOK, s.Get(nil, "/_readiness").Status)
			require.Contains(t, s.Logs.String(), "Redis is back")
			require.NotContains(t, s.Logs.String(), redistest.Password)
		})
	}
}

// refusesABurst sends twenty events at once, and returns how long the last refusal took.
func refusesABurst(s *Server, client *Client) time.Duration {
	e, start := s.Sign(s.Owner, Draft(1, "during the outage")), time.Now()
	for range 20 {
		client.Send("EVENT", e)
	}
	for range 20 {
		require.Equal(s.T, Rejected(unavailable), client.OK(e.ID))
	}
	return time.Since(start)
}

func TestAWrongPasswordIsExplainedOnceAndNotLogged(t *testing.T) {
	t.Parallel()
	s := Start(t, onRedis(t, strings.Replace(redistest.Start(t).URL, redistest.Password, "mistyped", 1)))
	require.Eventually(t, func() bool {
		require.Equal(t, Refused{Status: 503, Text: unavailable}, s.Get(s.Owner, "/api/invites").Refusal())
		return strings.Count(s.Logs.String(), "WRONGPASS") > 2
	}, Patience, time.Millisecond)
	require.Equal(t, 1, strings.Count(s.Logs.String(), "level=ERROR"))
	require.NotContains(t, s.Logs.String(), "mistyped")
}
