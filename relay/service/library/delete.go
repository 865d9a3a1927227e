package library

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/skep-relay/skep/relay/base/audit"
	"github.com/skep-relay/skep/relay/base/community"
	"github.com/skep-relay/skep/relay/base/disk"
	"github.com/skep-relay/skep/relay/core/ingest"
	"github.com/skep-relay/skep/relay/core/store"
	"github.com/skep-relay/skep/relay/feature/media"
)

// LooseFor is how long Sweep leaves a loose file alone: another replica may be storing it.
const LooseFor = time.Hour

// Delete removes a file as the operator, or returns media.ErrNotFound. The messages
// that link to it stay. The hash must be one that protocol.IsID accepts.
func (l *Library) Delete(ctx context.Context, c *community.Community, sha256 string) error {
	unlock, err := l.lock(ctx, sha256)
	if err != nil {
		return err
	}
	defer unlock()

	ctx = context.WithoutCancel(ctx)
	forget := func(tx *ingest.Tx) error {
		file, err := tx.Files.Get(sha256)
		if err != nil {
			return err
		}
		return deleteRow(tx, file)
	}

	err = l.pipeline.Operate(ctx, c.ID, forget)

	// Deleting is the way out of a full disk, so there the bytes go first.
	if disk.IsFull(err) && l.deleteBytes(ctx, c, sha256) == nil {
		err = l.pipeline.Operate(ctx, c.ID, forget)
	}
	if err != nil {
		return err
	}
	return l.deleteBytes(ctx, c, sha256)
}

func deleteRow(tx *ingest.Tx, file media.File) error {
	tx.Audit("file_deleted", file.SHA256, audit.Fields{
		Name: cmp.Or(file.Filename, file.MIME), Target: file.Uploader, Count: file.Size,
	})
	return cmp.Or(tx.Files.Delete(file.SHA256), tx.Files.SetLoose(file.SHA256, tx.Now.Unix()))
}

// Sweep deletes the bytes that a crash or a deleted message left without a row. It never
// goes by what the database lacks, so starting on the wrong database destroys nothing.
func (l *Library) Sweep(ctx context.Context, id community.ID) error {
	c := l.env.Directory.Get(id)
	if c == nil { // deleted since the sweep began
		return nil
	}

	return l.sweep(ctx, c, l.env.Clock.Now().Add(-LooseFor).Unix())
}

// DeleteAll removes every file of a community, as the operator.
func (l *Library) DeleteAll(ctx context.Context, c *community.Community) error {
	files, err := store.Get(ctx, l.env.DB, c.ID, func(tx store.Tx) ([]media.File, error) {
		return tx.Files.List(media.Newest, math.MaxInt32)
	})
	if err != nil {
		return err
	}

	for _, file := range files {
		if err := l.Delete(ctx, c, file.SHA256); err != nil {
			return err
		}
	}

	return l.sweep(ctx, c, math.MaxInt64)
}

func (l *Library) sweep(ctx context.Context, c *community.Community, before int64) error {
	loose, err := store.Get(ctx, l.env.DB, c.ID, func(tx store.Tx) ([]string, error) { return tx.Files.Loose(before) })
	for _, sha256 := range loose {
		if err := l.sweepFile(ctx, c, sha256); err != nil {
			return err
		}
	}

	return err
}

func (l *Library) sweepFile(ctx context.Context, c *community.Community, sha256 string) error {
	unlock, err := l.lock(ctx, sha256)
	if err != nil {
		return err
	}
	defer unlock()

	_, err = store.Get(ctx, l.env.DB, c.ID, func(tx store.Tx) (media.File, error) { return tx.Files.Get(sha256) })
	if errors.Is(err, media.ErrNotFound) {
		err = l.deleteBytes(ctx, c, sha256)
	}
	if err != nil {
		return err
	}

	return l.pipeline.Maintain(ctx, c.ID, func(tx *ingest.Tx) error { return tx.Files.ClearLoose(sha256) })
}

func (l *Library) deleteBytes(ctx context.Context, c *community.Community, sha256 string) error {
	if err := errors.Join(l.blobs.Delete(ctx, fileKey(c, sha256)),
		l.blobs.Delete(ctx, thumbnailKey(c, sha256))); err != nil {
		return fmt.Errorf("deleting a file's bytes: %w", err)
	}
	return nil
}
