package library

import (
	"bufio"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"net/http"
	"slices"
	"time"

	"github.com/skep-relay/skep/relay/base/admission"
	"github.com/skep-relay/skep/relay/base/auth"
	"github.com/skep-relay/skep/relay/base/community"
	"github.com/skep-relay/skep/relay/core/ingest"
	"github.com/skep-relay/skep/relay/core/store"
	"github.com/skep-relay/skep/relay/feature/media"
	"github.com/skep-relay/skep/relay/feature/media/inspect"
	"github.com/skep-relay/skep/relay/protocol"
)

// Uploads that may run at once.
var (
	uploadsByMember = admission.Bound{All: 8, Each: 4}
	uploadsByKey    = admission.Bound{All: math.MaxInt64, Each: 2}
)

var errBusy = protocol.Refuse(http.StatusTooManyRequests, "upload concurrency limit reached")

// Upload is a file on its way from an authenticated caller.
type Upload struct {
	Community *community.Community
	Caller    auth.Identity
	Member    string // whose share of the relay it uses
	SignedAt  time.Time
	Hashes    []string // what the caller signed for; the file must have one of them
	Size      int64    // what the caller announced, or -1
	Body      io.Reader
	OnlyMedia bool // refuse all but images and video
	// KeepLocation accepts a file that tells where it was made.
	KeepLocation bool

	sha256 string // once it has arrived
}

// Add streams an upload to storage, and returns once it is durable. A file that
// is there already is returned as it was. A failure leaves nothing behind.
func (l *Library) Add(ctx context.Context, u Upload) (media.File, error) {
	if !l.byKey.Take(u.Caller.Key, 1, uploadsByKey) {
		return media.File{}, errBusy
	}
	defer l.byKey.Release(u.Caller.Key, 1)

	if !l.uploads.Take(u.Member, 1, uploadsByMember) {
		return media.File{}, errBusy
	}
	defer l.uploads.Release(u.Member, 1)

	body := bufio.NewReaderSize(u.Body, inspect.HeadSize)
	kind, err := l.screen(ctx, u, body)
	if err != nil {
		return media.File{}, err
	}

	draft, err := l.blobs.Create()
	if err != nil {
		return media.File{}, fmt.Errorf("starting a file: %w", err)
	}
	defer draft.Discard()

	if err := u.receive(draft, body, kind.MaxSize()); err != nil {
		return media.File{}, err
	}

	report, err := l.inspect(ctx, io.NewSectionReader(draft, 0, u.Size), kind)
	if err != nil {
		return media.File{}, err
	}
	if u.OnlyMedia && !report.IsImage() && !report.IsVideo() {
		return media.File{}, inspect.Disallowed(report.MIME)
	}
	if report.HasLocation && !u.KeepLocation {
		return media.File{}, media.ErrLocation
	}

	return l.keep(context.WithoutCancel(ctx), u, draft, report)
}

// screen refuses what it can from the first bytes and the announced size.
func (l *Library) screen(ctx context.Context, u Upload, body *bufio.Reader) (inspect.Type, error) {
	head, err := body.Peek(inspect.HeadSize)
	if errors.Is(err, io.EOF) { // The file is shorter than that.
		err = nil
	}
	if err != nil {
		return inspect.Type{}, err
	}

	kind := inspect.Sniff(head)
	switch {
	case !kind.IsVideo() && l.env.Clock.Since(u.SignedAt) > media.MaxUploadTokenAge:
		return kind, media.StaleToken(l.env.Clock.Since(u.SignedAt)).By(u.Caller.Key)
	case u.OnlyMedia && !kind.IsImage() && !kind.IsVideo():
		return kind, inspect.Disallowed(kind.MIME)
	}
	return kind, l.CheckRoom(ctx, u, kind)
}

// CheckRoom refuses an upload whose announced size is too much for its type, the quota or the disk.
func (l *Library) CheckRoom(ctx context.Context, u Upload, kind inspect.Type) error {
	if u.Size > kind.MaxSize() {
		return inspect.TooLarge(u.Size, kind.MaxSize())
	}

	return l.env.DB.Read(ctx, u.Community.ID, func(tx store.Tx) error {
		if len(u.Hashes) == 1 { // A file that is there already needs none.
			if _, err := tx.Files.Get(u.Hashes[0]); !errors.Is(err, media.ErrNotFound) {
				return err
			}
		}
		if err := l.checkQuota(tx, u); err != nil {
			return err
		}
		return l.checkDisk(tx, u)
	})
}

