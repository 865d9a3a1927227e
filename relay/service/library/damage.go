package library

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"hash"
	"io"
	"io/fs"
	"math"

	"github.com/skep-relay/skep/relay/base/community"
	"github.com/skep-relay/skep/relay/core/store"
	"github.com/skep-relay/skep/relay/feature/media"
)

var errDamaged = errors.New("the file's bytes are not those that were uploaded")

// Damaged returns a community's files whose bytes are gone or not of the recorded size, and
// if it is told to read them, those that have another hash.
func (l *Library) Damaged(ctx context.Context, c *community.Community, read bool) ([]media.File, error) {
	files, err := store.Get(ctx, l.env.DB, c.ID, func(tx store.Tx) ([]media.File, error) {
		return tx.Files.List(media.Newest, math.MaxInt32)
	})
	if err != nil {
		return nil, err
	}

	return l.DamagedAmong(ctx, c, files, read)
}

// DamagedAmong is Damaged for files that the database need not have, such as a snapshot's.
func (l *Library) DamagedAmong(
	ctx context.Context, c *community.Community, files []media.File, read bool,
) (damaged []media.File, _ error) {
	for _, file := range files {
		switch err := l.check(ctx, c, file, read); {
		case IsLost(err):
			damaged = append(damaged, file)
		case err != nil:
			return nil, err
		}
	}

	return damaged, nil
}

// IsLost reports whether an error means that a file's bytes are missing or damaged.
func IsLost(err error) bool { return errors.Is(err, fs.ErrNotExist) || errors.Is(err, errDamaged) }

func (l *Library) check(ctx context.Context, c *community.Community, file media.File, read bool) error {
	content, err := l.OpenChecked(ctx, c, file)
	if err != nil {
		return err
	}
	defer content.Close()

	if read {
		_, err = io.Copy(io.Discard, content)
	}
	return errors.Join(err, ctx.Err())
}

// OpenChecked opens a file that has the recorded size. Whoever reads it from start to end gets
// errDamaged in the place of the last bytes, unless it has the recorded hash too.
func (l *Library) OpenChecked(ctx context.Context, c *community.Community, file media.File) (io.ReadSeekCloser, error) {
	content, err := l.blobs.Open(ctx, fileKey(c, file.SHA256))
	if err != nil {
		return nil, err
	}

	if err := checkSize(content, file.Size); err != nil {
		return nil, errors.Join(err, content.Close())
	}

	return &checked{ReadSeekCloser: content, file: file, hash: sha256.New(), damaged: func() {
		l.env.Log.Warn("a file's bytes are damaged; uploading it again restores them", "blob", fileKey(c, file.SHA256))
	}}, nil
}

// checkSize returns errDamaged for content of another size, and otherwise leaves it at its start.
func checkSize(content io.Seeker, want int64) error {
	size, err := content.Seek(0, io.SeekEnd)
	if err != nil {
		return err
	}
	if size != want {
		return errDamaged
	}

	_, err = content.Seek(0, io.SeekStart)
	return err
}

type checked struct {
	io.ReadSeekCloser
	file    media.File
	damaged func()

	hash       hash.Hash
	at, hashed int64
}

func (c *checked) Seek(offset int64, whence int) (_ int64, err error) {
	c.at, err = c.ReadSeekCloser.Seek(offset, whence)
	return c.at, err
}

func (c *checked) Read(p []byte) (int, error) {
	n, err := c.ReadSeekCloser.Read(p)
	if c.at == c.hashed {
		c.hash.Write(p[:n])
		c.hashed += int64(n)
	}

	c.at += int64(n)

	if c.hashed == c.file.Size && hex.EncodeToString(c.hash.Sum(nil)) != c.file.SHA256 {
		c.damaged()
		return 0, errDamaged
	}
	return n, err
}
