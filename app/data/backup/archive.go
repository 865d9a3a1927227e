// Package backup holds the copies of a Skep: the archive of all that it has, and the
// snapshots of its database.
//
// An archive is a gzipped tar file, encrypted by age with a passphrase. Its first
// entry is the Manifest; the others have the names that they have in a data folder.
// Automatic backups are such archives in a folder, where they share the files that
// never change: see Auto.
package backup

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"time"

	"github.com/skep-relay/skep/app/host/datadir"
)

const (
	// format rises when an earlier Skep could not restore all of an archive.
	format       = 2
	manifestName = "backup.json"
	maxManifest  = 1 << 20
)

// carried matches what an archive may hold. That leaves out unfinished uploads and
// pushes, and all by which a repository could make git run a program or read elsewhere.
var carried = regexp.MustCompile(`^(skep\.db|settings\.yaml|files\.txt|addresses\.sealed` +
	`|files(/[^./][^/]*)*` +
	`|git(/[^/]+\.git(/(HEAD|packed-refs|refs(/.+)?|objects(/(pack|[0-9a-f]{2})(/[^/]+)?)?))?)?)$`)

// Manifest says whose archive it is.
type Manifest struct {
	Format  int    `json:"format"`
	Version string `json:"version"` // of the Skep that made it
	MadeAt  int64  `json:"made_at"`

	RelaySecret        string   `json:"relay_secret"`
	HostSecret         string   `json:"host_secret"`
	FormerRelayPubkeys []string `json:"former_relay_pubkeys,omitempty"`
	FormerHostPubkeys  []string `json:"former_host_pubkeys,omitempty"`
}

// Writer streams an archive. What it has written is of no use until Close has succeeded.
type Writer struct {
	tar      *tar.Writer
	layers   []io.Closer
	madeAt   time.Time
	progress io.Writer
	copier   *copier // nil unless it is an automatic backup
}

// NewWriter starts an archive on dst. The content of each file also goes to
// progress, whose error ends the work.
func NewWriter(dst io.Writer, passphrase Passphrase, m Manifest, progress io.Writer) (*Writer, error) {
	sealed, err := encrypt(dst, passphrase)
	if err != nil {
		return nil, err
	}
	return newWriter(sealed, m, progress)
}

func newWriter(sealed *encrypter, m Manifest, progress io.Writer) (*Writer, error) {
	m.Format = format
	manifest, err := json.MarshalIndent(m, "", "  ")
	if err != nil {
		return nil, err
	}

	zipped, _ := gzip.NewWriterLevel(sealed, gzip.BestSpeed) // only an unknown level is an error
	w := &Writer{tar: tar.NewWriter(zipped), madeAt: time.Unix(m.MadeAt, 0), progress: progress}
	w.layers = []io.Closer{w.tar, zipped, sealed}
	return w, w.addBytes(manifestName, manifest)
}

func (w *Writer) addBytes(name string, content []byte) error {
	return w.addFile(name, int64(len(content)), bytes.NewReader(content))
}

func (w *Writer) addFile(name string, size int64, content io.Reader) error {
	if err := w.tar.WriteHeader(&tar.Header{Name: name, Size: size, Mode: 0o600, ModTime: w.madeAt}); err != nil {
		return err
	}

	_, err := io.CopyN(w.tar, content, size)
	return err
}

// Add stores the file or folder at from under a name, as far as an archive carries it.
// What is not there, or vanishes meanwhile, is passed over.
func (w *Writer) Add(name, from string) error {
	return walk(name, from, func(name, from string, info fs.FileInfo) error {
		if info.IsDir() {
			return w.tar.WriteHeader(&tar.Header{
				Name: name + "/", Typeflag: tar.TypeDir, Mode: 0o700, ModTime: w.madeAt,
			})
		}

		if w.copier != nil && namedByContent.MatchString(name) {
			return w.copier.add(name, from, info)
		}

		file, err := os.Open(from)
		if err != nil {
			return datadir.UnlessGone(err)
		}
		defer file.Close()

		if info, err = file.Stat(); err != nil { // It may have been replaced since the walk saw it.
			return err
		}
		return w.addFile(name, info.Size(), io.TeeReader(file, w.progress))
	})
}

// Size returns how many bytes Add would send to progress.
func Size(name, from string) (size int64, err error) {
	err = walk(name, from, func(_, _ string, info fs.FileInfo) error {
		if !info.IsDir() {
			size += info.Size()
		}
		return nil
	})
	return size, err
}

// walk visits what an archive carries of a file or folder. It follows links, by which
// people move a large folder to another disk.
func walk(name, from string, visit func(name, from string, info fs.FileInfo) error) error {
	if !carried.MatchString(name) {
		return nil
	}

	info, err := os.Stat(from)
	if err != nil {
		if link, _ := os.Readlink(from); link != "" {
			return fmt.Errorf("%s leads to %s, which cannot be reached: %w", from, link, err)
		}
		return datadir.UnlessGone(err)
	}
	if !info.IsDir() && !info.Mode().IsRegular() {
		return fmt.Errorf("%s is neither a file nor a folder", from)
	}

	if err := visit(name, from, info); err != nil {
		return err
	}
	if !info.IsDir() {
		return nil
	}

	entries, err := os.ReadDir(from)
	for _, entry := range entries {
		if err := walk(path.Join(name, entry.Name()), filepath.Join(from, entry.Name()), visit); err != nil {
			return err
		}
	}
	return datadir.UnlessGone(err)
}

// Close ends the archive.
func (w *Writer) Close() error {
	for _, layer := range w.layers {
		if err := layer.Close(); err != nil {
			return err
		}
	}
	return nil
}
