package postgres_test

import (
	"context"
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
	_, err = batch.In(0).Ledger.Latest()
	require.NoError(t, err)
	postgrestest.Exec(t, url, "SELECT pg_terminate_backend(pid, 60000) FROM pg_stat_activity WHERE application_name = 'cut_off'")
	_, err = batch.In(0).Ledger.Latest()
	require.Error(t, err)
	require.Error(t, batch.Commit())
	batch, err = db.Begin(t.Context())
	require.NoError(t, err)
	require.NoError(t, batch.Commit())
}
