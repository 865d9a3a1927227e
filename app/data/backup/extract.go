package backup

import (
	"archive/tar"
	"bufio"
	"cmp"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/skep-relay/skep/relay/base/disk"
)

// Reader streams an archive, and trusts nothing in it.
type Reader struct {
	Manifest Manifest

	plain *decrypter
	tar   *tar.Reader
}

// NewReader opens an archive and reads its manifest.
func NewReader(src io.Reader, passphrase Passphrase) (*Reader, error) {
	plain, err := decrypt(src, passphrase)
	if err != nil {
		return nil, err
	}
	return newReader(plain)
}

func newReader(plain *decrypter) (*Reader, error) {
	r := &Reader{plain: plain}
	if !r.readManifest() {
		return nil, cmp.Or(plain.failure, ErrNotBackup)
	}
	if r.Manifest.Format > format {
		return nil, fmt.Errorf("the backup is from a newer Skep, %q: update this one", r.Manifest.Version)
	}
	return r, nil
}

func (r *Reader) readManifest() bool {
	zipped, err := gzip.NewReader(bufio.NewReader(r.plain))
	if err != nil {
		return false
	}

	zipped.Multistream(false) // Padding follows.
	r.tar = tar.NewReader(zipped)

	first, err := r.tar.Next()
	if err != nil {
		return false
	}
	if first.Name != manifestName || first.Size > maxManifest {
		return false
	}

	if err := json.NewDecoder(r.tar).Decode(&r.Manifest); err != nil {
		return false
	}
	return r.Manifest.Format > 0
}

// Extract puts the archive's files in an empty folder, and syncs them. It succeeds only
// if all of the archive is authentic; after an error the folder is of no use.
func (r *Reader) Extract(dir string) error {
	if err := r.extract(dir); err != nil {
		return cmp.Or(r.plain.failure, err)
	}

	if _, err := io.Copy(io.Discard, r.plain); err != nil {
		return err
	}
	return syncFolders(dir)
}

// syncFolders makes the entries of a folder, and of all those in it, durable.
func syncFolders(dir string) error {
	return filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if !entry.IsDir() {
			return nil
		}
		return disk.SyncFolder(path)
	})
}

func (r *Reader) extract(dir string) error {
	for {
		entry, err := r.tar.Next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return fmt.Errorf("%w: %w", ErrNotBackup, err)
		}

		local, err := localName(strings.TrimSuffix(entry.Name, "/"))
		switch {
		case err != nil, entry.Typeflag != tar.TypeDir && entry.Typeflag != tar.TypeReg:
			err = errNotCarried(entry.Name)
		case entry.Typeflag == tar.TypeDir:
			err = os.MkdirAll(filepath.Join(dir, local), 0o700)
		default:
			err = create(filepath.Join(dir, local), r.tar)
		}
		if err != nil {
			return err
		}
	}
}

// localName refuses what no archive carries. No link is ever made, so a local name stays inside the folder.
func localName(name string) (string, error) {
	local, err := filepath.Localize(name)
	if err != nil {
		return "", errNotCarried(name)
	}
	if !carried.MatchString(name) {
		return "", errNotCarried(name)
	}
	return local, nil
}

func errNotCarried(name string) error {
	return fmt.Errorf("%w: it holds %.200q, which none does", ErrNotBackup, name)
}

func create(path string, content io.Reader) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}

	file, err := os.OpenFile(filepath.Clean(path), os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}

	_, err = io.Copy(file, content)
	if err == nil {
		err = file.Sync()
	}
	return errors.Join(err, file.Close())
}
