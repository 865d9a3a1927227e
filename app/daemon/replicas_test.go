package daemon_test

import (
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/app/apptest"
	"github.com/skep-relay/skep/app/config"
	"github.com/skep-relay/skep/app/control/api"
	"github.com/skep-relay/skep/app/data/migrate"
	"github.com/skep-relay/skep/relay/base/settings"
	"github.com/skep-relay/skep/relay/feature/member"
	"github.com/skep-relay/skep/relay/protocol"
	. "github.com/skep-relay/skep/relay/relaytest"
	"github.com/skep-relay/skep/storage/postgres/postgrestest"
	"github.com/skep-relay/skep/storage/redis/redistest"
)

// onPostgres returns the flags that the replicas of a new relay have in common.
func onPostgres(url string, more ...string) []string {
	return append([]string{"database=" + url, "relay-key=" + protocol.NewSigner().Secret()}, more...)
}

func twoReplicas(t *testing.T) (a, b *apptest.Skep) {
	t.Parallel()
	flags := onPostgres(postgrestest.URL(t), "redis="+redistest.Start(t).URL)
	return apptest.Start(t, flags...), apptest.Start(t, flags...)
}

func set(t *testing.T, skep *apptest.Skep, name string, value any) {
	_, err := api.ChangeSettings.Call(t.Context(), skep, map[string]any{name: value})
	require.NoError(t, err)
}

func TestOnlyReplicasWithRedisShareADatabase(t *testing.T) {
	t.Parallel()
	withoutRedis := onPostgres(postgrestest.URL(t))
	joined := append([]string{"redis=" + redistest.Start(t).URL}, withoutRedis...)
	second := apptest.Start(t, withoutRedis...)
	second.Stop()
	first := apptest.Start(t, withoutRedis...)
	require.ErrorContains(t, second.Restart(withoutRedis...), "another Skep is serving it, and replicas need Redis")
	require.ErrorContains(t, second.Restart(joined...), "start both with the same --redis")
	require.NoError(t, first.Restart(joined...))
	require.ErrorContains(t, second.Restart(withoutRedis...), "replicas need Redis")
	require.NoError(t, second.Restart(joined...))
}

func TestReplicasThatStartTogetherMakeOneRelay(t *testing.T) {
	t.Parallel()
	flags := onPostgres(postgrestest.URL(t), "redis="+redistest.Start(t).URL)
	started := make(chan *apptest.Skep, 3)
	Race(cap(started), func() bool {
		started <- apptest.Start(t, flags...)
		return true
	})
	close(started)
	for skep := range started {
		status, err := api.GetStatus.Call(t.Context(), skep, nil)
		require.NoError(t, err)
		require.Equal(t, 1, status.Members)
		require.Equal(t, status.OwnerPubkey, status.HostPubkey, "the operator is the same on each")
		require.Len(t, skep.Wire().Directory.All(), 1)
	}
}

func TestSettingsAndBansReachEveryReplica(t *testing.T) {
	a, b := twoReplicas(t)
	here, there := a.Wire(), b.Wire()
	set(t, a, "open", true)
	set(t, b, "agents-via-owner", true)
	set(t, a, "log-level", "debug")
	stranger, owner := there.Connect(protocol.NewSigner()), here.Member()
	agent := there.Connect(NewAgent(owner))
	require.NoError(t, api.ChangeSettings.Do(t.Context(), a, map[string]any{settings.AgentsPaused.Name: true}))
	require.Equal(t, Rejected("restricted: the operator has paused this key"), agent.Try(1, "at once"))
	require.Equal(t, "info", config.LogLevel.Get(b.Daemon.Settings()), "which is about one computer")

	set(t, a, "open", nil)
	require.Equal(t, member.ErrNotMember.Text, stranger.Ended().Reason)
	_, err := api.AddBan.Call(t.Context(), a, api.NewRestriction{Key: owner.Public(), Penalty: api.Penalty{}})
	require.NoError(t, err)
	require.Equal(t, member.ErrBanned.Text, agent.Ended().Reason)

	other := here.AddCommunity("other.example.com")
	_, err = api.ChangeSettings.Call(t.Context(), b, map[string]any{
		"public-url": "https://other.example.com", "log-level": "warn",
	})
	require.ErrorContains(t, err, "another community")
	require.Equal(t, "info", config.LogLevel.Get(b.Daemon.Settings()), "all of the changes or none")
	there.At(other.Host).Connect(other.Owner)
	require.NotContains(t, a.Log.String()+b.Log.String(), "may have missed")
}

func TestTheDatabaseOverrulesTheSettingsFile(t *testing.T) {
	t.Parallel()
	flags := onPostgres(postgrestest.URL(t))
	skep := apptest.Start(t, flags...)
	set(t, skep, "allowlist", true)
	require.NoError(t,
		os.WriteFile(filepath.Join(skep.Dir, config.FileName), []byte("open: true\nallowlist: true\n"), 0o600))
	require.NoError(t, skep.Restart(flags...))
	require.Contains(t, skep.Log.String(), "settings=[open]")
	in := skep.Wire().Settings.Load()
	require.True(t, settings.Allowlist.Get(in) && !settings.Open.Get(in))

	// The first to serve a database gives it its own.
	require.NoError(t, skep.Restart("database="+postgrestest.URL(t), flags[1]))
	require.True(t, settings.Open.Get(skep.Wire().Settings.Load()))
}