// receive copies up to limit bytes, which must have a hash that was signed, and notes their size and hash.
func (u *Upload) receive(draft io.Writer, body io.Reader, limit int64) error {
	hash := sha256.New()
	size, err := io.Copy(io.MultiWriter(draft, hash), io.LimitReader(body, limit+1))
	u.Size, u.sha256 = size, hex.EncodeToString(hash.Sum(nil))
	switch {
	case err != nil:
		return fmt.Errorf("receiving a file: %w", err)
	case size > limit:
		return inspect.TooLarge(size, limit)
	case !slices.Contains(u.Hashes, u.sha256):
		return media.ErrAuthentication.By(u.Caller.Key).Because(protocol.CauseBadAuth,
			"Its upload is not the file that it signed for.")
	}

	return nil
}

// inspect lets images take turns, so that the memory for decoding is that of one.
func (l *Library) inspect(ctx context.Context, file *io.SectionReader, kind inspect.Type) (inspect.Report, error) {
	if kind.IsImage() {
		select {
		case l.decoding <- struct{}{}:
			defer func() { <-l.decoding }()
		case <-ctx.Done():
			return inspect.Report{}, ctx.Err()
		}
	}
	return inspect.File(file, kind)
}

// keep stores the bytes and then the row, or neither.
func (l *Library) keep(
	ctx context.Context, u Upload, draft media.Draft, report inspect.Report,
) (file media.File, err error) {
	unlock, err := l.lock(ctx, u.sha256)
	if err != nil {
		return file, err
	}
	defer unlock()

	isNew := false
	err = l.pipeline.Do(ctx, u.Community.ID, u.Caller.Key, func(tx *ingest.Tx) error {
		_, err := tx.Files.Get(u.sha256)
		isNew = errors.Is(err, media.ErrNotFound)
		if isNew {
			return tx.Files.SetLoose(u.sha256, tx.Now.Unix())
		}
		return err
	})
	if err != nil {
		return file, err
	}

	if err = l.storeBytes(ctx, u, draft, report.Thumbnail); err == nil {
		err = l.pipeline.Do(ctx, u.Community.ID, u.Caller.Key, func(tx *ingest.Tx) (err error) {
			file, err = l.record(tx, u, report)
			return err
		})
	}
	if err == nil {
		return file, nil
	}
	if isNew {
		err = errors.Join(err, l.deleteBytes(ctx, u.Community, u.sha256))
	}
	return file, err
}

func (l *Library) storeBytes(ctx context.Context, u Upload, draft media.Draft, thumbnail []byte) error {
	if err := l.commit(ctx, draft, fileKey(u.Community, u.sha256), u.sha256); err != nil {
		return err
	}
	if thumbnail == nil {
		return nil
	}

	small, err := l.blobs.Create()
	if err != nil {
		return err
	}
	defer small.Discard()

	if _, err := small.Write(thumbnail); err != nil {
		return err
	}

	sum := sha256.Sum256(thumbnail)
	return l.commit(ctx, small, thumbnailKey(u.Community, u.sha256), hex.EncodeToString(sum[:]))
}

// commit leaves a blob alone that is there with the right hash, since it may be being read.
func (l *Library) commit(ctx context.Context, draft media.Draft, key, sum string) error {
	stored, err := l.blobs.Open(ctx, key)
	if errors.Is(err, fs.ErrNotExist) {
		return draft.Commit(ctx, key)
	} else if err != nil {
		return err
	}

	hash := sha256.New()
	_, err = io.Copy(hash, stored)
	if err := errors.Join(err, stored.Close()); err != nil {
		return err
	}
	if hex.EncodeToString(hash.Sum(nil)) != sum {
		return draft.Commit(ctx, key)
	}
	return nil
}

// record admits the caller again, since an upload can outlast their right to make it.
func (l *Library) record(tx *ingest.Tx, u Upload, report inspect.Report) (media.File, error) {
	pass, err := tx.Membership().Admit(u.Caller)
	if err == nil {
		err = cmp.Or(pass.Require(auth.FilesWrite), pass.MayWrite(tx.Now))
	}
	if err != nil {
		return media.File{}, err
	}

	file, err := tx.Files.Get(u.sha256)
	if errors.Is(err, media.ErrNotFound) {
		file = media.File{
			SHA256: u.sha256, Type: report.Type, Size: u.Size, Uploader: u.Caller.Key, UploadedAt: tx.Now.Unix(),
			Width: report.Width, Height: report.Height, Duration: report.Duration, Blurhash: report.Blurhash,
			Member: u.Member,
		}
		if err = l.checkQuota(tx.Tx, u); err == nil {
			err = cmp.Or(tx.Files.Add(file), tx.Files.ClearLoose(u.sha256))
		}
	}

	if err != nil {
		return media.File{}, err
	}
	return file, tx.Files.AddHolder(u.sha256, u.Caller.Key)
}
