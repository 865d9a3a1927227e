package backup_test

import (
	"bytes"
	"database/sql"
	"io/fs"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/pressly/goose/v3"
	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/app/apptest"
	"github.com/skep-relay/skep/app/control/api"
	"github.com/skep-relay/skep/app/daemon"
	"github.com/skep-relay/skep/app/data/backup"
	"github.com/skep-relay/skep/app/doctor"
	"github.com/skep-relay/skep/app/problem"
	"github.com/skep-relay/skep/migrations"
	. "github.com/skep-relay/skep/relay/relaytest"
	"github.com/skep-relay/skep/storage/sqlite"
)

func snapshots(t *testing.T, skep *apptest.Skep) []backup.Snapshot {
	return must(api.ListBackups.Call(t.Context(), skep, nil)).Snapshots
}

func TestADailySnapshotIsTakenAndThreeAreKept(t *testing.T) {
	t.Parallel()
	skep := apptest.Start(t)
	manual := must(api.TakeSnapshot.Call(t.Context(), skep, nil))
	due := func(after time.Duration) (due bool) {
		require.NoError(t, skep.Daemon.Use(func(in *daemon.Instance) (err error) {
			due, err = backup.SnapshotDue(in.Folder, in.DatabaseFile, skep.Clock.Now().Add(after))
			return err
		}))
		return due
	}
	require.False(t, due(48*time.Hour), "nothing has changed")
	var days []int64
	for range 4 {
		skep.Wire().Member()
		require.False(t, due(23*time.Hour))
		skep.Clock.Advance(24 * time.Hour)
		days = append(days, skep.Clock.Now().Unix())
		require.Eventually(t, func() bool {
			list := snapshots(t, skep)
			return list[0].TakenAt == skep.Clock.Now().Unix() && len(list) <= 4
		}, Patience, time.Millisecond)
	}
	var kept []int64
	for _, s := range snapshots(t, skep) {
		kept = append(kept, s.TakenAt)
	}
	require.Equal(t, []int64{days[3], days[2], days[1], manual.TakenAt}, kept)
}

func TestASnapshotComesBeforeAMigration(t *testing.T) {
	t.Parallel()
	skep := apptest.Start(t)
	skep.Stop()
	database := filepath.Join(skep.Dir, "skep.db")
	require.NoError(t, os.Remove(database))
	db := must(sql.Open("sqlite", database))
	must(must(goose.NewProvider(goose.DialectSQLite3, db, must(fs.Sub(migrations.FS, "sqlite")))).UpTo(t.Context(), 1))
	require.NoError(t, db.Close())

	blocker := filepath.Join(skep.Dir, backup.SnapshotFolder)
	require.NoError(t, os.WriteFile(blocker, nil, 0o600))
	require.ErrorContains(t, skep.Restart(), "was not upgraded")
	require.True(t, must(sqlite.Outdated(t.Context(), database)))

	require.NoError(t, os.Remove(blocker))
	require.NoError(t, skep.Restart())
	before := snapshots(t, skep)[0]
	require.Equal(t, backup.Upgrade, before.Reason)
	require.True(t, must(sqlite.Outdated(t.Context(), before.Path)))
	require.False(t, must(sqlite.Outdated(t.Context(), database)))

	// Had it failed midway, each start would take another, of a format that the old Skep refuses.
	for range 4 {
		skep.Clock.Advance(time.Second)
		require.NoError(t, skep.Daemon.Use(func(in *daemon.Instance) error {
			_, err := in.Snapshot(t.Context(), backup.Upgrade)
			return err
		}))
	}
	require.Equal(t, []backup.Snapshot{before}, snapshots(t, skep)[1:])
}

