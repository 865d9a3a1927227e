package backup_test

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"filippo.io/age"
	"github.com/stretchr/testify/require"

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
)

func startAuto(t *testing.T, skep *apptest.Skep, folder string) backup.AutoStatus {
	input := api.AutoBackups{Folder: folder, Passphrase: passphrase, Wait: true}
	return must(api.StartAutoBackups.Call(t.Context(), skep, input))
}

func backUpNow(t *testing.T, skep *apptest.Skep) backup.AutoStatus {
	return must(api.AutoBackUpNow.Call(t.Context(), skep, nil))
}

// awaitAuto lets minutes pass until the automatic backups are as wanted.
func awaitAuto(t *testing.T, skep *apptest.Skep, wanted func(backup.AutoStatus) bool) (status backup.AutoStatus) {
	t.Helper()
	require.Eventually(t, func() bool {
		skep.Clock.Advance(time.Minute)
		status = backup.ReadAutoStatus(skep.Dir)
		return wanted(status)
	}, Patience, 10*time.Millisecond)
	return status
}

// openByHand takes the steps of the manual, with age and tar alone. It returns each file's content, and
// the path of its copy if it has one.
func openByHand(t *testing.T, archive string) (files map[string][]byte, copies map[string]string) {
	folder := filepath.Dir(filepath.Dir(archive))
	open := func(path string, with ...age.Identity) io.Reader {
		return must(age.Decrypt(bytes.NewReader(must(os.ReadFile(path))), with...))
	}

	files, copies = map[string][]byte{}, map[string]string{}
	untar := func(r io.Reader) {
		for entries := tar.NewReader(r); ; {
			entry, err := entries.Next()
			if errors.Is(err, io.EOF) {
				return
			}
			require.NoError(t, err)
			files[entry.Name] = must(io.ReadAll(entries))
		}
	}

	key := must(age.ParseIdentities(open(filepath.Join(folder, "key.age"), must(age.NewScryptIdentity(passphrase)))))
	untar(must(gzip.NewReader(open(archive, key...))))
	for line := range strings.Lines(string(files["files.txt"])) {
		words := strings.Fields(line)
		copies[words[1]] = filepath.Join(folder, words[0])
		untar(open(copies[words[1]], key...))
	}
	return files, copies
}

// nameOf returns the one name that ends with an upload's hash.
func nameOf[T any](t *testing.T, files map[string]T, hash string) string {
	t.Helper()
	names := slices.DeleteFunc(slices.Collect(maps.Keys(files)), func(name string) bool {
		return !strings.HasSuffix(name, hash)
	})
	require.Len(t, names, 1)
	return names[0]
}

