package backup_test

import (
	"bytes"
	"database/sql"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/app/apptest"
	"github.com/skep-relay/skep/app/control/api"
	"github.com/skep-relay/skep/app/data/backup"
	"github.com/skep-relay/skep/app/doctor"
	"github.com/skep-relay/skep/app/problem"
	"github.com/skep-relay/skep/relay/protocol"
	. "github.com/skep-relay/skep/relay/relaytest"
	"github.com/skep-relay/skep/relay/relaytest/mediatest"
)

// alter stops a Skep, changes the bytes of its database, and returns the outcome of the next start.
func alter(t *testing.T, skep *apptest.Skep, change func([]byte) []byte) error {
	skep.Stop()
	database := filepath.Join(skep.Dir, "skep.db")
	require.NoError(t, os.WriteFile(database, change(must(os.ReadFile(database))), 0o600))
	return skep.Restart()
}

// flip changes one bit at the start of each event's content, which spoils its JSON.
func flip(events ...*protocol.Event) func([]byte) []byte {
	return func(file []byte) []byte {
		for _, e := range events {
			start := e.Content[:min(len(e.Content), 12)]
			file = bytes.ReplaceAll(file, []byte(`"content":"`+start), []byte(`"content":#`+start))
		}
		return file
	}
}

// note publishes one a second after the last.
func note(skep *apptest.Skep, client *Client, text string) *protocol.Event {
	skep.Clock.Advance(time.Second)
	return client.Publish(protocol.KindNote, text, "t|bees")
}

func TestAFlippedBitCostsOnlyItsEvent(t *testing.T) {
	t.Parallel()
	skep, ctx := apptest.Start(t), t.Context()
	m := populate(t, skep)
	client := skep.Wire().Connect(m.member())
	oldest, saved := note(skep, client, "oldest"), note(skep, client, "in a snapshot")
	sound, archive := must(api.TakeSnapshot.Call(ctx, skep, nil)), backUp(t, skep)
	large, lost := note(skep, client, strings.Repeat("large ", 700)), note(skep, client, "in no snapshot")
	newest := note(skep, client, "newest")
	profile := client.Publish(protocol.KindProfile, "{}")
	require.NoError(t, alter(t, skep, flip(saved, large, lost, profile)))

	wire, notes := skep.Wire(), F{"kinds": L{protocol.KindNote}}
	client = wire.Connect(m.member())
	require.Equal(t, []string{newest.ID, oldest.ID}, IDs(wire.Query(m.member(), notes)))
	require.Equal(t, []string{newest.ID, oldest.ID},
		IDs(client.Query(F{"kinds": notes["kinds"], "#t": L{"bees"}, "limit": 2})))
	require.Contains(t, skep.Log.String(), lost.ID)
	require.Contains(t, must(api.ListAttention.Call(ctx, skep, nil))[0].Text, lost.ID)

	var export strings.Builder
	require.ErrorContains(t, skep.Export(ctx, api.WholeExport{}, &export), lost.ID)
	require.Contains(t, export.String(), newest.ID)
	require.NotContains(t, export.String(), lost.ID)

	skep.Clock.Advance(time.Second)
	profile = client.Publish(protocol.KindProfile, `{"name":"Bea"}`)
	require.Equal(t, []string{profile.ID},
		IDs(client.Query(F{"kinds": L{protocol.KindProfile}, "authors": L{profile.PubKey}})))

	_, err := api.TakeSnapshot.Call(ctx, skep, nil)
	require.ErrorContains(t, err, lost.ID)
	require.Equal(t, []backup.Snapshot{sound}, snapshots(t, skep))

	before := must(os.ReadFile(archive))
	made := must(skep.BackUp(ctx, archive, passphrase))
	require.Equal(t, before, must(os.ReadFile(archive)))
	require.Equal(t, "skep.damaged.age", filepath.Base(made.Path))
	require.Contains(t, made.Damage[0], lost.ID)
	dir := t.TempDir()
	must(restoreInto(t, dir, made.Path, passphrase, false))
	m.requireAtHome(t, m.startOn(t, dir))

	fault := finding(t, skep, "database")
	require.Equal(t, doctor.Fault, fault.Severity)
	require.Contains(t, fault.Text, saved.ID)

	repaired := must(api.Repair.Call(ctx, skep, nil))
	require.Equal(t, []string{saved.ID}, repaired.Mended)
	require.ElementsMatch(t, []string{large.ID, lost.ID}, repaired.Lost)
	require.Equal(t, http.StatusOK, skep.Wire().Post(m.member(), "/events", lost).Status, "it can be sent again")
	require.Equal(t, []string{newest.ID, lost.ID, saved.ID, oldest.ID}, IDs(skep.Wire().Query(m.member(), notes)))
	require.Equal(t, archive, must(skep.BackUp(ctx, archive, passphrase)).Path)
	m.requireAtHome(t, skep)
}

// pageOf returns where the last leaf of a table or index lies in a stopped Skep's database.
func pageOf(t *testing.T, skep *apptest.Skep, name string) (start, end int) {
	skep.Stop()
	db := must(sql.Open("sqlite", filepath.Join(skep.Dir, "skep.db")))
	defer db.Close()

	const query = `SELECT (pageno - 1) * pgsize, pageno * pgsize FROM dbstat
		WHERE name = ? AND pagetype = 'leaf' ORDER BY path DESC`
	require.NoError(t, db.QueryRowContext(t.Context(), query, name).Scan(&start, &end))
	return start, end
}

