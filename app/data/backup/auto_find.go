package backup

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"filippo.io/age"

	"github.com/skep-relay/skep/relay/protocol"
)

// Found is a Skep's folder of automatic backups that a passphrase has opened.
type Found struct {
	folder   string
	key      []byte
	identity *age.X25519Identity
	backups  []backupName // newest first
	notes    []string     // of newer backups beside it that the passphrase does not open
}

// IsAuto reports whether a path is for FindAuto, and not an archive that stands alone.
func IsAuto(path string) bool {
	info, err := os.Stat(path)
	if err != nil {
		return false
	}

	_, named := parseBackupName(filepath.Base(path))
	return info.IsDir() || named && filepath.Base(filepath.Dir(path)) == archivesFolder
}

// FindAuto opens the automatic backups at a path: the folder that was chosen for them, one Skep's
// folder in that, or one backup. It refuses to guess between the folders of two Skeps.
func FindAuto(path string, passphrase Passphrase) (*Found, error) {
	all, err := candidatesAt(path)
	if err != nil {
		return nil, err
	}

	var opened, locked []*Found
	var failure error
	identities := map[string]*age.X25519Identity{} // so that each key costs one scrypt
	for _, f := range all {
		err := f.open(passphrase, identities)
		switch {
		case err == nil:
			opened = append(opened, f)
		case errors.Is(err, ErrPassphrase):
			locked, failure = append(locked, f), cmp.Or(failure, err)
		default: // It may be the one that is wanted.
			return nil, protocol.Refuse(http.StatusBadRequest,
				"the key in %s cannot be read: %v. If that folder is synced, wait for all of it, or else name another",
				f.folder, err)
		}
	}

	opened = withoutContinued(opened)
	switch len(opened) {
	case 0:
		return nil, failure
	case 1:
		opened[0].noteNewer(locked)
		return opened[0], nil
	}

	var lines strings.Builder
	for _, f := range opened {
		fmt.Fprintf(&lines, "\n  %s (last backup: %s)", f.folder, f.backups[0].when())
	}
	return nil, protocol.Refuse(http.StatusConflict, "several Skeps have backups there, so name one folder:%s", &lines)
}

// noteNewer tells of the folders that went on after this one, as one does once the passphrase is changed.
func (f *Found) noteNewer(locked []*Found) {
	for _, other := range locked {
		if newest := other.backups[0]; newest.at.After(f.backups[0].at) {
			f.notes = append(f.notes, fmt.Sprintf("%s has a newer backup, of %s, under another passphrase. "+
				"If that is this relay's, restore again with it.", other.folder, newest.when()))
		}
	}
}

func (n backupName) when() string { return n.at.Local().Format("2006-01-02 15:04") }

// candidatesAt returns the folders at a path that have backups.
func candidatesAt(path string) (all []*Found, _ error) {
	if name, ok := parseBackupName(filepath.Base(path)); ok {
		return []*Found{{folder: filepath.Dir(filepath.Dir(path)), backups: []backupName{name}}}, nil
	}

	entries, err := os.ReadDir(path)
	if err != nil {
		const text = "Skep cannot read the folder %s: %v"
		return nil, protocol.Refuse(http.StatusBadRequest, text, path, errors.Unwrap(err))
	}

	folders := []string{path}
	for _, entry := range entries {
		folders = append(folders, filepath.Join(path, entry.Name()))
	}

	for _, folder := range folders {
		if backups, _ := backupsIn(folder); len(backups) > 0 { // What cannot be listed is no Skep's.
			all = append(all, &Found{folder: folder, backups: backups})
		}
	}
	if len(all) == 0 {
		return nil, protocol.Refuse(http.StatusNotFound,
			"the folder %s has no automatic backups: name one that has, or a backup's file", path)
	}
	return all, nil
}

func (f *Found) open(passphrase Passphrase, identities map[string]*age.X25519Identity) error {
	file, err := os.Open(filepath.Join(f.folder, keyName))
	if err != nil {
		return err
	}
	defer file.Close()

	f.key, err = io.ReadAll(io.LimitReader(file, maxKeyFile))
	if err != nil {
		return err
	}

	if f.identity = identities[string(f.key)]; f.identity == nil {
		f.identity, err = openKey(f.key, passphrase)
		identities[string(f.key)] = f.identity
	}
	return err
}

// withoutContinued leaves out a folder if another goes on from its newest backup.
func withoutContinued(all []*Found) []*Found {
	continued := map[string]bool{}
	for _, f := range all {
		from, _ := os.ReadFile(filepath.Join(f.folder, fromName)) // Most have none.
		for _, other := range all {
			if other != f && string(other.key) == string(f.key) && other.backups[0].String() == string(from) {
				continued[other.folder] = true
			}
		}
	}

	if len(continued) == len(all) {
		return all
	}
	return slices.DeleteFunc(all, func(f *Found) bool { return continued[f.folder] })
}
