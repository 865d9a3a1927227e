package faults

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"filippo.io/age"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/skep-relay/skep/relay/protocol"
	. "github.com/skep-relay/skep/relay/relaytest"
)

var dataLimits = []limit{
	{name: "Backup: the memory that its passphrase takes to try; its manifest", try: func(s *skep) {
		const fromTheFuture = `{"format":1000}` // which is refused only once it has been read
		require.Contains(s.T, s.restore(s.archive(padded(fromTheFuture, 1<<20))), "newer Skep")
		require.Contains(s.T, s.restore(s.archive(padded(fromTheFuture, 1<<20+1))), "not a backup")
		tooCostly := bytes.Replace(s.archive(fromTheFuture), []byte(" 1\n"), []byte(" 21\n"), 1)
		require.Contains(s.T, s.restore(tooCostly), "altered")
	}},

	{name: "Operator: a line of an import; how far ahead its event is dated", try: func(s *skep) {
		line := func(ahead time.Duration, size int) string {
			e := protocol.NewSigner().Sign(Draft(protocol.KindNote, ""), time.Now().Add(ahead))
			return "{" + padded("", size-len(e.Raw)) + string(e.Raw[1:]) + "\n"
		}
		cmd := capped(s.dir, "import", "--json")
		ahead := line(900*time.Second, 1000) + line(900*time.Second+Patience, 1000)
		cmd.Stdin = strings.NewReader(line(0, 2<<20) + line(0, 2<<20+1) + ahead)
		report, err := cmd.Output()
		require.Error(s.T, err)
		require.Equal(s.T, "[2,[2,4]]", gjson.GetBytes(report, "[imported,skipped.#.line]").Raw, string(report))
	}},
}

const passphrase = "beeswax"

// archive returns a backup that has only a manifest, and the cheapest work factor.
func (s *skep) archive(manifest string) []byte {
	recipient, err := age.NewScryptRecipient(passphrase)
	require.NoError(s.T, err)
	recipient.SetWorkFactor(1)
	var file bytes.Buffer
	sealed, err := age.Encrypt(&file, recipient)
	require.NoError(s.T, err)
	zipped := gzip.NewWriter(sealed)
	w := tar.NewWriter(zipped)
	require.NoError(s.T, w.WriteHeader(&tar.Header{Name: "backup.json", Size: int64(len(manifest))}))
	_, err = io.WriteString(w, manifest)
	require.NoError(s.T, errors.Join(err, w.Close(), zipped.Close(), sealed.Close()))
	return file.Bytes()
}

// restore returns why a backup is refused.
func (s *skep) restore(archive []byte) string {
	file := filepath.Join(s.T.TempDir(), "backup")
	require.NoError(s.T, os.WriteFile(file, archive, 0o600))
	cmd := capped(s.T.TempDir(), "restore", file)
	cmd.Env = append(cmd.Env, "SKEP_BACKUP_PASSPHRASE="+passphrase)
	output, err := cmd.CombinedOutput()
	require.Error(s.T, err)
	return string(output)
}
