package media_test

import (
	"context"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/relay"
	"github.com/skep-relay/skep/relay/feature/media"
	"github.com/skep-relay/skep/relay/relaytest"
	"github.com/skep-relay/skep/relay/relaytest/mediatest"
	"github.com/skep-relay/skep/relay/service/library"
)

// dyingBlobs acts out a crash just after a blob is stored: once die is set, it is called
// then, and nothing is deleted.
type dyingBlobs struct {
	media.Blobs
	die func()
}

type dyingDraft struct {
	media.Draft
	die func()
}

func (b *dyingBlobs) Create() (media.Draft, error) {
	draft, err := b.Blobs.Create()
	if b.die == nil {
		return draft, err
	}
	return dyingDraft{draft, b.die}, err
}

func (d dyingDraft) Commit(ctx context.Context, key string) error {
	defer d.die()
	return d.Draft.Commit(ctx, key)
}

func (b *dyingBlobs) Delete(ctx context.Context, key string) error {
	if b.die != nil {
		return nil
	}
	return b.Blobs.Delete(ctx, key)
}

func TestBytesThatACrashLeftWithoutARowAreSwept(t *testing.T) {
	blobs := &dyingBlobs{}
	s := relaytest.Start(t, func(cfg *relay.Config, _ string) { blobs.Blobs, cfg.Blobs = cfg.Blobs, blobs })
	kept, deleted, cutOff := []byte("kept"), []byte("deleted"), mediatest.PNG(2, 2)
	mediatest.Upload(s, s.Owner, kept)
	mediatest.Upload(s, s.Owner, deleted)
	blobs.die = s.Pipeline.Close
	require.NoError(t, s.API.Files.Delete(t.Context(), s.Directory.Get(s.Community), mediatest.Hash(deleted)))
	require.Equal(t, 503, s.Send(mediatest.UploadRequest(s, s.Owner, cutOff)).Status)
	blobs.die = nil
	s.Restart()

	sweep := func() []string {
		require.NoError(t, s.API.Files.Sweep(t.Context(), s.Community))
		found, err := filepath.Glob(filepath.Join(s.Dir, "files", "*", "*"))
		require.NoError(t, err)
		return found
	}
	require.Len(t, sweep(), 4, "three files and a thumbnail, which may yet get their rows")
	s.Clock.Advance(library.LooseFor + time.Second)
	left := sweep()
	require.Len(t, left, 1)
	require.Equal(t, mediatest.Hash(kept), filepath.Base(left[0]))
}