func TestAutomaticBackupsFollowChangesAndComeBackElsewhere(t *testing.T) {
	t.Parallel()
	old, drive := apptest.Start(t, "git-dir="+t.TempDir()), filepath.Join(t.TempDir(), "drive")
	m := populate(t, old)

	for says, folder := range map[string]string{
		"in the data folder": filepath.Join(old.Dir, "files"),
		"whole path":         "drive",
		"cannot write":       filepath.Join(drive, "a", "b"),
	} {
		_, err := api.StartAutoBackups.Call(t.Context(), old, api.AutoBackups{Folder: folder, Passphrase: passphrase})
		require.ErrorContains(t, err, says)
	}

	first := startAuto(t, old, ` "`+drive+`" `)
	require.Equal(t, doctor.Fine, finding(t, old, "backup").Severity)
	files, copies := openByHand(t, first.Good.Path)
	require.Equal(t, m.File, mediatest.Hash(files[nameOf(t, files, m.File)]))
	require.True(t, bytes.HasPrefix(files["skep.db"], []byte("SQLite")))

	before := contentsOf(t, drive)
	for name := range before {
		require.NotContains(t, name, m.File[:12])
		require.NotContains(t, name, m.Commit[2:14])
	}
	for name := range contentsOf(t, filepath.Join(old.Dir, backup.AutoFolder)) {
		record := string(must(os.ReadFile(filepath.Join(old.Dir, backup.AutoFolder, name))))
		require.NotContains(t, record+old.Log.String(), passphrase)
		require.NotContains(t, record, "AGE-SECRET-KEY")
	}

	// A push is followed by itself, and no earlier copy is written again.
	git := m.git(t, old.Wire())
	git.Run("clone", "--template=", old.Wire().URL(m.Repository), ".")
	m.Commit = git.Commit(10)
	git.Run("push", "origin", "main")
	second := awaitAuto(t, old, func(s backup.AutoStatus) bool { return len(s.Backups) == 2 })
	require.GreaterOrEqual(t, second.Good.MadeAt-first.Good.MadeAt, int64(50*60))
	require.Subset(t, contentsOf(t, drive), before)
	_, later := openByHand(t, second.Good.Path)
	require.Subset(t, later, copies)

	// The drive is unplugged, and its mount point is an empty folder.
	require.NoError(t, os.Rename(drive, drive+"-away"))
	require.NoError(t, os.Mkdir(drive, 0o700))
	require.Contains(t, finding(t, old, "backup").Text, "is missing")
	old.Wire().Member()
	awaitAuto(t, old, func(s backup.AutoStatus) bool { return s.Failure != nil })
	require.Equal(t, doctor.Warning, finding(t, old, "backup").Severity)
	require.NoError(t, os.Remove(drive), "nothing was written there")
	require.NoError(t, os.Rename(drive+"-away", drive))
	awaitAuto(t, old, func(s backup.AutoStatus) bool { return s.Failure == nil && len(s.Backups) == 3 })
	old.Stop()

	dir := filepath.Join(t.TempDir(), "new")
	_, err := restoreInto(t, dir, drive, "wrong", false)
	require.ErrorContains(t, err, "the passphrase is wrong")
	must(restoreInto(t, dir, drive, passphrase, false))
	before = contentsOf(t, first.Folder)

	// The new computer goes on in a folder of its own, which then stands for the old one.
	moved := m.startOn(t, dir)
	m.requireAtHome(t, moved)
	own := backUpNow(t, moved)
	require.NotEqual(t, first.Folder, own.Folder)
	require.Equal(t, before, contentsOf(t, first.Folder))
	require.Equal(t, own.Good.MadeAt, must(restoreInto(t, t.TempDir(), drive, passphrase, false)).MadeAt)

	// Once both have gone on, a restore does not guess.
	require.NoError(t, old.Restart())
	backUpNow(t, old)
	_, err = restoreInto(t, t.TempDir(), drive, passphrase, false)
	require.ErrorContains(t, err, "several Skeps")
	must(restoreInto(t, t.TempDir(), first.Folder, passphrase, false))
}

func TestNothingIsBackedUpWhileNothingChanges(t *testing.T) {
	t.Parallel()
	skep, drive := apptest.Start(t), t.TempDir()
	ahead := time.Now().AddDate(1, 0, 0) // It was written while the clock was wrong.
	require.NoError(t, os.Chtimes(filepath.Join(skep.Dir, "skep.db"), ahead, ahead))
	startAuto(t, skep, drive)
	before := contentsOf(t, drive)

	awaitAuto(t, skep, func(s backup.AutoStatus) bool { return skep.Clock.Now().Unix() > s.Good.MadeAt+2*3600 })
	require.Equal(t, before, contentsOf(t, drive))

	// The first change after that is backed up at once.
	member := skep.Wire().Member()
	require.Eventually(t, func() bool { return len(backup.ReadAutoStatus(skep.Dir).Backups) == 2 },
		Patience, 10*time.Millisecond)

	erased := must(api.EraseMember.Call(t.Context(), skep, api.ByKey{Key: member.Public()}))
	require.Contains(t, strings.Join(erased.Notes, " "), "The automatic backups in "+drive)

	require.True(t, must(api.StopAutoBackups.Call(t.Context(), skep, nil)).Off)
	_, err := api.AutoBackUpNow.Call(t.Context(), skep, nil)
	require.ErrorContains(t, err, "are off")
	require.Len(t, startAuto(t, skep, drive).Backups, 3, "the same folder and passphrase go on")

	skep.Clock.Advance(time.Second)
	changed := must(api.StartAutoBackups.Call(t.Context(), skep, api.AutoBackups{
		Folder: drive, Passphrase: passphrase + " anew", Wait: true,
	}))
	restored := must(restoreInto(t, t.TempDir(), drive, passphrase, false))
	require.Contains(t, restored.Notes[0], changed.Folder+" has a newer backup")
}

func TestWorkThatHangsDoesNotKeepSkepFromStopping(t *testing.T) {
	t.Parallel()
	skep, closed := apptest.Start(t), make(chan error, 1)
	require.NoError(t, skep.Daemon.Use(func(*daemon.Instance) error {
		go func() { closed <- skep.Daemon.Close() }()
		awaitAuto(t, skep, func(backup.AutoStatus) bool { return len(closed) > 0 })
		return nil
	}))
	require.ErrorContains(t, <-closed, "not answering")
	require.NoError(t, skep.Daemon.Close())
}

