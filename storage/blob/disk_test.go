package blob_test

import (
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/relay/media"
	"github.com/skep-relay/skep/storage/blob"
)

func drafted(t *testing.T, dir, content string) (*blob.Disk, media.Draft) {
	disk, err := blob.OpenDisk(dir)
	require.NoError(t, err)
	draft, err := disk.Create()
	require.NoError(t, err)
	t.Cleanup(draft.Discard)
	_, err = io.WriteString(draft, content)
	require.NoError(t, err)
	return disk, draft
}

func TestABlobExistsFromCommitToDelete(t *testing.T) {
	disk, draft := drafted(t, t.TempDir(), "content")
	_, err := disk.Open(t.Context(), "team/name")
	require.ErrorIs(t, err, fs.ErrNotExist)

	require.NoError(t, draft.Commit(t.Context(), "team/name"))
	draft.Discard()
	stored, err := disk.Open(t.Context(), "team/name")
	require.NoError(t, err)
	content, err := io.ReadAll(stored)
	require.NoError(t, err)
	require.NoError(t, stored.Close())
	require.Equal(t, "content", string(content))

	require.NoError(t, disk.Delete(t.Context(), "team/name"))
	require.NoError(t, disk.Delete(t.Context(), "team/name"))
	_, err = disk.Open(t.Context(), "team/name")
	require.ErrorIs(t, err, fs.ErrNotExist)
}

func TestAnUnfinishedDraftLeavesNothing(t *testing.T) {
	dir := t.TempDir()
	left := func() []os.DirEntry {
		entries, err := os.ReadDir(filepath.Join(dir, blob.Incoming))
		require.NoError(t, err)
		return entries
	}
	_, draft := drafted(t, dir, "half")
	require.Len(t, left(), 1)
	draft.Discard()
	require.Empty(t, left())

	require.NoError(t, os.WriteFile(filepath.Join(dir, blob.Incoming, "crashed"), []byte("half"), 0o600))
	_, err := blob.OpenDisk(dir)
	require.NoError(t, err)
	require.Empty(t, left())
}

func TestKeysStayInTheFolder(t *testing.T) {
	disk, draft := drafted(t, filepath.Join(t.TempDir(), "files"), "content")
	require.ErrorContains(t, draft.Commit(t.Context(), "../name"), "blob key")
	require.ErrorContains(t, disk.Delete(t.Context(), "team/../../name"), "blob key")
}
