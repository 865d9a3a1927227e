package backup

import (
	"archive/tar"
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skep-relay/skep/relay/protocol"
)

// maxTried is how many backups a restore tries. A sync that was cut off spoils the latest few, and to
// go back further unasked would lose more than it saves.
const maxTried = 3

// Extraction says how to extract an automatic backup.
type Extraction struct {
	// Incomplete allows uploads and parts of repositories to be missing.
	Incomplete bool
	// Meter wraps each file that is read. Its errors end the work.
	Meter func(io.Reader) io.Reader
}

// Extracted says what was extracted.
type Extracted struct {
	Manifest Manifest
	Path     string
	// Notes tell of newer backups that were passed over.
	Notes []string
	// Missing names the files that an Incomplete extraction had to leave out.
	Missing []string
}

// Extract puts the files of the newest backup that is whole in an empty folder, and syncs them.
func (f *Found) Extract(dir string, how Extraction) (Extracted, error) {
	tried, notes := f.toTry()
	var first error
	for _, name := range tried {
		x, err := f.extract(name, dir, how)
		if err == nil {
			x.Notes = slices.Concat(f.notes, notes)
			return x, syncFolders(dir)
		}
		if !isNotWhole(err) {
			return x, err
		}

		first = cmp.Or(first, err)
		notes = append(notes, fmt.Sprintf("The newer backup of %s was passed over: %v. "+
			"If the folder is still syncing, restore again when it is done.", name.when(), err))

		if err := errors.Join(os.RemoveAll(dir), os.Mkdir(dir, 0o700)); err != nil {
			return x, err
		}
	}

	// The console knows this refusal by its status, and offers to go on without the files.
	return Extracted{}, protocol.Refuse(http.StatusUnprocessableEntity,
		"the backup is not whole, so nothing was changed: %v. "+
			"If the folder is synced, wait for all of it. Otherwise name an older file in %s, "+
			"or restore without the missing files (--incomplete)", first, filepath.Join(f.folder, archivesFolder))
}

// toTry passes over a backup of a damaged database, unless there is no other.
func (f *Found) toTry() (names []backupName, notes []string) {
	names = slices.DeleteFunc(slices.Clone(f.backups), func(name backupName) bool { return name.salvaged })
	if len(names) == 0 {
		return f.backups[:1], []string{"This backup has only what was sound of a damaged database."}
	}

	if newest := f.backups[0]; newest.salvaged {
		const text = "A newer backup has what was sound of a damaged database. For that, restore %s."
		notes = append(notes, fmt.Sprintf(text, filepath.Join(f.folder, archivesFolder, newest.String())))
	}
	return names[:min(len(names), maxTried)], notes
}

// notWhole is the error of a file in the folder that is missing, cut or altered.
type notWhole string

func (e notWhole) Error() string { return string(e) }

func errDamaged(path string) error { return notWhole(path + " is damaged or cut short") }

func isNotWhole(err error) bool {
	_, ok := errors.AsType[notWhole](err)
	return ok
}

// read calls use with the content of a file in the folder.
func (f *Found) read(name string, how Extraction, use func(*decrypter) error) error {
	path := inFolder(f.folder, name)
	file, err := os.Open(path) //nolint:gosec // its name has been checked
	if errors.Is(err, fs.ErrNotExist) {
		if isInCloud(path) {
			const text = "%s is only in the cloud: download all of the folder, and try again"
			return protocol.Refuse(http.StatusBadRequest, text, path)
		}
		return notWhole(path + " is missing")
	}
	if err != nil {
		return err
	}
	defer file.Close()

	plain, err := decryptWith(how.Meter(file), f.identity)
	if err == nil {
		err = use(plain)
	}
	if IsUnusable(err) {
		return errDamaged(path)
	}
	return err
}

func (f *Found) extract(name backupName, dir string, how Extraction) (Extracted, error) {
	archive := archivesFolder + "/" + name.String()
	x := Extracted{Path: inFolder(f.folder, archive)}
	if err := f.read(archive, how, func(plain *decrypter) error {
		r, err := newReader(plain)
		if err != nil {
			return err
		}

		x.Manifest = r.Manifest
		return r.Extract(dir)
	}); err != nil {
		return x, err
	}

	list, err := os.Open(filepath.Join(dir, listName))
	if err != nil {
		return x, errDamaged(x.Path)
	}
	defer list.Close()

	lines := bufio.NewScanner(list)
	for lines.Scan() {
		from, file, _ := strings.Cut(lines.Text(), " ")
		local, err := localName(file)
		if err != nil {
			return x, err
		}
		if !copyPattern.MatchString(from) || !namedByContent.MatchString(file) {
			return x, errNotCarried(lines.Text())
		}

		to := filepath.Join(dir, local)
		err = f.read(from, how, func(plain *decrypter) error { return extractCopy(plain, file, to) })
		if how.Incomplete && isNotWhole(err) {
			x.Missing = append(x.Missing, file)
			err = os.RemoveAll(to)
		}
		if err != nil {
			return x, err
		}
	}
	return x, lines.Err()
}

// extractCopy refuses the copy of another file, which someone may have put in this one's place.
func extractCopy(plain *decrypter, name, to string) error {
	content := tar.NewReader(plain)
	entry, err := content.Next()
	if err != nil {
		return cmp.Or(plain.failure, ErrAltered)
	}
	if entry.Name != name || entry.Typeflag != tar.TypeReg {
		return ErrAltered
	}

	if err := create(to, content); err != nil {
		return err
	}

	_, err = io.Copy(io.Discard, plain)
	return err
}

// Resume has the data folder at dir, which is restored from x, go on with automatic backups. They have
// the same key, and Prepare will give them a folder beside this one.
func (f *Found) Resume(dir string, x Extracted) error {
	a := Auto{
		Folder: f.folder, Recipient: f.identity.Recipient().String(), Key: f.key, From: filepath.Base(x.Path), dir: dir,
	}
	return a.save()
}
