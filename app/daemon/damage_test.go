package daemon_test

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/app/apptest"
	"github.com/skep-relay/skep/app/config"
	"github.com/skep-relay/skep/app/daemon"
	"github.com/skep-relay/skep/app/host/datadir"
	"github.com/skep-relay/skep/relay/protocol"
	. "github.com/skep-relay/skep/relay/relaytest"
	"github.com/skep-relay/skep/storage/postgres/postgrestest"
)

func TestAMigrationLeavesOutADamagedEventAndNamesIt(t *testing.T) {
	skep, url := apptest.Start(t), postgrestest.URL(t)
	member := skep.Wire().Member()
	client := skep.Wire().Connect(member)
	sound, damaged := client.Publish(protocol.KindNote, "sound"), client.Publish(protocol.KindNote, "honey")
	skep.Stop()

	database := filepath.Join(skep.Dir, "skep.db")
	file, err := os.ReadFile(database)
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(database, bytes.ReplaceAll(file, []byte(`"honey"`), []byte(`"hooey"`)), 0o600))

	done, err := migration(t, skep, url).Run(t.Context())
	require.NoError(t, err)
	require.Contains(t, done.Damage, "leaves out the events "+damaged.ID)

	require.NoError(t, skep.Restart("database="+url))
	require.Equal(t, []string{sound.ID}, IDs(skep.Wire().Query(member, F{"kinds": L{protocol.KindNote}})))
}

type logHook func(line []byte)

func (h logHook) Write(line []byte) (int, error) {
	h(line)
	return len(line), nil
}

func TestARelayThatListensIsRunningBeforeItsStartHasEnded(t *testing.T) {
	cfg, err := config.Load(config.Sources{Flags: map[string]string{"key-store": "file", "listen": "127.0.0.1:0"}})
	require.NoError(t, err)

	var d *daemon.Daemon
	running := false
	d = daemon.New(daemon.Options{Dir: t.TempDir(), Config: cfg, Log: logHook(func(line []byte) {
		if bytes.Contains(line, []byte("relay started")) {
			running = d.Running()
		}
	})})

	require.NoError(t, d.Start(t.Context(), func(*datadir.Dir) error { return nil }))
	require.NoError(t, d.Close())
	require.True(t, running)
}
