package backup

import (
	"archive/tar"
	"bytes"
	"crypto/hmac"
	"crypto/sha256"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"filippo.io/age"

	"github.com/skep-relay/skep/app/host/datadir"
	"github.com/skep-relay/skep/relay/protocol"
)

// namedByContent matches the uploads and git's objects. One name always has the same content,
// so all backups share one copy.
var namedByContent = regexp.MustCompile(`^(files/.+|git/[^/]+/objects/.*[0-9a-f]{38}[^/]*)$`)

// copier writes one automatic backup: its archive, and the copies that are not there yet.
type copier struct {
	folder    string
	recipient *age.X25519Recipient
	source    Source
	earlier   needs // of the backup before

	needs  needs
	list   bytes.Buffer // the content of listName
	damage []string
}

func (c *copier) writeArchive(dst io.Writer) error {
	sealed, err := encryptTo(dst, c.recipient)
	if err != nil {
		return err
	}

	w, err := newWriter(sealed, c.source.Manifest, c.source.Progress)
	if err != nil {
		return err
	}

	w.copier = c
	if err := c.source.Fill(w); err != nil {
		return err
	}

	if err := w.addBytes(listName, c.list.Bytes()); err != nil {
		return err
	}
	return w.Close()
}

// copyName says nothing of a file to someone who lacks the public key.
func (c *copier) copyName(name string) string {
	mac := hmac.New(sha256.New, []byte(c.recipient.String()))
	mac.Write([]byte(name))
	id := mac.Sum(nil)[:16]
	return fmt.Sprintf("%s/%x/%x.age", copiesFolder, id[:1], id)
}

// add sees to it that the folder has a copy of a file. A copy that is there stays, so damage
// that comes to the file later never reaches it.
func (c *copier) add(name, from string, info fs.FileInfo) error {
	if _, err := c.source.Progress.Write(nil); err != nil {
		return err
	}

	to := c.copyName(name)
	if c.reuse(to, name, info) {
		return nil
	}

	// A repository may be mended under the same names, so what is copied from a damaged one must not stand for that.
	if len(c.source.Damage) > 0 && strings.HasPrefix(name, "git/") {
		to = c.copyName(fmt.Sprintln(name, info.Size(), info.ModTime().UnixNano()))
		if c.reuse(to, name, info) {
			return nil
		}
	}

	file, err := os.Open(from) //nolint:gosec // a file of the relay's
	if err != nil {
		return datadir.UnlessGone(err)
	}
	defer file.Close()

	return c.write(to, name, file)
}

// reuse takes a copy that is there and whole, if there is one.
func (c *copier) reuse(to, name string, source fs.FileInfo) bool {
	found, whole := c.find(to, source)
	if whole {
		c.need(to, name, found)
	}
	return whole
}

func (c *copier) find(to string, source fs.FileInfo) (_ written, whole bool) {
	path := inFolder(c.folder, to)
	earlier, known := c.earlier[to]
	if known && (!c.source.Reread || isInCloud(path)) {
		return earlier, isThere(path, earlier.Size)
	}

	found, err := measureFile(path)
	if err != nil {
		return found, false
	}
	if known {
		return found, found == earlier
	}
	return found, found.Size > source.Size() // It is an older backup's, or a failed one's, and was verified then.
}

func (c *copier) need(to, name string, file written) {
	c.needs[to] = file
	fmt.Fprintln(&c.list, to, name)
}

func (c *copier) write(to, name string, file *os.File) error {
	source, err := measure(file)
	if err != nil {
		return err
	}

	if hash := path.Base(name); strings.HasPrefix(name, "files/") && protocol.IsID(hash) && hash != source.SHA256 {
		c.damage = append(c.damage, fmt.Sprintf("The uploaded file %s is damaged, so it was left out.", hash))
		return nil
	}

	target := inFolder(c.folder, to)
	if err := makeFolder(filepath.Dir(target)); err != nil {
		return err
	}

	copied, err := writeVerified(target, func(dst io.Writer) error {
		return c.seal(dst, name, io.NewSectionReader(file, 0, source.Size))
	})
	if err != nil {
		return err
	}

	c.need(to, name, copied)
	return nil
}

// seal writes a copy. It is not compressed, since uploads and git's objects mostly are.
func (c *copier) seal(dst io.Writer, name string, content *io.SectionReader) error {
	sealed, err := age.Encrypt(dst, c.recipient)
	if err != nil {
		return err
	}

	w := tar.NewWriter(sealed)
	if err := w.WriteHeader(&tar.Header{Name: name, Size: content.Size(), Mode: 0o600}); err != nil {
		return err
	}
	if _, err := io.Copy(io.MultiWriter(w, c.source.Progress), content); err != nil {
		return err
	}

	if err := w.Close(); err != nil {
		return err
	}
	return sealed.Close()
}

func inFolder(folder, name string) string { return filepath.Join(folder, filepath.FromSlash(name)) }
