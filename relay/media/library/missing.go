package library

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"math"

	"github.com/skep-relay/skep/relay/community"
	"github.com/skep-relay/skep/relay/media"
	"github.com/skep-relay/skep/relay/store"
)

// Missing returns a community's files whose bytes are gone, or not of the recorded size.
func (l *Library) Missing(ctx context.Context, c *community.Community) (missing []media.File, err error) {
	files, err := store.Get(ctx, l.env.DB, c.ID, func(tx store.Tx) ([]media.File, error) { return tx.Files.List(media.Newest, math.MaxInt32) })
	for _, file := range files {
		size, err := l.storedSize(ctx, fileKey(c, file.SHA256))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		if err != nil || size != file.Size {
			missing = append(missing, file)
		}
	}
	return missing, err
}

func (l *Library) storedSize(ctx context.Context, key string) (int64, error) {
	content, err := l.blobs.Open(ctx, key)
	if err != nil {
		return 0, err
	}
	defer content.Close()
	return content.Seek(0, io.SeekEnd)
}
