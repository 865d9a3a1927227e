package library

import (
	"context"
	"net/http"
	"slices"

	"github.com/skep-relay/skep/relay/base/community"
	"github.com/skep-relay/skep/relay/core/ingest"
	"github.com/skep-relay/skep/relay/feature/media"
	"github.com/skep-relay/skep/relay/protocol"
)

var errNotUploader = protocol.Refuse(http.StatusForbidden, "only a key that uploaded a file may delete it")

// Withdraw takes back a key's upload of a file. The file is deleted unless another key has
// uploaded it too.
func (l *Library) Withdraw(ctx context.Context, c *community.Community, sha256, key string) error {
	unlock, err := l.lock(ctx, sha256)
	if err != nil {
		return err
	}
	defer unlock()

	ctx = context.WithoutCancel(ctx)
	last := false
	err = l.pipeline.Do(ctx, c.ID, key, func(tx *ingest.Tx) error {
		file, err := l.find(tx.Tx, media.Name{SHA256: sha256}, key)
		if err != nil {
			return err
		}

		holders, err := tx.Files.Holders(sha256)
		if err != nil {
			return err
		}
		if !slices.Contains(holders, key) {
			return errNotUploader
		}

		last = len(holders) == 1
		if !last {
			return tx.Files.DropHolder(sha256, key)
		}
		return deleteRow(tx, file)
	})
	if err != nil {
		return err
	}
	if !last {
		return nil
	}
	return l.deleteBytes(ctx, c, sha256)
}
