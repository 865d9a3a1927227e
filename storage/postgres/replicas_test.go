package postgres_test

import (
	"context"
	"io"
	"net"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/relay/protocol"
	"github.com/skep-relay/skep/storage/postgres"
	"github.com/skep-relay/skep/storage/postgres/postgrestest"
)

func TestOneReplicaAtATimeChangesAFile(t *testing.T) {
	t.Parallel()
	url, key := postgrestest.URL(t), protocol.NewSigner().Public()
	var replicas [2]*postgres.DB
	for i := range replicas {
		db, err := postgres.Open(t.Context(), url, key)
		require.NoError(t, err)
		defer db.Close()
		replicas[i] = db
	}
	unlock, err := replicas[0].Lock(t.Context(), "file")
	require.NoError(t, err)
	brief, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond)
	defer cancel()
	_, err = replicas[1].Lock(brief, "file")
	require.Error(t, err)
	unlock()
	unlock, err = replicas[1].Lock(t.Context(), "file")
	require.NoError(t, err)
	unlock()
}

func TestAWriterThatIsCutOffMidwayFailsAndGoesOn(t *testing.T) {
	t.Parallel()
	url := postgrestest.URL(t)
	db, err := postgres.Open(t.Context(), url+"&application_name=cut_off", protocol.NewSigner().Public())
	require.NoError(t, err)
	defer db.Close()
	batch, err := db.Begin(t.Context())
	require.NoError(t, err)
	_, err = batch.In(0).Replicas.Latest()
	require.NoError(t, err)
	postgrestest.Exec(t, url,
		"SELECT pg_terminate_backend(pid, 60000) FROM pg_stat_activity WHERE application_name = 'cut_off'")
	_, err = batch.In(0).Replicas.Latest()
	require.Error(t, err)
	require.Error(t, batch.Commit())
	batch, err = db.Begin(t.Context())
	require.NoError(t, err)
	require.NoError(t, batch.Commit())
}

func TestALeaseIsTakenBackFromAConnectionThatWasLost(t *testing.T) {
	t.Parallel()
	url, key := postgrestest.URL(t), protocol.NewSigner().Public()
	server := postgrestest.Connect(t, url).PgConn().Conn().RemoteAddr().String()
	router, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	defer router.Close()
	accepted := make(chan net.Conn, 100)
	go func() { // Like a router that has forgotten a connection, it tells the server of no end.
		for near, err := router.Accept(); err == nil; near, err = router.Accept() {
			if far, err := net.Dial("tcp", server); err == nil {
				defer far.Close()
				accepted <- near
				go func() { _, _ = io.Copy(far, near) }()
				go func() { _, _ = io.Copy(near, far) }()
			}
		}
	}()
	db, err := postgres.Open(t.Context(), strings.Replace(url, server, router.Addr().String(), 1), key)
	require.NoError(t, err)
	defer db.Close()
	lease, err := db.TakeLease(t.Context(), false)
	require.NoError(t, err)
	defer lease.Close()

	watcher := postgrestest.Connect(t, url)
	holder := func() (pid int) {
		_ = watcher.QueryRow(t.Context(), `SELECT pid FROM pg_locks
			WHERE locktype = 'advisory' AND granted AND classid = 'skep_relay'::regclass`).Scan(&pid)
		return pid
	}
	first := holder()
	require.NotZero(t, first)
	for len(accepted) > 0 {
		require.NoError(t, (<-accepted).Close())
	}
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	kept := make(chan error, 1)
	go func() { kept <- lease.Keep(ctx) }()
	require.Eventually(t, func() bool {
		pid := holder()
		return pid != 0 && pid != first || len(kept) > 0
	}, time.Minute, 20*time.Millisecond)
	stop()
	require.NoError(t, <-kept)
}
