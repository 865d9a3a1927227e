package backup_test

import (
	"archive/zip"
	"encoding/json"
	"errors"
	"flag"
	"io"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/app/apptest"
	"github.com/skep-relay/skep/app/data/backup"
	"github.com/skep-relay/skep/app/host/datadir"
)

var newFixture = flag.String("new-fixture", "",
	"first keep a data folder and a backup of this version in testdata/`NAME`")

// TestEveryEarlierVersionsDataOpens holds the promise of an upgrade. A fixture is never
// made again once released: if one fails, it is the code that has broken.
func TestEveryEarlierVersionsDataOpens(t *testing.T) {
	t.Parallel()
	if *newFixture != "" {
		writeFixture(t, filepath.Join("testdata", *newFixture))
	}
	fixtures := must(os.ReadDir("testdata"))
	require.NotEmpty(t, fixtures)
	for _, entry := range fixtures {
		fixture := filepath.Join("testdata", entry.Name())
		var m team
		require.NoError(t, json.Unmarshal(must(os.ReadFile(filepath.Join(fixture, "team.json"))), &m))
		t.Run(entry.Name()+"/folder", func(t *testing.T) {
			dir, folder := t.TempDir(), must(zip.OpenReader(filepath.Join(fixture, "folder.zip")))
			defer folder.Close()
			require.NoError(t, os.CopyFS(dir, folder))
			m.requireWhole(t, m.startOn(t, dir))
		})
		t.Run(entry.Name()+"/backup", func(t *testing.T) {
			dir := t.TempDir()
			must(restoreInto(t, dir, filepath.Join(fixture, "backup.age"), passphrase, false))
			m.requireWhole(t, m.startOn(t, dir))
		})
	}
}

func (m team) requireWhole(t *testing.T, skep *apptest.Skep) {
	if m.Everything == nil { // the first fixture has only a team
		m.requireAtHome(t, skep)
		return
	}
	m.Everything.requireShown(t, skep)
	m.requireAtHome(t, skep)
	m.Everything.requireInForce(t, skep, m)
}

func writeFixture(t *testing.T, fixture string) {
	require.NoError(t, os.Mkdir(fixture, 0o750))
	skep := apptest.Start(t)
	m := populate(t, skep)
	m.Everything = addEverything(t, skep, m)
	require.NoError(t,
		os.WriteFile(filepath.Join(fixture, "team.json"), append(must(json.MarshalIndent(m, "", "  ")), '\n'), 0o600))
	require.NoError(t, os.WriteFile(filepath.Join(fixture, "backup.age"), must(os.ReadFile(backUp(t, skep))), 0o600))
	skep.Stop()
	require.NoError(t, os.Remove(filepath.Join(skep.Dir, "skep.reserve")))           // large, and only filler
	require.NoError(t, backup.Made{MadeAt: m.At, Path: "backup.age"}.Note(skep.Dir)) // with no path of this computer
	require.NoError(t, datadir.WriteFrom(filepath.Join(fixture, "folder.zip"), func(file io.Writer) error {
		w := zip.NewWriter(file)
		return errors.Join(w.AddFS(os.DirFS(skep.Dir)), w.Close())
	}))
}
