package control_test

import (
	"bytes"
	"fmt"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/app/apptest"
	"github.com/skep-relay/skep/app/control/api"
	"github.com/skep-relay/skep/app/host/datadir"
	"github.com/skep-relay/skep/relay/feature/media"
	"github.com/skep-relay/skep/relay/protocol"
	"github.com/skep-relay/skep/relay/relaytest/mediatest"
)

func TestDeletingAFileFreesItsQuota(t *testing.T) {
	skep, ctx := apptest.Start(t, "file-quota-mb=1"), t.Context()
	wire := skep.Wire()
	key, large, picture := wire.Member(), bytes.Repeat([]byte("a"), 600_000), mediatest.PNG(8, 8)
	link := mediatest.Upload(wire, key, large).Get("url").Str
	skep.Clock.Advance(time.Second)
	mediatest.Upload(wire, key, picture)
	wire.Connect(key).Publish(
		protocol.KindNote,
		"",
		fmt.Sprintf("imeta|url %s|m application/octet-stream|x %s|size 600000|filename notes.txt", link,
			mediatest.Hash(large)),
	)
	require.Equal(t, 413, wire.Send(mediatest.UploadRequest(wire, key, large[1:])).Status)

	usage, err := api.GetFileUsage.Call(ctx, skep, nil)
	require.NoError(t, err)
	require.Equal(
		t,
		api.FileUsage{
			Usage:               media.Usage{Files: 2, Bytes: int64(len(large) + len(picture))},
			QuotaBytes:          new(int64(1_000_000)),
			ReadsNeedMembership: true,
		},
		usage,
	)
	newest, err := api.ListFiles.Call(ctx, skep, api.FileQuery{Sort: media.Newest, Limit: 1})
	require.NoError(t, err)
	require.Len(t, newest, 1)
	require.Equal(t, "image/png", newest[0].Type)
	largest, err := api.ListFiles.Call(ctx, skep, api.FileQuery{Sort: media.Largest, Limit: 10})
	require.NoError(t, err)
	require.Equal(t, []string{link, "notes.txt", key.Public()},
		[]string{largest[0].URL, largest[0].Filename, largest[0].Uploader.Pubkey})

	for _, file := range largest {
		require.NoError(t, api.DeleteFile.Do(ctx, skep, api.ByHash{SHA256: file.SHA256}))
		require.Equal(t, 404, mediatest.Read(wire, key, file.SHA256).Status)
		require.ErrorContains(t, api.DeleteFile.Do(ctx, skep, api.ByHash{SHA256: file.SHA256}), "has no file")
	}
	left, err := filepath.Glob(filepath.Join(skep.Dir, datadir.FilesFolder, "*", "*"))
	require.NoError(t, err)
	require.Empty(t, left)
	mediatest.Upload(wire, key, large[1:])
}
