package backup

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"

	"filippo.io/age"
	"golang.org/x/text/unicode/norm"

	"github.com/skep-relay/skep/app/host/datadir"
)

// WorkFactor is the binary logarithm of scrypt's cost for new archives. Age's own
// choice takes about a second and 256 MiB; only tests lower it.
var WorkFactor = 18

const (
	// maxWorkFactor keeps a file from asking for more than 1 GiB of memory.
	maxWorkFactor = 20
	// chunkSize is how much age authenticates at a time.
	chunkSize = 64 << 10
	ageIntro  = "age-encryption.org/v1\n"
	// scryptLine starts the second line, which goes on with a salt of saltLength and the work factor.
	scryptLine = "-> scrypt "
	saltLength = 22
)

// The reasons why an archive cannot be opened.
var (
	ErrNoPassphrase = errors.New("a backup needs a passphrase")
	ErrPassphrase   = errors.New("the passphrase is wrong")
	ErrCut          = errors.New("the backup is cut short: the end of the file is missing")
	ErrAltered      = errors.New("the backup is altered or damaged: it is not as it was written")
	ErrNotBackup    = errors.New("the file is not a backup of Skep")
)

// IsUnusable reports whether err is one of those reasons.
func IsUnusable(err error) bool {
	return slices.ContainsFunc([]error{ErrNoPassphrase, ErrPassphrase, ErrCut, ErrAltered, ErrNotBackup},
		func(reason error) bool { return errors.Is(err, reason) })
}

// Passphrase is what a person typed or pasted. Space around it does not count, nor
// how a keyboard composes its accents.
type Passphrase string

func (p Passphrase) clean() string {
	return norm.NFC.String(strings.Trim(string(p), " \t\r\n\u00a0\ufeff"))
}

// Check refuses an empty passphrase.
func (p Passphrase) Check() error {
	if p.clean() == "" {
		return ErrNoPassphrase
	}
	return nil
}

// Same reports whether two passphrases open the same archives.
func (p Passphrase) Same(other Passphrase) bool { return p.clean() == other.clean() }

// encrypter pads its content with zeros to whole chunks. Age alone cannot tell a short
// last chunk that was altered from a longer one that was cut; with no short chunks, a
// reader that runs out of file knows that it was cut.
type encrypter struct {
	age     io.WriteCloser
	written int64
}

func encrypt(dst io.Writer, passphrase Passphrase) (*encrypter, error) {
	recipient, err := age.NewScryptRecipient(passphrase.clean())
	if err != nil {
		return nil, ErrNoPassphrase
	}
	recipient.SetWorkFactor(WorkFactor)
	defer debug.FreeOSMemory() // An idle daemon would keep scrypt's memory for minutes.
	return encryptTo(dst, recipient)
}

func encryptTo(dst io.Writer, recipient age.Recipient) (*encrypter, error) {
	w, err := age.Encrypt(dst, recipient)
	return &encrypter{age: w}, err
}

func (e *encrypter) Write(p []byte) (int, error) {
	n, err := e.age.Write(p)
	e.written += int64(n)
	return n, err
}

func (e *encrypter) Close() error {
	if _, err := e.Write(make([]byte, -e.written&(chunkSize-1))); err != nil {
		return err
	}
	return e.age.Close()
}

// decrypter reads what an encrypter wrote. It keeps its first failure, which the
// layers above it would report in words of their own.
type decrypter struct {
	source  *source
	age     io.Reader
	failure error
}

func decrypt(src io.Reader, passphrase Passphrase) (*decrypter, error) {
	identity, err := age.NewScryptIdentity(passphrase.clean())
	if err != nil {
		return nil, ErrNoPassphrase
	}
	identity.SetMaxWorkFactor(maxWorkFactor)

	d := &decrypter{source: &source{Reader: src}}
	file := bufio.NewReader(d.source)
	start, _ := file.Peek(len(ageIntro) + len(scryptLine))

	switch isAge := beginsAsAge(file); {
	case !isAge && strings.HasSuffix(string(start), scryptLine):
		return nil, ErrAltered
	case !isAge:
		return nil, ErrNotBackup
	case strings.HasPrefix(string(start), ageIntro+"-> X25519"):
		return nil, fmt.Errorf("%w that stands alone: for an automatic one, name its folder", ErrNotBackup)
	}

	usual := hasUsualHeader(file)
	defer debug.FreeOSMemory()
	d.age, err = age.Decrypt(file, identity)
	if _, ok := errors.AsType[*age.NoIdentityMatchError](err); ok {
		if !usual {
			return nil, ErrAltered
		}
		return nil, ErrPassphrase
	}
	if err != nil {
		return nil, d.source.cause()
	}
	return d, nil
}

// decryptWith is decrypt for a file that was encrypted to a key, and so asks for no passphrase.
func decryptWith(src io.Reader, identity age.Identity) (_ *decrypter, err error) {
	d := &decrypter{source: &source{Reader: src}}
	d.age, err = age.Decrypt(d.source, identity)
	if err != nil {
		return nil, d.source.cause()
	}
	return d, nil
}

func (d *decrypter) Read(p []byte) (int, error) {
	n, err := d.age.Read(p)
	if errors.Is(err, io.EOF) {
		return n, err
	}
	if err != nil {
		d.failure = d.source.cause()
		return n, d.failure
	}
	return n, nil
}

// CheckReplaceable refuses to have an archive written over a file that is not one,
// such as the database itself.
func CheckReplaceable(path string) error {
	file, err := os.Open(filepath.Clean(path))
	if err != nil {
		return datadir.UnlessGone(err)
	}
	defer file.Close()
	if !beginsAsAge(bufio.NewReader(file)) {
		return fmt.Errorf("%s is not a backup, so it is not replaced: pick another name", path)
	}
	return nil
}

// beginsAsAge also holds for a file that ends before that could be told.
func beginsAsAge(file *bufio.Reader) bool {
	start, _ := file.Peek(len(ageIntro))
	return strings.HasPrefix(ageIntro, string(start))
}

// hasUsualHeader reports whether a file asks for a passphrase as an archive does. Age takes
// damage to that line for a wrong passphrase.
func hasUsualHeader(file *bufio.Reader) bool {
	before, after := ageIntro+scryptLine, fmt.Sprintf(" %d\n", WorkFactor)
	start, _ := file.Peek(len(before) + saltLength + len(after))
	return strings.HasPrefix(string(start), before) && strings.HasSuffix(string(start), after)
}

// source notes whether its reader has wanted more than there was.
type source struct {
	io.Reader
	end error
}

func (s *source) Read(p []byte) (int, error) {
	n, err := s.Reader.Read(p)
	if n > 0 && errors.Is(err, io.EOF) {
		return n, nil // These bytes may be enough.
	}
	s.end = err
	return n, err
}

// cause says why age has failed.
func (s *source) cause() error {
	switch {
	case s.end == nil:
		return ErrAltered
	case errors.Is(s.end, io.EOF):
		return ErrCut
	}
	return s.end
}
