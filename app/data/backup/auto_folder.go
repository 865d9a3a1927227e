package backup

import (
	"bytes"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"filippo.io/age"

	"github.com/skep-relay/skep/app/problem"
	"github.com/skep-relay/skep/relay/base/disk"
	"github.com/skep-relay/skep/relay/protocol"
)

// ErrFolderMissing means that a Skep's folder of automatic backups is not there. The mount point of
// an unplugged drive may be, so nothing but Choose makes that folder.
var ErrFolderMissing = errors.New("the backup folder is missing")

// maxKeyFile is far more than a key takes.
const maxKeyFile = 4 << 10

// Choose has backups go to a folder of this Skep's own in the chosen one. If that has the present
// folder and the passphrase is the same, they go on there. Otherwise they start anew, with a new key.
func (a *Auto) Choose(chosen string, passphrase Passphrase, now time.Time) error {
	if a.Folder != "" && filepath.Base(chosen) == filepath.Base(a.Folder) {
		chosen = filepath.Dir(chosen)
	}
	if err := a.checkChosen(chosen); err != nil {
		return err
	}

	a.Off, a.Failure = false, nil
	if present := filepath.Join(chosen, filepath.Base(a.Folder)); a.Folder != "" && exists(present) {
		if _, err := openKey(a.Key, passphrase); err == nil {
			a.moveTo(present)
			return a.save()
		}
	}

	identity, err := age.GenerateX25519Identity()
	if err != nil {
		return err
	}

	a.Key, err = sealKey(identity, passphrase)
	if err != nil {
		return err
	}

	a.Recipient, a.From = identity.Recipient().String(), ""
	if err := a.startFolder(chosen, now); err != nil {
		return errUnwritable(chosen, err)
	}
	return nil
}

// checkChosen makes the chosen folder if only its last step is missing.
func (a *Auto) checkChosen(chosen string) error {
	data, err := os.Stat(a.dir)
	if err != nil {
		return err
	}

	for dir := chosen; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if info, _ := os.Stat(dir); os.SameFile(info, data) {
			const text = "%s is in the data folder, and would be lost with it: choose one on another disk"
			return protocol.Refuse(http.StatusBadRequest, text, chosen)
		}
	}

	if err := makeFolder(chosen); err != nil {
		return errUnwritable(chosen, err)
	}
	return nil
}

func errUnwritable(folder string, cause error) error {
	const text = "Skep cannot write to the folder %s: %v"
	return protocol.Refuse(http.StatusBadRequest, text, folder, problem.WithoutPath(cause))
}

// moveTo follows the Folder to another path, as when a drive gets another letter.
func (a *Auto) moveTo(folder string) {
	a.Folder = folder
	for i, b := range a.Backups {
		a.Backups[i].Path = a.pathOf(b.name().String())
	}
}

func (a *Auto) pathOf(archive string) string { return filepath.Join(a.Folder, archivesFolder, archive) }

// startFolder gives this Skep a new, empty Folder.
func (a *Auto) startFolder(parent string, now time.Time) error {
	name := "skep-" + now.Format(time.DateOnly) + "-" + strings.ToLower(rand.Text()[:6])
	if err := makeFolder(filepath.Join(parent, name)); err != nil {
		return err
	}

	a.Folder, a.Backups, a.Pending = filepath.Join(parent, name), nil, ""
	if err := a.putFixedParts(); err != nil {
		return err
	}
	return a.save()
}

// putFixedParts puts back whatever the Folder lacks of its fixed parts. Without the key no backup would open.
func (a *Auto) putFixedParts() error {
	files := map[string][]byte{keyName: a.Key, readmeName: readme}
	if a.From != "" {
		files[fromName] = []byte(a.From)
	}

	for name, content := range files {
		path := filepath.Join(a.Folder, name)
		if found, _ := os.ReadFile(path); bytes.Equal(found, content) || isInCloud(path) {
			continue
		}

		if _, err := writeVerified(path, func(w io.Writer) error {
			_, err := w.Write(content)
			return err
		}); err != nil {
			return err
		}
	}

	return errors.Join(
		makeFolder(filepath.Join(a.Folder, archivesFolder)), makeFolder(filepath.Join(a.Folder, copiesFolder)))
}

// makeFolder never makes a folder's parents, which may be on a drive that has just been unplugged.
func makeFolder(path string) error {
	if exists(path) { // Asked to make the root of a drive or a share, Windows says that access is denied.
		return nil
	}

	err := os.Mkdir(path, 0o700)
	if errors.Is(err, fs.ErrExist) {
		return nil
	}
	if err != nil {
		return err
	}
	return disk.SyncFolder(filepath.Dir(path))
}

// Prepare makes the Folder ready for a backup. If another Skep has written there, as after a restore
// or a copy of the data folder, this one leaves it to that one and starts a Folder beside it.
func (a *Auto) Prepare(now time.Time) error {
	if err := a.checkFolder(); err != nil {
		return err
	}

	shared, err := a.isShared()
	if err != nil {
		return err
	}
	if shared {
		if len(a.Backups) > 0 {
			a.From = a.Newest().name().String()
		}
		return a.startFolder(filepath.Dir(a.Folder), now)
	}

	if a.Pending != "" {
		if err := os.RemoveAll(a.pathOf(a.Pending)); err != nil {
			return err
		}
	}
	return errors.Join(a.removeFiles(isDraft), a.putFixedParts())
}

func (a *Auto) checkFolder() error {
	_, err := os.Stat(a.Folder)
	if errors.Is(err, fs.ErrNotExist) {
		return ErrFolderMissing
	}
	return err
}

// isShared reports whether the Folder has a backup that is not this Skep's, and is no older than its
// newest. An older one was thinned out, and a sync program has brought it back.
func (a *Auto) isShared() (bool, error) {
	names, err := backupsIn(a.Folder)
	newest := a.Newest().name()
	return slices.ContainsFunc(names, func(name backupName) bool {
		return name.number >= newest.number && name.String() != newest.String() && name.String() != a.Pending
	}), err
}

func sealKey(identity *age.X25519Identity, passphrase Passphrase) ([]byte, error) {
	var sealed bytes.Buffer
	w, err := encrypt(&sealed, passphrase)
	if err != nil {
		return nil, err
	}

	// It goes past the padding, which age would not take for a part of an identity file.
	if _, err := fmt.Fprintln(w.age, identity); err != nil {
		return nil, err
	}

	err = w.age.Close()
	return sealed.Bytes(), err
}

func openKey(sealed []byte, passphrase Passphrase) (*age.X25519Identity, error) {
	plain, err := decrypt(bytes.NewReader(sealed), passphrase)
	if err != nil {
		return nil, err
	}

	text, err := io.ReadAll(plain)
	if err != nil {
		return nil, err
	}

	identity, err := age.ParseX25519Identity(strings.TrimSpace(string(text)))
	if err != nil {
		return nil, ErrNotBackup
	}
	return identity, nil
}
