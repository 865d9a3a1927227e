package daemon

import (
	"cmp"
	"context"
	"time"

	"github.com/skep-relay/skep/app/config"
	"github.com/skep-relay/skep/relay"
	"github.com/skep-relay/skep/storage/blob"
)

// FilesFolder is where in the data folder uploads are kept.
const FilesFolder = "files"

// openFiles finds the places of uploads and repositories. A bucket that does not
// answer stops only files, so the relay starts without it.
func openFiles(ctx context.Context, in *Instance, cfg *relay.Config) error {
	cfg.GitDir = cmp.Or(config.GitDir.Get(in.Config()), cfg.GitDir)
	bucket, err := config.Bucket(in.Config())
	if err != nil {
		return &SettingsError{err}
	}
	if bucket == nil {
		cfg.FreeDisk = in.Folder.Free
		cfg.Blobs, err = blob.OpenDisk(in.Folder.Path(FilesFolder))
		return err
	}
	s3, err := blob.OpenS3(*bucket, in.Folder.Path(FilesFolder))
	if cfg.Blobs = s3; err != nil || in.Offline() {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	if err := s3.Ping(ctx); err != nil {
		cfg.Log.Error("the bucket is unavailable, so uploads and downloads fail until it answers", "s3", bucket.URL, "error", err)
	}
	return nil
}
