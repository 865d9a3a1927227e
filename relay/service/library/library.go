// Package library takes files in, hands them out and deletes them, and keeps their
// rows and their bytes in step: bytes are stored before their row and removed after it.
// In between the file is noted as loose, so that what a crash leaves can be found.
package library

import (
	"context"
	"fmt"
	"io"
	"sync"

	"github.com/skep-relay/skep/relay/base/admission"
	"github.com/skep-relay/skep/relay/base/community"
	"github.com/skep-relay/skep/relay/base/settings"
	"github.com/skep-relay/skep/relay/core/env"
	"github.com/skep-relay/skep/relay/core/ingest"
	"github.com/skep-relay/skep/relay/core/store"
	"github.com/skep-relay/skep/relay/feature/media"
	"github.com/skep-relay/skep/relay/feature/media/inspect"
)

// Library is the files of every community. It is safe for concurrent use.
type Library struct {
	// FreeDisk, if set before the first upload, returns the room that is left where the bytes are kept.
	FreeDisk func() (uint64, error)

	env      *env.Env
	pipeline *ingest.Pipeline
	blobs    media.Blobs
	shared   Lock

	uploads  admission.Pool // by member
	byKey    admission.Pool
	decoding chan struct{} // holds a token while an image is in memory
	locks    [16]sync.Mutex
}

// Lock waits until no other replica holds a name, and holds it until unlock.
type Lock func(ctx context.Context, name string) (unlock func(), err error)

// New returns a library that keeps bytes in blobs. Shared is nil if it has them to itself.
func New(e *env.Env, pipeline *ingest.Pipeline, blobs media.Blobs, shared Lock) *Library {
	return &Library{env: e, pipeline: pipeline, blobs: blobs, shared: shared, decoding: make(chan struct{}, 1)}
}

// lock keeps apart those who add and delete the same file.
func (l *Library) lock(ctx context.Context, sha256 string) (unlock func(), _ error) {
	mu := &l.locks[int(sha256[0])%len(l.locks)]
	mu.Lock()
	if l.shared == nil {
		return mu.Unlock, nil
	}

	release, err := l.shared(context.WithoutCancel(ctx), sha256) // or the lock could end before the work
	if err != nil {
		mu.Unlock()
		return nil, fmt.Errorf("locking a file: %w", err)
	}
	return func() { release(); mu.Unlock() }, nil
}

func fileKey(c *community.Community, sha256 string) string { return c.UUID + "/" + sha256 }

func thumbnailKey(c *community.Community, sha256 string) string {
	return fileKey(c, sha256) + ".thumb.jpg"
}

// ReadsNeedMembership reports whether a link alone is not enough to read the files that are
// for every member.
func (l *Library) ReadsNeedMembership() bool {
	s := l.env.Settings.Load()
	reads := settings.FileReads.Get(s)
	anyoneMayEnter := settings.Open.Get(s) && !settings.Allowlist.Get(s)
	return reads == settings.ReadsByMembers || reads == settings.ReadsAuto && !anyoneMayEnter
}

// Open returns a file or its thumbnail, or media.ErrNotFound. Reader is the member
// who asks, or "" for a caller with no token, who gets only what is for every member.
func (l *Library) Open(
	ctx context.Context, c *community.Community, name media.Name, reader string,
) (io.ReadSeekCloser, inspect.Type, error) {
	file, err := store.Get(ctx, l.env.DB, c.ID, func(tx store.Tx) (media.File, error) {
		return l.find(tx, name, reader)
	})
	if err != nil {
		return nil, inspect.Type{}, err
	}

	var content io.ReadSeekCloser
	key, kind := fileKey(c, name.SHA256), file.Type
	if name.IsThumbnail() {
		key, kind = thumbnailKey(c, name.SHA256), inspect.JPEG
		content, err = l.blobs.Open(ctx, key)
	} else {
		content, err = l.OpenChecked(ctx, c, file)
	}

	if IsLost(err) {
		l.env.Log.Warn("a file's bytes are missing or cut; uploading it again restores them", "blob", key)
		err = media.ErrNotFound
	}
	return content, kind, err
}

func (l *Library) find(tx store.Tx, name media.Name, reader string) (media.File, error) {
	file, err := tx.Files.Get(name.SHA256)
	if err != nil {
		return file, err
	}
	if !name.Fits(file) {
		return file, media.ErrNotFound
	}
	if settings.FileReads.Get(l.env.Settings.Load()) == settings.ReadsByLink {
		return file, nil
	}

	allowed, err := media.Sharing{Files: tx.Files, Channels: tx.Channels}.MayRead(name.SHA256, reader)
	if err != nil {
		return file, err
	}
	if !allowed {
		return file, media.ErrNotFound
	}
	return file, nil
}
