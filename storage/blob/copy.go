package blob

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"github.com/minio/minio-go/v7"
	"golang.org/x/sync/errgroup"
)

// copiers is how many blobs are on their way at once, which hides the round trips of small ones.
const copiers = 8

// CopyFrom gives the bucket every blob in a Disk's folder, which it only reads, and
// returns how many there are. It tells progress of each blob, in bytes.
func (s *S3) CopyFrom(ctx context.Context, dir string, progress func(done, total int64)) (int, error) {
	sizes, err := Sizes(dir)
	if err != nil {
		return 0, err
	}

	var (
		mu          sync.Mutex
		done, total int64
	)
	for _, size := range sizes {
		total += size
	}

	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(copiers)
	for key, size := range sizes {
		group.Go(func() error {
			if err := s.copyFile(ctx, key, filepath.Join(dir, filepath.FromSlash(key)), size); err != nil {
				return fmt.Errorf("copying %s to S3: %w", key, err)
			}

			mu.Lock()
			defer mu.Unlock()

			done += size
			progress(done, total)
			return nil
		})
	}

	return len(sizes), group.Wait()
}

// copyFile skips what an earlier copy has brought: a key's content never changes.
func (s *S3) copyFile(ctx context.Context, key, path string, size int64) error {
	name, err := s.name(key)
	if err != nil {
		return err
	}

	if s.hasObject(ctx, name, size) {
		return nil
	}

	options := minio.PutObjectOptions{DisableMultipart: true, SendContentMd5: true}
	_, err = s.client.FPutObject(ctx, s.bucket, name, path, options)
	return err
}

func (s *S3) hasObject(ctx context.Context, name string, size int64) bool {
	info, err := s.client.StatObject(ctx, s.bucket, name, minio.StatObjectOptions{})
	if err != nil {
		return false
	}
	return info.Size == size
}

// Sizes returns the size of each blob in a Disk's folder, by key.
func Sizes(dir string) (map[string]int64, error) {
	sizes := map[string]int64{}
	err := fs.WalkDir(os.DirFS(dir), ".", func(key string, entry fs.DirEntry, err error) error {
		switch {
		case key == "." && os.IsNotExist(err):
			return nil
		case err != nil:
			return err
		case key == Incoming:
			return fs.SkipDir
		case entry.IsDir() || entry.Name()[0] == '.': // such as .DS_Store
			return nil
		}

		info, err := entry.Info()
		if err == nil {
			sizes[key] = info.Size()
		}
		return err
	})

	return sizes, err
}
