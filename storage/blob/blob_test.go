package blob_test

import (
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/relay/feature/media"
	"github.com/skep-relay/skep/storage/blob"
	"github.com/skep-relay/skep/storage/blob/s3test"
)

func TestDisk(t *testing.T) {
	contract(t, func(dir string) (media.Blobs, error) { return blob.OpenDisk(dir) })
}

func TestS3(t *testing.T) {
	bucket := s3test.Start(t)
	contract(t, func(dir string) (media.Blobs, error) { return blob.OpenS3(bucket, dir) })

	with := func(change func(*blob.Bucket)) *blob.S3 {
		changed := bucket
		change(&changed)
		s3, err := blob.OpenS3(changed, t.TempDir())
		require.NoError(t, err)
		return s3
	}
	t.Run("a prefix is a store of its own", func(t *testing.T) {
		whole, part := with(func(*blob.Bucket) {}), with(func(b *blob.Bucket) { b.URL += "/part/" })
		require.NoError(t, part.Ping(t.Context()))
		require.NoError(t, drafted(t, part, "content").Commit(t.Context(), "team/own"))
		require.Equal(t, "content", read(t, whole, "part/team/own"))
		_, err := whole.Open(t.Context(), "team/own")
		require.ErrorIs(t, err, fs.ErrNotExist)
	})
	t.Run("a refusal is not a missing blob", func(t *testing.T) {
		s3 := with(func(b *blob.Bucket) { b.SecretKey = "wrong" })
		require.Error(t, s3.Ping(t.Context()))
		require.Error(t, drafted(t, s3, "content").Commit(t.Context(), "team/name"))
		_, err := s3.Open(t.Context(), "team/name")
		require.Error(t, err)
		require.NotErrorIs(t, err, fs.ErrNotExist)
	})
	require.ErrorContains(t, with(func(b *blob.Bucket) { b.URL += "-2" }).Ping(t.Context()), `no bucket "uploads-2"`)
}

func TestBucketURLs(t *testing.T) {
	require.NoError(t, blob.CheckBucketURL("HTTPS://s3.example.com:9000/bucket/a/b/"))
	for _, url := range []string{
		"bucket", "s3://bucket/key", "https://s3.example.com", "https://id:secret@s3.example.com/bucket",
		"https://s3.example.com/bucket?x",
	} {
		require.ErrorContains(t, blob.CheckBucketURL(url), "must be an endpoint", url)
	}
}

func drafted(t *testing.T, blobs media.Blobs, content string) media.Draft {
	draft, err := blobs.Create()
	require.NoError(t, err)
	t.Cleanup(draft.Discard)
	_, err = io.WriteString(draft, content)
	require.NoError(t, err)
	return draft
}

func read(t *testing.T, blobs media.Blobs, key string) string {
	stored, err := blobs.Open(t.Context(), key)
	require.NoError(t, err)
	defer stored.Close()
	content, err := io.ReadAll(stored)
	require.NoError(t, err)
	return string(content)
}

// contract holds a store to what media.Blobs promises.
func contract(t *testing.T, open func(dir string) (media.Blobs, error)) {
	dir := filepath.Join(t.TempDir(), "files")
	blobs, err := open(dir)
	require.NoError(t, err)

	t.Run("a blob exists from commit to delete", func(t *testing.T) {
		for _, content := range []string{"content", "", strings.Repeat("large", 1<<20)} {
			draft := drafted(t, blobs, content)
			_, err := blobs.Open(t.Context(), "team/name")
			require.ErrorIs(t, err, fs.ErrNotExist)

			require.NoError(t, draft.Commit(t.Context(), "team/name"))
			draft.Discard()
			require.True(t, content == read(t, blobs, "team/name"), "of %d bytes",
				len(content)) //nolint:testifylint // too long to show

			require.NoError(t, blobs.Delete(t.Context(), "team/name"))
			require.NoError(t, blobs.Delete(t.Context(), "team/name"))
		}
	})
	t.Run("a commit replaces, and a reader seeks", func(t *testing.T) {
		require.NoError(t, drafted(t, blobs, "old").Commit(t.Context(), "team/digits"))
		draft, part := drafted(t, blobs, "0123456789"), make([]byte, 3)
		_, err := draft.ReadAt(part, 2)
		require.NoError(t, err)
		require.Equal(t, "234", string(part))
		require.NoError(t, draft.Commit(t.Context(), "team/digits"))

		stored, err := blobs.Open(t.Context(), "team/digits")
		require.NoError(t, err)
		defer stored.Close()
		for _, from := range []int64{6, 0, 4} {
			size, err := stored.Seek(0, io.SeekEnd)
			require.NoError(t, err)
			require.EqualValues(t, 10, size)
			_, err = stored.Seek(from, io.SeekStart)
			require.NoError(t, err)
			_, err = io.ReadFull(stored, part)
			require.NoError(t, err)
			require.Equal(t, "0123456789"[from:from+3], string(part))
		}
	})
	t.Run("keys stay in the store", func(t *testing.T) {
		require.ErrorContains(t, drafted(t, blobs, "content").Commit(t.Context(), "../name"), "blob key")
		require.ErrorContains(t, blobs.Delete(t.Context(), "team/../../name"), "blob key")
	})
	t.Run("no draft outlasts its use, or a crash", func(t *testing.T) {
		left := func() []os.DirEntry {
			entries, err := os.ReadDir(filepath.Join(dir, blob.Incoming))
			require.NoError(t, err)
			return entries
		}
		draft := drafted(t, blobs, "half")
		require.Len(t, left(), 1)
		draft.Discard()
		require.Empty(t, left())

		require.NoError(t, os.WriteFile(filepath.Join(dir, blob.Incoming, "crashed"), []byte("half"), 0o600))
		_, err := open(dir)
		require.NoError(t, err)
		require.Empty(t, left())
	})
}
