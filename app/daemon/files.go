package daemon

import (
	"context"

	"github.com/skep-relay/skep/relay"
	"github.com/skep-relay/skep/storage/blob"
)

// FilesFolder is where in the data folder uploads are kept.
const FilesFolder = "files"

func openFiles(_ context.Context, in *Instance, cfg *relay.Config) (err error) {
	cfg.Blobs, err = blob.OpenDisk(in.Folder.Path(FilesFolder))
	return err
}