func TestQuotasAndPresenceAreShared(t *testing.T) {
	a, b := twoReplicas(t)
	here, there := a.Wire(), b.Wire()
	key := here.Member()
	present := func() []string {
		return Contents(there.Query(there.Owner, F{"kinds": L{protocol.KindPresence}, "authors": L{key.Public()}}))
	}
	near, far := here.Connect(key), there.Connect(key)
	set(t, a, "messages-per-min", 2)
	near.Publish(1, "one")
	far.Publish(1, "two")
	require.Contains(t, near.Try(1, "three").Text, "rate-limited")

	near.Publish(protocol.KindPresence, "away")
	far.Close()
	require.Equal(t, []string{"away"}, present())
	near.Close()
	require.Eventually(t, func() bool {
		a.Clock.Advance(time.Second)
		return len(present()) == 0
	}, Patience, 200*time.Millisecond)
}

func TestTimedWorkHappensOnceAndOutlivesItsReplica(t *testing.T) {
	a, b := twoReplicas(t)
	const reminder = 30300
	there := b.Wire()
	client := there.Connect(there.Owner)
	channel := client.CreateChannel("open")
	ticks := F{"kinds": L{9}, "#h": L{channel}}
	_, err := api.CreateWorkflow.Call(t.Context(), a, api.NewWorkflow{
		Channel: channel,
		YAML: "name: Tick\ntrigger: {on: schedule, interval: 60s}\n" +
			"steps: [{id: say, action: send_message, text: tick}]",
	})
	require.NoError(t, err)
	client.Publish(reminder, "wake up", "d|alarm", "not_before|"+strconv.FormatInt(b.Clock.Now().Unix()+30, 10))
	client.Subscribe("due", F{"kinds": L{reminder}, "authors": L{there.Owner.Public()}, "limit": 0})
	client.Subscribe("ticks", ticks)

	a.Clock.Advance(61 * time.Second)
	b.Clock.Advance(61 * time.Second)
	client.Take("EVENT", "due")
	client.Take("EVENT", "ticks")
	a.Stop()
	b.Clock.Advance(61 * time.Second)
	client.Take("EVENT", "ticks")
	require.Len(t, client.Query(ticks), 2)
	require.Empty(t, client.Live("due"))
}

func TestWithoutRedisARemovalStillEndsAccess(t *testing.T) {
	t.Parallel()
	redis := redistest.Start(t)
	flags := onPostgres(postgrestest.URL(t), "redis="+redis.URL)
	a, b := apptest.Start(t, flags...), apptest.Start(t, flags...)
	there := b.Wire()
	guest := there.Connect(a.Wire().Member())
	redis.Stop()
	require.JSONEq(t, `{"status":"not_ready","database":true,"redis":false}`, there.Get(nil, "/_readiness").Body)
	require.NoError(t, api.RemoveMember.Do(t.Context(), a, api.Removal{Key: guest.Key.Public()}))
	require.Equal(t, websocket.StatusServiceRestart, guest.Ended().Code)

	// The operator's side does not wait to be told either.
	a.Wire().AddCommunity("one.example.com")
	_, err := api.ChangeSettings.Call(t.Context(), b, map[string]any{"public-url": "https://one.example.com"})
	require.ErrorContains(t, err, "another community")
	a.Wire().AddCommunity("two.example.com")
	all, err := api.ListCommunities.Call(t.Context(), b, nil)
	require.NoError(t, err)
	require.Len(t, all, 3)

	redis.Resume()
	require.Eventually(t, func() bool {
		return there.Get(nil, "/_readiness").Status == http.StatusOK
	}, Patience, 50*time.Millisecond)
	require.Equal(t, Rejected(member.ErrNotMember.Text), there.Dial().Auth(guest.Key))
}

func TestAMigratedRelayNeedsOnlyItsKey(t *testing.T) {
	t.Parallel()
	flags := onPostgres(postgrestest.URL(t))
	laptop := apptest.Start(t, flags[1])
	set(t, laptop, "allowlist", true)
	laptop.Stop()
	none, err := config.Load(config.Sources{})
	require.NoError(t, err)
	_, err = migrate.Migration{
		Dir: laptop.Dir, Config: none, To: strings.TrimPrefix(flags[0], "database="),
		Progress: func(string, int64, int64) {},
	}.Run(t.Context())
	require.NoError(t, err)

	server := apptest.Start(t, flags...).Wire()
	require.True(t, settings.Allowlist.Get(server.Settings.Load()))
	require.Equal(t, member.Admin, server.Standing(server.HostKey).Role)
}

func TestANewDatabaseWaitsForTheNextStart(t *testing.T) {
	t.Parallel()
	laptop, url := apptest.Start(t), postgrestest.URL(t)
	key := laptop.Wire().Member()
	set(t, laptop, "database", url)
	set(t, laptop, "metrics", "127.0.0.1:0") // which reopens the relay
	laptop.Wire().Connect(key)
	require.ErrorContains(t, laptop.Restart(), "is empty, and this relay's data is in")
}
