package backup_test

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"time"

	"filippo.io/age"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/unicode/norm"

	"github.com/skep-relay/skep/app/apptest"
	"github.com/skep-relay/skep/app/config"
	"github.com/skep-relay/skep/app/control/api"
	"github.com/skep-relay/skep/app/control/client"
	"github.com/skep-relay/skep/app/daemon"
	"github.com/skep-relay/skep/app/data/backup"
	"github.com/skep-relay/skep/app/doctor"
	"github.com/skep-relay/skep/relay/protocol"
	. "github.com/skep-relay/skep/relay/relaytest"
	"github.com/skep-relay/skep/relay/relaytest/mediatest"
	"github.com/skep-relay/skep/relay/relaytest/porttest"
)

func TestABackupBringsTheSameRelayBackElsewhere(t *testing.T) {
	t.Parallel()
	old := apptest.Start(t)
	m := populate(t, old)
	require.Equal(t, doctor.Note, finding(t, old, "backup").Severity)

	// A member writes all through the backup.
	writer, done := old.Wire().Connect(m.member()), make(chan struct{})
	var writing sync.WaitGroup
	writing.Go(func() {
		for {
			select {
			case <-done:
				return
			default:
				writer.Try(protocol.KindNote, "meanwhile")
			}
		}
	})
	archive := backUp(t, old)
	close(done)
	writing.Wait()

	size := must(os.Stat(archive)).Size()
	require.Equal(t, &backup.Made{MadeAt: m.At, Path: archive, Size: size},
		must(api.ListBackups.Call(t.Context(), old, nil)).Last)
	require.Equal(t, doctor.Fine, finding(t, old, "backup").Severity)
	old.Clock.Advance(9 * 24 * time.Hour)
	require.Contains(t, finding(t, old, "backup").Text, "1 week ago")
	require.NotContains(t, old.Log.String(), passphrase)

	// The passphrase is pasted with a line's end, on a keyboard that composes accents otherwise.
	dir := filepath.Join(t.TempDir(), "new home")
	restored, err := restoreInto(t, dir, archive, backup.Passphrase(" "+norm.NFD.String(passphrase)+"\r\n"), false)
	require.NoError(t, err)
	require.Equal(t, daemon.Restored{MadeAt: m.At}, restored)
	m.requireAtHome(t, m.startOn(t, dir))
}

func TestARestoreSetsARunningRelayAsideOnlyIfAsked(t *testing.T) {
	t.Parallel()
	source, target := apptest.Start(t), apptest.Start(t)
	m, local := populate(t, source), target.Wire().Member()
	archive, localKey := backUp(t, source), must(api.GetStatus.Call(t.Context(), target, nil)).RelayPubkey

	_, err := restoreInto(t, target.Dir, archive, passphrase, false)
	require.ErrorContains(t, err, "--replace")
	_, err = restoreInto(t, target.Dir, archive, "wrong", true)
	require.ErrorContains(t, err, "the passphrase is wrong")
	target.Wire().Connect(local)

	restored, err := restoreInto(t, target.Dir, archive, passphrase, true)
	require.NoError(t, err)
	require.True(t, restored.Running)
	m.requireAtHome(t, target)
	require.False(t, target.Wire().Dial().Auth(local).Accepted)

	aside := m.startOn(t, restored.SetAside)
	require.Equal(t, localKey, must(api.GetStatus.Call(t.Context(), aside, nil)).RelayPubkey)
	aside.Wire().Connect(local)
}

func TestAnyCommandFinishesARestoreThatACrashCutOff(t *testing.T) {
	t.Parallel()
	skep := apptest.Start(t)
	key := must(api.GetStatus.Call(t.Context(), skep, nil)).RelayPubkey
	skep.Stop()
	swap := filepath.Join(skep.Dir, "skep.swap")
	require.NoError(t, os.Mkdir(swap, 0o700))
	require.NoError(t, os.Rename(filepath.Join(skep.Dir, "keys.json"), filepath.Join(swap, "keys.json")))
	require.NoError(t, os.WriteFile(filepath.Join(swap, "plan.json"), []byte(`{"in":["keys.json"]}`), 0o600))

	options := daemon.Options{Dir: skep.Dir, Config: must(config.Load(config.Sources{})), Log: t.Output()}
	operator := must(client.Connect(t.Context(), options))
	require.Equal(t, key, must(api.GetStatus.Call(t.Context(), operator, nil)).RelayPubkey)
	require.NoError(t, operator.Close())
}