func TestADamagedDatabaseIsKeptAndItsSnapshotNamed(t *testing.T) {
	t.Parallel()
	skep := apptest.Start(t)
	m := populate(t, skep)
	database := filepath.Join(skep.Dir, "skep.db")
	skep.Stop()
	sound := must(os.ReadFile(database))
	require.NoError(t, os.Remove(database))
	require.ErrorContains(t, skep.Restart(), "There is no snapshot")
	require.NoFileExists(t, database)

	require.NoError(t, os.WriteFile(database, sound, 0o600))
	require.NoError(t, skep.Restart())
	skep.Clock.Advance(time.Second)
	latest := must(api.TakeSnapshot.Call(t.Context(), skep, nil))
	var damaged []byte
	for _, damaged = range [][]byte{
		{}, sound[:100], sound[:len(sound)/2], make([]byte, len(sound)), bytes.Repeat([]byte("junk"), 4096),
	} {
		skep.Stop()
		require.NoError(t, os.WriteFile(database, damaged, 0o600))
		p := problem.From(skep.Restart())
		require.NotNil(t, p, "it started on %d bytes", len(damaged))
		require.Equal(t, problem.DatabaseDamaged, p.Kind, p.Message)
		require.Contains(t, p.Fix, latest.Path)
		require.Contains(t, finding(t, skep, "relay").Text, latest.Path)
		require.Equal(t, damaged, must(os.ReadFile(database)))
	}

	_, err := api.RestoreSnapshot.Call(t.Context(), skep, api.ByName{Name: "../skep"})
	require.ErrorContains(t, err, "there is no snapshot")
	restored := must(api.RestoreSnapshot.Call(t.Context(), skep, api.ByName{Name: latest.Name}))
	require.Equal(t, damaged, must(os.ReadFile(filepath.Join(restored.SetAside, "skep.db"))))
	m.requireAtHome(t, skep)
}

func TestDamageThatAStartMissesIsFoundAndNeverCopied(t *testing.T) {
	t.Parallel()
	skep, ctx := apptest.Start(t), t.Context()
	sound := must(api.TakeSnapshot.Call(ctx, skep, nil))
	skep.Stop()
	database := filepath.Join(skep.Dir, "skep.db")
	db := must(sql.Open("sqlite", database))
	var page, size int64
	const query = `SELECT rootpage, page_size FROM sqlite_schema, pragma_page_size WHERE name = 'tickets'`
	require.NoError(t, db.QueryRowContext(ctx, query).Scan(&page, &size))
	require.NoError(t, db.Close())
	content := must(os.ReadFile(database))
	clear(content[(page-1)*size : page*size])
	require.NoError(t, os.WriteFile(database, content, 0o600))
	require.NoError(t, skep.Restart())

	fault := finding(t, skep, "database")
	require.Equal(t, doctor.Fault, fault.Severity)
	require.Contains(t, fault.Text, sound.Path)
	skep.Clock.Advance(time.Second)
	_, err := api.TakeSnapshot.Call(ctx, skep, nil)
	require.ErrorContains(t, err, "is damaged")
	require.Equal(t, "backup", must(api.ListAttention.Call(ctx, skep, nil))[0].Check)
	require.Equal(t, []backup.Snapshot{sound}, snapshots(t, skep))
	_, err = skep.BackUp(ctx, filepath.Join(t.TempDir(), "skep.age"), passphrase)
	require.ErrorContains(t, err, "is damaged")
}

func TestTheDoctorFindsMissingFilesAndRepositories(t *testing.T) {
	t.Parallel()
	skep := apptest.Start(t)
	m := populate(t, skep)
	file := must(filepath.Glob(filepath.Join(skep.Dir, "files", "*", m.File)))
	require.NoError(t, os.Truncate(file[0], 3))
	require.Contains(t, finding(t, skep, "files").Text, m.File)
	require.NoError(t, os.Remove(file[0]))
	fault := finding(t, skep, "files")
	require.Equal(t, doctor.Fault, fault.Severity)
	require.NoError(t, skep.Apply(t.Context(), *fault.Fix))
	require.Equal(t, doctor.Fine, finding(t, skep, "files").Severity)

	require.NoError(t, os.RemoveAll(filepath.Join(skep.Dir, "git")))
	require.Contains(t, finding(t, skep, "repositories").Text, `"site" has lost its commits`)
}
