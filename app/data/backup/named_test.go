package backup_test

import (
	"archive/zip"
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/app/apptest"
	"github.com/skep-relay/skep/app/control/api"
	"github.com/skep-relay/skep/app/daemon"
	"github.com/skep-relay/skep/app/data/transfer"
	"github.com/skep-relay/skep/relay/base/community"
	"github.com/skep-relay/skep/relay/base/history"
	"github.com/skep-relay/skep/relay/core/ingest"
	"github.com/skep-relay/skep/relay/feature/member"
	"github.com/skep-relay/skep/relay/protocol"
	"github.com/skep-relay/skep/relay/relaytest/mediatest"
)

func unzipped(t *testing.T, skep *apptest.Skep, what api.WholeExport) fs.FS {
	var archive bytes.Buffer
	require.NoError(t, skep.Export(t.Context(), what, &archive))
	return must(zip.NewReader(bytes.NewReader(archive.Bytes()), int64(archive.Len())))
}

func TestARunRepeatsFromANamedSnapshot(t *testing.T) {
	t.Parallel()
	skep, ctx := apptest.Start(t), t.Context()
	m, baseline := populate(t, skep), api.ByName{Name: "Baseline"}
	taken := must(api.TakeNamedSnapshot.Call(ctx, skep, baseline))
	for _, name := range []string{"baseline", "../up", "a/b", "a.DB", "a.", " "} {
		require.Error(t, api.TakeNamedSnapshot.Do(ctx, skep, api.ByName{Name: name}), name)
	}

	for range 4 {
		skep.Clock.Advance(time.Second)
		must(api.TakeSnapshot.Call(ctx, skep, nil))
	}
	require.Equal(t, taken, snapshots(t, skep)[3])

	// This run posts and pushes, and then trades its file for another.
	m.requireAtHome(t, skep)
	must(api.DeleteFile.Call(ctx, skep, api.ByHash{SHA256: m.File}))
	later := mediatest.Upload(skep.Wire(), m.member(), mediatest.PNG(2, 2)).Get("sha256").Str
	require.Empty(t, must(api.RestoreSnapshot.Consequences(ctx, skep, baseline)))
	run := filepath.Base(must(api.RestoreSnapshot.Call(ctx, skep, baseline)).SetAside)

	exported := unzipped(t, skep, api.WholeExport{From: run, Selection: api.Selection{Format: transfer.Zip}})
	require.Contains(t, string(must(fs.ReadFile(exported, "messages.csv"))), ",builds (automated),built,")
	require.Equal(t, []string{"files/" + later + ".png"}, must(fs.Glob(exported, "files/*")))

	skep.Clock.Advance(time.Second)
	m.requireAtHome(t, skep)

	// A copy outlives the snapshot, which the second run has not changed.
	saved := api.ByName{Name: filepath.Join(t.TempDir(), "saved")}
	require.NoError(t, os.CopyFS(saved.Name, os.DirFS(taken.Location())))
	must(api.DeleteSnapshot.Call(ctx, skep, baseline))
	require.NoDirExists(t, taken.Location())
	require.ErrorContains(t, api.DeleteSnapshot.Do(ctx, skep, saved), "there is no snapshot")
	require.ErrorContains(t, api.RestoreSnapshot.Do(ctx, apptest.Start(t), saved), "another relay")

	must(api.RestoreSnapshot.Call(ctx, skep, saved))
	skep.Clock.Advance(time.Second)
	m.requireAtHome(t, skep)

	must(api.RestoreSnapshot.Call(ctx, skep, api.ByName{Name: run}))
	require.Equal(t, later, mediatest.Hash([]byte(mediatest.Read(skep.Wire(), m.member(), later).Body)))
}

func TestAnAuthorsExportHasAllTheirKeysAndNobodyElses(t *testing.T) {
	t.Parallel()
	skep, ctx := apptest.Start(t), t.Context()
	wire := skep.Wire()
	old, bob, rejoined := wire.Member(), wire.Member(), protocol.NewSigner()
	open, gone := wire.Connect(bob).CreateChannel("open"), wire.Connect(bob).CreateChannel("open")

	wire.Connect(bob).Publish(9, "not hers", "h|"+open)
	mediatest.Upload(wire, bob, mediatest.PNG(1, 1))
	mediatest.Upload(wire, bob, mediatest.PNG(2, 2))
	hers := mediatest.Upload(wire, old, mediatest.PNG(2, 2)).Get("sha256").Str
	wire.Connect(old).Publish(9, "before", "h|"+gone)
	must(api.DeleteChannel.Call(ctx, skep, api.ByChannel{Channel: gone}))

	require.NoError(t, skep.Daemon.Use(func(in *daemon.Instance) error {
		return in.Pipeline.Operate(ctx, community.First, func(tx *ingest.Tx) error {
			return tx.Roster().Depart(member.Departure{From: old.Public(), To: rejoined.Public()})
		})
	}))
	wire.Connect(rejoined).Publish(9, "after", "h|"+open)

	for _, key := range []string{old.Public(), protocol.Npub(rejoined.Public())} {
		exported := unzipped(t, skep, api.WholeExport{Selection: api.Selection{Author: key}})
		for _, name := range []string{"events.jsonl", "messages.csv"} {
			text := string(must(fs.ReadFile(exported, name)))
			require.Regexp(t, "(?s)before.*after", text)
			require.NotContains(t, text, "not hers")
		}

		require.Len(t, must(fs.Glob(exported, "files/*")), 1)
		require.Equal(t, hers, mediatest.Hash(must(fs.ReadFile(exported, "files/"+hers+".png"))))
	}

	require.NoError(t, os.Remove(must(filepath.Glob(filepath.Join(skep.Dir, "files", "*", hers)))[0]))
	ofOld := api.WholeExport{Selection: api.Selection{Author: old.Public()}}
	require.ErrorContains(t, skep.Export(ctx, ofOld, new(bytes.Buffer)), hers)
}

func TestAnExportOfASnapshotListsTheLatestOfManyMembers(t *testing.T) {
	t.Parallel()
	skep, ctx := apptest.Start(t), t.Context()

	var latest string
	for range history.ShortList + 2 {
		latest = skep.Wire().Member().Public()
	}
	taken := must(api.TakeSnapshot.Call(ctx, skep, nil))

	var lines bytes.Buffer
	require.NoError(t, skep.Export(ctx, api.WholeExport{From: taken.Name}, &lines))
	require.Contains(t, lines.String(), `["member","`+latest+`"`)
}