// requireRefused tries an archive on a folder that has a relay, and on one that does not exist.
func requireRefused(t *testing.T, used string, archive []byte, passphrase backup.Passphrase, says string) {
	t.Helper()
	before, parent := contentsOf(t, used), t.TempDir()
	file := filepath.Join(t.TempDir(), "archive")
	require.NoError(t, os.WriteFile(file, archive, 0o600))
	for _, dir := range []string{used, filepath.Join(parent, "new")} {
		_, err := restoreInto(t, dir, file, passphrase, true)
		require.ErrorContains(t, err, says)
	}
	require.Equal(t, before, contentsOf(t, used))
	require.Empty(t, must(os.ReadDir(parent)))
}

func TestAnUnusableArchiveChangesNothingAndSaysWhy(t *testing.T) {
	t.Parallel()
	skep := apptest.Start(t)
	noise := make([]byte, 150<<10)
	_, _ = rand.Read(noise)
	wire := skep.Wire()
	require.Equal(t, 200, mediatest.Upload(wire, wire.Member(), append([]byte("notes"), noise...)).Status)
	whole := must(os.ReadFile(backUp(t, skep)))
	skep.Stop()
	const sealedChunk = 64<<10 + 16
	end := len(whole)

	requireRefused(t, skep.Dir, whole, "crème", "the passphrase is wrong")
	requireRefused(t, skep.Dir, whole, " \n", "needs a passphrase")
	requireRefused(t, skep.Dir, mediatest.PNG(8, 8), passphrase, "not a backup")
	for _, length := range []int{0, 10, 100, 160, 1000, end / 2, end - sealedChunk, end - 1} {
		t.Run(fmt.Sprint("cut at ", length), func(t *testing.T) {
			requireRefused(t, skep.Dir, whole[:length], passphrase, "cut short")
		})
	}
	for _, at := range []int{3, 27, 55, 130, 160, 1000, end / 2, end - 100, end - 1} {
		altered := slices.Clone(whole)
		altered[at] ^= 1
		t.Run(fmt.Sprint("altered at ", at), func(t *testing.T) {
			requireRefused(t, skep.Dir, altered, passphrase, "altered")
		})
	}
	requireRefused(t, skep.Dir, append(slices.Clone(whole), '\n'), passphrase, "altered")
	withGap := slices.Concat(whole[:end-2*sealedChunk], whole[end-sealedChunk:])
	requireRefused(t, skep.Dir, withGap, passphrase, "altered")
}

// forge makes an archive as anyone could who then hands over its passphrase.
func forge(manifest backup.Manifest, entries ...tar.Header) []byte {
	var archive bytes.Buffer
	recipient := must(age.NewScryptRecipient(passphrase))
	recipient.SetWorkFactor(backup.WorkFactor)
	sealed := must(age.Encrypt(&archive, recipient))
	zipped := gzip.NewWriter(sealed)
	w, text := tar.NewWriter(zipped), must(json.Marshal(manifest))
	must(0, w.WriteHeader(&tar.Header{Name: "backup.json", Size: int64(len(text))}))
	must(w.Write(text))
	for _, entry := range entries {
		must(0, w.WriteHeader(&entry))
		must(w.Write(make([]byte, entry.Size)))
	}
	for _, layer := range []io.Closer{w, zipped, sealed} {
		must(0, layer.Close())
	}
	return archive.Bytes()
}

func TestAForgedArchiveWritesNowhere(t *testing.T) {
	t.Parallel()
	skep, outside := apptest.Start(t), t.TempDir()
	skep.Stop()
	manifest := backup.Manifest{
		Format: 1, RelaySecret: protocol.NewSigner().Secret(), HostSecret: protocol.NewSigner().Secret(),
	}
	for _, entry := range []tar.Header{
		{Name: "../../../escaped"},
		{Name: "files/../../../relay.key"},
		{Name: "git/a.git/refs/../../../../../escaped"},
		{Name: filepath.Join(outside, "escaped")},
		{Name: "keys.json"},
		{Name: "skep.db-wal"},
		{Name: "git/a.git/config"},
		{Name: "git/a.git/hooks/pre-receive"},
		{Name: "git/a.git/objects/info/alternates"},
		{Name: "files", Typeflag: tar.TypeSymlink, Linkname: outside},
		{Name: "files/key", Typeflag: tar.TypeLink, Linkname: filepath.Join(skep.Dir, "relay.key")},
		{Name: "files/pipe", Typeflag: tar.TypeFifo},
	} {
		t.Run(entry.Name, func(t *testing.T) {
			requireRefused(t, skep.Dir, forge(manifest, entry), passphrase, "which none does")
		})
	}
	require.Empty(t, must(os.ReadDir(outside)))

	requireRefused(t, skep.Dir, forge(manifest), passphrase, "the file is missing")
	requireRefused(t, skep.Dir, forge(manifest, tar.Header{Name: "skep.db", Size: 4096}), passphrase, "not a database")
	requireRefused(t, skep.Dir, forge(backup.Manifest{Format: 99, Version: "9.0"}), passphrase, "newer Skep")
}

