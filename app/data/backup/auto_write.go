package backup

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"slices"
	"time"

	"filippo.io/age"

	"github.com/skep-relay/skep/app/host/datadir"
)

// Source is a relay that is ready for an automatic backup.
type Source struct {
	Manifest Manifest
	// Stamp is kept with the backup.
	Stamp string
	// Damage has a sentence for each thing that was found damaged. Salvaged means that the database is one.
	Damage   []string
	Salvaged bool
	// Reread has the earlier copies read back, and not only measured.
	Reread bool
	// Progress is as for NewWriter.
	Progress io.Writer
	// Fill adds the relay's files to an archive.
	Fill func(*Writer) error
}

var errShared = errors.New("another Skep is writing there too, so the next backup will go to a folder beside it")

// BackUp makes a backup in the Folder, which Prepare has made ready. The archive comes last, so it
// appears only when all that it needs is there. The copies of a backup that fails serve the next.
func (a *Auto) BackUp(src Source) error {
	recipient, err := age.ParseX25519Recipient(a.Recipient)
	if err != nil {
		return err
	}

	name := backupName{time.Unix(src.Manifest.MadeAt, 0), a.Newest().name().number + 1, src.Salvaged}
	a.Pending = name.String()
	if err := a.save(); err != nil {
		return err
	}

	earlier, _ := a.readNeeds(a.Newest()) // Without it, the copies are read to learn what they are.
	c := &copier{folder: a.Folder, recipient: recipient, source: src, earlier: earlier, needs: needs{}}
	path := a.pathOf(a.Pending)

	archive, err := writeVerified(path, c.writeArchive)
	if err != nil {
		return err
	}

	shared, err := a.isShared()
	if err != nil {
		return err
	}
	if shared {
		return errors.Join(errShared, os.Remove(path))
	}

	made := AutoBackup{Stamp: src.Stamp, Made: Made{
		MadeAt: src.Manifest.MadeAt, Path: path, Size: archive.Size, Damage: slices.Concat(src.Damage, c.damage),
	}}
	if err := datadir.WriteJSON(a.needsPath(made), c.needs); err != nil {
		return err
	}

	a.Backups, a.Pending, a.Failure = slices.Insert(a.Backups, 0, made), "", nil
	if err := a.save(); err != nil {
		return err
	}
	return a.thin()
}

// Check measures all that the newest backup needs, and changes nothing.
func (a *Auto) Check() error {
	if err := a.checkFolder(); err != nil {
		return err
	}
	if len(a.Backups) == 0 {
		return nil
	}

	newest := a.Newest()
	all, err := a.readNeeds(newest)
	if err != nil {
		return err
	}

	all[keyName] = written{Size: int64(len(a.Key))}
	all[archivesFolder+"/"+newest.name().String()] = written{Size: newest.Size}
	for name, file := range all {
		if path := inFolder(a.Folder, name); !isThere(path, file.Size) {
			return fmt.Errorf("%s is missing, or not whole", path)
		}
	}
	return nil
}

// written is what a file was when it was verified.
type written struct {
	Size   int64  `json:"size"`
	SHA256 string `json:"sha256"`
}

func measure(content io.Reader) (written, error) {
	hash := sha256.New()
	size, err := io.Copy(hash, content)
	return written{size, hex.EncodeToString(hash.Sum(nil))}, err
}

func measureFile(path string) (written, error) {
	file, err := os.Open(path) //nolint:gosec // the caller's own path
	if err != nil {
		return written{}, err
	}
	defer file.Close()

	return measure(file)
}

// writeVerified writes a file, which appears only once it has read back as it was written.
func writeVerified(path string, write func(io.Writer) error) (found written, err error) {
	err = datadir.WriteNear(path, func(draft *os.File) (_ string, err error) {
		hash := sha256.New()
		if err := write(io.MultiWriter(draft, hash)); err != nil {
			return "", err
		}
		if err := draft.Sync(); err != nil {
			return "", err
		}

		if found, err = measure(io.NewSectionReader(draft, 0, math.MaxInt64)); err != nil {
			return "", err
		}
		if found.SHA256 != hex.EncodeToString(hash.Sum(nil)) {
			return "", fmt.Errorf("%s does not read back as it was written", path)
		}
		return path, nil
	})
	return found, err
}