func TestThinningRemovesOnlyWhatNoKeptBackupNeeds(t *testing.T) {
	t.Parallel()
	dir, drive, uploads := t.TempDir(), t.TempDir(), t.TempDir()
	now := time.Date(2030, 1, 1, 12, 0, 0, 0, time.UTC)
	auto := must(backup.ReadAuto(dir))
	require.NoError(t, auto.Choose(drive, passphrase, now))

	strangers := []string{"backups/2030-01-01T120000Z-1 (conflicted copy).age", "files/notes.txt"}
	draft := "backups/2030-01-01T120000Z-1.age.123.tmp"
	for _, name := range append(strangers, draft) {
		require.NoError(t, os.WriteFile(filepath.Join(auto.Folder, name), nil, 0o600))
	}

	// Each upload lasts for two backups.
	const days = 40
	for day := range days {
		require.NoError(t, os.WriteFile(filepath.Join(uploads, fmt.Sprint(day)), []byte("honey"), 0o600))
		require.NoError(t, os.RemoveAll(filepath.Join(uploads, fmt.Sprint(day-2))))
		require.NoError(t, auto.Prepare(now))
		require.NoError(t, auto.BackUp(backup.Source{
			Manifest: backup.Manifest{MadeAt: now.AddDate(0, 0, day).Unix()}, Progress: io.Discard,
			Fill: func(w *backup.Writer) error { return w.Add("files", uploads) },
		}))
	}

	var kept []string
	wanted := slices.Concat(strangers, []string{"key.age", "README.txt"})
	for _, b := range auto.Backups {
		kept = append(kept, time.Unix(b.MadeAt, 0).UTC().Format("01-02"))
		_, copies := openByHand(t, b.Path)
		require.Len(t, copies, 2)
		for _, path := range append(slices.Collect(maps.Values(copies)), b.Path) {
			wanted = append(wanted, filepath.ToSlash(must(filepath.Rel(auto.Folder, path))))
		}
	}

	require.Equal(t, "02-09", kept[0])
	require.Equal(t, []string{"01-29", "01-27", "01-20"}, kept[11:], "the twelfth, and then the ends of weeks")
	slices.Sort(wanted)
	require.Equal(t, slices.Compact(wanted), slices.Sorted(maps.Keys(contentsOf(t, auto.Folder))))

	// A backup that cannot be looked at just now has not gone.
	oldest := auto.Backups[len(auto.Backups)-1].Path
	empty := backup.Source{Progress: io.Discard, Fill: func(*backup.Writer) error { return nil }}
	require.NoError(t, errors.Join(os.Remove(oldest), os.Symlink(oldest, oldest)))
	require.ErrorContains(t, auto.BackUp(empty), "old ones are not removed")
	require.Equal(t, oldest, auto.Backups[len(auto.Backups)-1].Path)
	require.NoError(t, os.Remove(oldest))

	// A copy of the data folder leaves the folder to whichever writes first.
	twin, first := t.TempDir(), auto.Folder
	require.NoError(t, os.CopyFS(twin, os.DirFS(dir)))
	require.NoError(t, auto.BackUp(empty))
	other := must(backup.ReadAuto(twin))
	require.NoError(t, errors.Join(other.Prepare(now), auto.Prepare(now)))
	require.NotEqual(t, first, other.Folder)
	require.Equal(t, first, auto.Folder)
}