func TestARepairKeepsAllThatIsSound(t *testing.T) {
	t.Parallel()
	skep, ctx := apptest.Start(t), t.Context()
	m := populate(t, skep)
	client := skep.Wire().Connect(m.member())
	var notes []string
	for range 30 {
		notes = append(notes, note(skep, client, "filler").ID)
	}

	for _, name := range []string{
		"events", "events_by_kind", "event_tags", "search_queue", "search_data", "sqlite_autoindex_events_1",
	} {
		start, end := pageOf(t, skep, name)
		_ = alter(t, skep, func(file []byte) []byte { // It may not start.
			clear(file[start:end])
			return file
		})

		var served []*protocol.Event
		if name == "events" {
			served = skep.Wire().Query(m.member(), F{"kinds": L{protocol.KindNote}})
			require.ErrorContains(t, skep.Export(ctx, api.WholeExport{}, io.Discard), notes[29])
		}

		repaired := must(api.Repair.Call(ctx, skep, nil))
		require.Nil(t, repaired.Problem, name)
		require.Equal(t, name == "events", len(repaired.Lost) > 0, name)
		require.Less(t, len(repaired.Lost), 10)

		notes = slices.DeleteFunc(notes, func(id string) bool { return slices.Contains(repaired.Lost, id) })
		require.ElementsMatch(t, notes,
			IDs(skep.Wire().Query(m.member(), F{"kinds": L{protocol.KindNote}, "#t": L{"bees"}})), name)
		if name == "events" {
			require.ElementsMatch(t, notes, IDs(served), "before the repair")
		}
	}
	m.requireAtHome(t, skep)

	start, end := pageOf(t, skep, "audit_log")
	_ = alter(t, skep, func(file []byte) []byte {
		clear(file[start:end])
		return file
	})
	_, err := api.Repair.Call(ctx, skep, nil)
	require.ErrorContains(t, err, "its table audit_log cannot be read", "only events may be left out")
}

func TestARepairSignsALostListAgain(t *testing.T) {
	t.Parallel()
	skep := apptest.Start(t)
	member := skep.Wire().Member()
	private := skep.Wire().Connect(member).CreateChannel("private")
	metadata := F{"kinds": L{protocol.KindChannelMetadata}, "#d": L{private}}
	require.NoError(t, alter(t, skep, func(file []byte) []byte {
		return bytes.ReplaceAll(file, []byte(`["private"]`), []byte(`["privatd"]`))
	}))
	require.Empty(t, skep.Wire().Query(member, metadata))

	must(api.Repair.Call(t.Context(), skep, nil))
	require.Len(t, skep.Wire().Query(member, metadata), 1)
}

func TestACutFileIsNamedAndNeverCopied(t *testing.T) {
	t.Parallel()
	skep, ctx := apptest.Start(t), t.Context()
	m := populate(t, skep)
	note(skep, skep.Wire().Connect(m.member()), strings.Repeat("the end of the file ", 1000))
	require.NoError(t, alter(t, skep, func(file []byte) []byte { return file[:len(file)-100] }))

	require.Contains(t, finding(t, skep, "database").Text, "cut short")
	_, err := api.TakeSnapshot.Call(ctx, skep, nil)
	require.ErrorContains(t, err, "cut short")

	require.NoError(t, skep.Apply(ctx, *finding(t, skep, "damage").Fix))
	require.Equal(t, doctor.Fine, finding(t, skep, "database").Severity)
}

func TestAReadOnlyDatabaseDoesNotStart(t *testing.T) {
	t.Parallel()
	skep := apptest.Start(t)
	database := filepath.Join(skep.Dir, "skep.db")
	require.NoError(t, os.Chmod(database, 0o400))
	require.Contains(t, finding(t, skep, "damage").Text, "is read-only")
	require.NoError(t, os.Chmod(database, 0o600))

	// A file's mode would not stop root, but this does: the format that it takes to write.
	p := problem.From(alter(t, skep, func(file []byte) []byte {
		file[18] = 3
		return file
	}))
	require.Equal(t, problem.FolderUnwritable, p.Kind)
	require.Contains(t, finding(t, skep, "relay").Text, "is read-only")
}

func flipInFile(t *testing.T, path string) {
	content := must(os.ReadFile(path))
	content[len(content)/2] ^= 1
	require.NoError(t, os.Remove(path)) // Git's files are read-only.
	require.NoError(t, os.WriteFile(path, content, 0o600))
}

func TestAFlippedBitInAnUploadOrARepositoryIsFound(t *testing.T) {
	t.Parallel()
	skep, ctx := apptest.Start(t), t.Context()
	m, wire := populate(t, skep), skep.Wire()
	archive := backUp(t, skep)
	flipInFile(t, must(filepath.Glob(filepath.Join(skep.Dir, "files", "*", m.File)))[0])
	flipInFile(t, must(filepath.Glob(filepath.Join(skep.Dir, "git", "*.git", "objects", "pack", "*.pack")))[0])

	require.Contains(t, finding(t, skep, "files").Text, m.File)
	require.Contains(t, finding(t, skep, "repositories").Text, "is damaged")
	made := must(skep.BackUp(ctx, archive, passphrase))
	require.NotEqual(t, archive, made.Path)
	require.Len(t, made.Damage, 2)
	require.Equal(t, doctor.Warning, finding(t, skep, "backup").Severity)

	must(api.ChangeSettings.Call(ctx, skep, map[string]any{"file-reads": "link"}))
	request := must(http.NewRequestWithContext(ctx, http.MethodGet, wire.URL("/media/"+m.File), nil))
	reply := must(http.DefaultClient.Do(request))
	defer reply.Body.Close()
	_, err := io.ReadAll(reply.Body)
	require.ErrorIs(t, err, io.ErrUnexpectedEOF)

	require.Equal(t, http.StatusOK, mediatest.Upload(wire, m.member(), mediatest.PNG(8, 8)).Status)
	require.Equal(t, doctor.Fine, finding(t, skep, "files").Severity)
}
