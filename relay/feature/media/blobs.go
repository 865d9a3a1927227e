package media

import (
	"context"
	"io"
)

// Blobs keeps bytes under keys of the form "<community>/<name>". A blob appears
// whole or not at all. It is safe for concurrent use.
type Blobs interface {
	// Create starts a blob that has no key yet.
	Create() (Draft, error)
	// Open returns a blob, or an error that is fs.ErrNotExist.
	Open(ctx context.Context, key string) (io.ReadSeekCloser, error)
	// Delete removes a blob. One that is not there is no error.
	Delete(ctx context.Context, key string) error
}

// Draft is a blob on its way in, which can be read back to be inspected.
type Draft interface {
	io.Writer
	io.ReaderAt
	// Commit makes the blob durable under a key, in place of any other.
	Commit(ctx context.Context, key string) error
	// Discard drops the blob unless it was committed. It must always be called.
	Discard()
}