func TestAFolderThatIsPartlySyncedIsNeverHalfRestored(t *testing.T) {
	t.Parallel()
	skep, drive := apptest.Start(t), t.TempDir()
	m := populate(t, skep)
	first := startAuto(t, skep, drive)

	skep.Clock.Advance(time.Second)
	added := mediatest.Upload(skep.Wire(), m.member(), mediatest.PNG(9, 9)).Get("sha256").Str
	_, copies := openByHand(t, backUpNow(t, skep).Good.Path)
	early, late := copies[nameOf(t, copies, m.File)], copies[nameOf(t, copies, added)]

	placeholder := filepath.Join(filepath.Dir(late), "."+filepath.Base(late)+".icloud")
	require.NoError(t, os.Rename(late, placeholder))
	_, err := restoreInto(t, t.TempDir(), drive, passphrase, false)
	require.ErrorContains(t, err, "only in the cloud")
	require.Equal(t, doctor.Fine, finding(t, skep, "backup").Severity)

	require.NoError(t, os.Remove(placeholder))
	restored := must(restoreInto(t, t.TempDir(), drive, passphrase, false))
	require.Equal(t, first.Good.MadeAt, restored.MadeAt)
	require.Contains(t, restored.Notes[0], "passed over")

	flipInFile(t, early)
	dir := filepath.Join(t.TempDir(), "new")
	_, err = restoreInto(t, dir, drive, passphrase, false)
	require.ErrorContains(t, err, "not whole")
	require.NoDirExists(t, dir)

	cfg := must(config.Load(config.Sources{Flags: map[string]string{"key-store": "file"}}))
	operator := client.ConnectToRestore(t.Context(), daemon.Options{Dir: dir, Config: cfg, Log: t.Output()})
	restored = must(operator.RestoreFolder(t.Context(),
		daemon.FolderToRestore{Path: drive, Passphrase: passphrase, Incomplete: true}))
	require.NoError(t, operator.Close())
	require.Len(t, restored.Missing, 2)

	// The doctor's fix mends the copies and the key, for the earlier backups too.
	require.NoError(t, os.Remove(filepath.Join(first.Folder, "key.age")))
	require.NoError(t, skep.Apply(t.Context(), *finding(t, skep, "backup").Fix))
	require.True(t, must(restoreInto(t, skep.Dir, first.Good.Path, passphrase, true)).Running)
	m.requireAtHome(t, skep)
	require.Equal(t, first.Folder, backUpNow(t, skep).Folder, "a relay's own backups outlast a restore")
}

func TestDamageNeverReplacesASoundAutomaticBackup(t *testing.T) {
	t.Parallel()
	skep, drive := apptest.Start(t), t.TempDir()
	m := populate(t, skep)
	doomed := skep.Wire().Connect(m.member()).Publish(protocol.KindNote, "this one will be damaged")
	sound := *startAuto(t, skep, drive).Good

	flipInFile(t, must(filepath.Glob(filepath.Join(skep.Dir, "files", "*", m.File)))[0])
	require.NoError(t, alter(t, skep, flip(doomed)))
	backUpNow(t, skep)
	status := backUpNow(t, skep)
	require.Equal(t, &sound, status.Good)
	require.Len(t, status.Backups, 2, "one of a damaged database takes only another's place")
	require.Contains(t, fmt.Sprint(must(api.RunDoctor.Call(t.Context(), skep, nil))), "automatic backup met damage")

	files, _ := openByHand(t, status.Backups[0].Path)
	require.Equal(t, m.File, mediatest.Hash(files[nameOf(t, files, m.File)]))

	dir := t.TempDir()
	require.Contains(t, must(restoreInto(t, dir, drive, passphrase, false)).Notes[0], status.Backups[0].Path)
	require.Len(t, m.startOn(t, dir).Wire().Connect(m.member()).Query(F{"ids": L{doomed.ID}}), 1)
	notes := must(restoreInto(t, t.TempDir(), status.Backups[0].Path, passphrase, false)).Notes
	require.Contains(t, notes[0], "damaged")
}

func TestASeparateGitFolderIsBackedUpAndRestored(t *testing.T) {
	t.Parallel()
	skep, gitDir := apptest.Start(t), t.TempDir()
	must(api.ChangeSettings.Call(t.Context(), skep, map[string]any{"git-dir": gitDir}))
	m := populate(t, skep)

	// What a killed backup left goes with the next.
	archive := filepath.Join(t.TempDir(), "skep.age")
	require.NoError(t, os.WriteFile(archive+".123.tmp", nil, 0o600))
	must(skep.BackUp(t.Context(), archive, passphrase))
	require.Len(t, contentsOf(t, filepath.Dir(archive)), 1)

	dir, before := t.TempDir(), contentsOf(t, gitDir)
	require.Contains(t, must(restoreInto(t, dir, archive, passphrase, false)).Notes[0], "now in the data folder")
	m.requireAtHome(t, m.startOn(t, dir))
	require.Equal(t, before, contentsOf(t, gitDir), "another computer's setting names no folder to write in")

	m.requireAtHome(t, skep) // That pushes a commit, which the restore sets aside.
	require.True(t, must(restoreInto(t, skep.Dir, archive, passphrase, true)).Running)
	git := m.git(t, skep.Wire())
	require.Contains(t, git.Run("ls-remote", skep.Wire().URL(m.Repository), "main"), m.Commit)
	require.Len(t, must(filepath.Glob(filepath.Join(gitDir, "set-aside-*", "*.git"))), 1)
	require.NoDirExists(t, filepath.Join(skep.Dir, "git.restored"))
}