func TestAFailedBackupLeavesTheLastOne(t *testing.T) {
	t.Parallel()
	skep, ctx := apptest.Start(t), t.Context()
	populate(t, skep)
	archive := backUp(t, skep)
	before, last := contentsOf(t, filepath.Dir(archive)), must(api.ListBackups.Call(ctx, skep, nil)).Last
	skep.Clock.Advance(time.Minute)

	_, err := skep.BackUp(ctx, filepath.Join(skep.Dir, "settings.yaml"), passphrase)
	require.ErrorContains(t, err, "is not a backup, so it is not replaced")
	_, err = skep.BackUp(ctx, filepath.Join(skep.Dir, "gone", "skep.age"), passphrase)
	require.ErrorContains(t, err, "cannot write")

	// Some uploads were moved to a disk that has gone.
	options := daemon.Options{Dir: skep.Dir, Config: must(config.Load(config.Sources{})), Log: t.Output()}
	overSocket := must(client.Connect(ctx, options))
	for _, operator := range []*client.Client{skep.Client, overSocket} {
		require.NoError(t, os.Symlink("nowhere", filepath.Join(skep.Dir, "files", "moved")))
		_, err = operator.BackUp(ctx, archive, passphrase)
		require.ErrorContains(t, err, "cannot be reached")
		require.NoError(t, os.Remove(filepath.Join(skep.Dir, "files", "moved")))
	}
	require.Equal(t, before, contentsOf(t, filepath.Dir(archive)))
	require.Equal(t, last, must(api.ListBackups.Call(ctx, skep, nil)).Last)
}

func TestOneJobAtATimeShowsItsProgressAndCanBeStopped(t *testing.T) {
	t.Parallel()
	skep, ctx := apptest.Start(t), t.Context()
	whole := must(os.ReadFile(backUp(t, skep)))
	source, feed := io.Pipe()
	result := make(chan error)
	go func() {
		upload := daemon.Archive{Reader: source, Size: int64(len(whole)), Passphrase: passphrase, Replace: true}
		_, err := skep.Daemon.Restore(ctx, upload)
		result <- err
	}()
	must(feed.Write(whole[:1000]))
	require.Eventually(t, func() bool {
		reading := daemon.Progress{Step: "Reading the backup", Done: 1000, Total: int64(len(whole))}
		return must(api.GetProgress.Call(ctx, skep, nil)) == reading
	}, Patience, time.Millisecond)
	_, err := skep.BackUp(ctx, filepath.Join(t.TempDir(), "skep.age"), passphrase)
	require.ErrorContains(t, err, "busy with a restore")
	skep.Wire().Connect(skep.Wire().Member()).Publish(protocol.KindNote, "the relay goes on")

	require.NoError(t, skep.Do(ctx, "DELETE", "/backups/progress", nil, nil))
	go func() { _, _ = feed.Write(whole[1000:]) }()
	require.ErrorContains(t, <-result, "told to stop")
	require.NoError(t, feed.Close())
	require.NoDirExists(t, filepath.Join(skep.Dir, "set-aside"))
	require.Zero(t, must(api.GetProgress.Call(ctx, skep, nil)))
}

func TestDataKeptElsewhereIsNeverHalfBackedUp(t *testing.T) {
	t.Parallel()
	for says, given := range map[string]map[string]string{
		"the bucket": {
			"s3":            "http://" + porttest.FreeAddress(t) + "/uploads",
			"s3-access-key": "a", "s3-secret-key": "b", "s3-region": "c",
		},
	} {
		skep, dir := apptest.Start(t), t.TempDir()
		skep.Stop()
		cfg := must(config.Load(config.Sources{Flags: given}))
		operator := must(client.Connect(t.Context(), daemon.Options{Dir: skep.Dir, Config: cfg, Log: t.Output()}))
		_, err := operator.BackUp(t.Context(), filepath.Join(dir, "skep.age"), passphrase)
		require.ErrorContains(t, err, says)
		require.Empty(t, must(os.ReadDir(dir)))
		require.Contains(t, must(api.ListBackups.Call(t.Context(), operator, nil)).Unavailable.Fix, says)
		must(api.TakeSnapshot.Call(t.Context(), operator, nil))
		require.NoError(t, operator.Close())
	}
}
