package daemon_test

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/app/apptest"
	"github.com/skep-relay/skep/app/control/api"
	"github.com/skep-relay/skep/relay/feature/member"
	"github.com/skep-relay/skep/relay/protocol"
	. "github.com/skep-relay/skep/relay/relaytest"
	"github.com/skep-relay/skep/relay/relaytest/porttest"
	"github.com/skep-relay/skep/storage/postgres/postgrestest"
	"github.com/skep-relay/skep/storage/redis/redistest"
)

const replicaFlags = "SKEP_TEST_REPLICA"

// startProcess runs a replica that can be killed: the test again, which goes to serveAsProcess.
func startProcess(t *testing.T, flags []string) (addr string, _ *os.Process) {
	cmd := exec.Command(os.Args[0], "-test.run", "^"+t.Name()+"$")
	cmd.Env = append(os.Environ(), replicaFlags+"="+strings.Join(flags, " "), "TMPDIR="+t.TempDir())
	_, err := cmd.StdinPipe()
	require.NoError(t, err)
	return apptest.Line(t, apptest.Background(t, cmd)), cmd.Process
}

func serveAsProcess(t *testing.T, flags string) {
	fmt.Println(apptest.Start(t, strings.Fields(flags)...).Addr)
	_, _ = io.Copy(io.Discard, os.Stdin)
}

// startBalancer runs the Compose file's nginx configuration on loopback. It takes turns
// between the replicas, so that the test knows that both are used.
func startBalancer(t *testing.T, first, second string) string {
	shipped, err := os.ReadFile("../../build/nginx.conf")
	require.NoError(t, err)
	dir, addr := t.TempDir(), porttest.FreeAddress(t)
	conf := strings.NewReplacer("skep1:3000", first, "skep2:3000", second, "listen 3000", "listen "+addr,
		"least_conn;", "").Replace(string(shipped))
	require.NoError(
		t,
		os.WriteFile(filepath.Join(dir, "nginx.conf"), []byte(`daemon off; master_process off; pid nginx.pid; events {}
		http { access_log off; client_body_temp_path .; proxy_temp_path .;
			fastcgi_temp_path .; uwsgi_temp_path .; scgi_temp_path .;
		`+conf+`}`), 0o600),
	)
	nginx := exec.Command(apptest.Program(t, "nginx"), "-p", dir, "-c", "nginx.conf", "-e", "stderr")
	var log LogBuffer
	nginx.Stderr = io.MultiWriter(&log, t.Output())
	t.Cleanup(func() { require.NotContains(t, log.String(), "request:", "a path may hold an invite's code") })
	apptest.Background(t, nginx)
	porttest.AwaitListener(t, addr)
	return addr
}

func TestTwoReplicasBehindNginx(t *testing.T) {
	if flags := os.Getenv(replicaFlags); flags != "" {
		serveAsProcess(t, flags)
		return
	}
	t.Parallel()
	database, redis := postgrestest.Start(t), redistest.Start(t)
	flags := onPostgres(database.URL, "redis="+redis.URL, "public-url=http://example.com", "trusted-proxies=127.0.0.1",
		"messages-per-min=1000000", "api-calls-per-min=1000000", "connections-per-min=1000000")
	survivor := apptest.Start(t, flags...)
	second, process := startProcess(t, flags)
	balancer := startBalancer(t, survivor.Addr, second)
	s := survivor.Wire().At("example.com")
	s.HTTP.Transport.(*http.Transport).DialContext = func(ctx context.Context, network, _ string) (net.Conn, error) {
		return new(net.Dialer).DialContext(ctx, network, balancer)
	}

	// connect returns a socket of a key on each replica.
	connect := func(key *protocol.Signer) (near, far *Client) {
		before := len(s.Hub.Sessions(s.Community))
		near = s.Connect(key)
		isNear := len(s.Hub.Sessions(s.Community)) > before
		if far = s.Connect(key); !isNear {
			near, far = far, near
		}
		require.Len(t, s.Hub.Sessions(s.Community), before+1)
		return near, far
	}
	near, far := connect(s.Owner)
	near.Subscribe("notes", F{"kinds": L{1}})
	far.Subscribe("notes", F{"kinds": L{1}})
	for _, sender := range []*Client{near, far} {
		id := sender.Publish(1, fmt.Sprintf("from %p", sender)).ID
		require.Equal(t, id, near.Take("EVENT", "notes")[2].Get("id").Str)
		require.Equal(t, id, far.Take("EVENT", "notes")[2].Get("id").Str)
	}

	request := s.Request(s.Owner, http.MethodPost, "/query", L{F{"kinds": L{1}}})
	require.Equal(t, map[int]int{http.StatusOK: 1, http.StatusUnauthorized: 9}, Race(10, func() int {
		return s.Send(request).Status
	}), "a token works once")

	code := s.Invite(F{"max_uses": 3})
	claims := Race(40, func() string { return s.Claim(protocol.NewSigner(), code).Get("status").Str })
	require.Equal(t, map[string]int{"joined": 3, "": 37}, claims)
	members, err := api.ListMembers.Call(t.Context(), survivor, nil)
	require.NoError(t, err)
	require.Len(t, members, 1+3)

	_, guest := connect(s.Member())
	asked := time.Now()
	require.NoError(t, api.RemoveMember.Do(t.Context(), survivor, api.Removal{Key: guest.Key.Public()}))
	require.Equal(t, member.ErrNotMember.Text, guest.Ended().Reason, "by the news of it, not for lack of news")
	t.Logf("the other replica closed the socket %v after the removal was asked for", time.Since(asked))

	// Each fault strikes while four writers are at work.
	var (
		mu           sync.Mutex
		acknowledged []string
		writers      sync.WaitGroup
	)
	writing, stop := context.WithCancel(t.Context())
	defer writers.Wait()
	defer stop()
	for w := range 4 {
		writers.Go(func() {
			for n := 0; writing.Err() == nil; n++ {
				e := s.Sign(s.Owner, Draft(1, fmt.Sprint(w, n)))
				if !s.Post(s.Owner, "/events", e).Get("accepted").Bool() {
					time.Sleep(50 * time.Millisecond)
					continue
				}
				mu.Lock()
				acknowledged = append(acknowledged, e.ID)
				mu.Unlock()
			}
		})
	}
	count := func() int {
		mu.Lock()
		defer mu.Unlock()
		return len(acknowledged)
	}
	for _, fault := range []func(){
		func() {},
		func() { redis.Stop(); redis.Resume() },
		func() { database.Stop(); database.Resume() },
		func() { require.NoError(t, process.Kill()) },
	} {
		fault()
		enough := count() + 20
		require.Eventually(t, func() bool { return count() >= enough }, Patience, 5*time.Millisecond)
	}
	stop()
	writers.Wait()
	for _, id := range acknowledged {
		require.Len(t, s.Query(s.Owner, F{"ids": L{id}}), 1)
	}
}
