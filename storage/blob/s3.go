package blob

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/url"
	"path"
	"strings"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"
	"github.com/minio/minio-go/v7/pkg/s3utils"

	"github.com/skep-relay/skep/relay/feature/media"
)

// Bucket says where an S3-compatible store is, and how to sign in to it.
type Bucket struct {
	// URL is the endpoint, followed by the bucket's name and any prefix for keys.
	URL                  string
	AccessKey, SecretKey string
	// Region is asked of the store if it is "".
	Region string
	// VirtualHost puts the bucket's name in the host, as some stores insist.
	VirtualHost bool
}

// S3 keeps each blob as an object in a bucket. A draft is a local file until its commit.
type S3 struct {
	client         *minio.Client
	bucket, prefix string
	drafts         *Disk
}

var _ media.Blobs = (*S3)(nil)

// OpenS3 returns a store that keeps its drafts in dir, as OpenDisk does. It connects
// when first used.
func OpenS3(b Bucket, dir string) (*S3, error) {
	endpoint, bucket, prefix, err := splitURL(b.URL)
	if err != nil {
		return nil, err
	}

	options := &minio.Options{
		Creds: credentials.NewStaticV4(b.AccessKey, b.SecretKey, ""), Secure: endpoint.Scheme == "https",
		Region:     b.Region,
		MaxRetries: 3, // someone is waiting
	}
	if b.VirtualHost {
		options.BucketLookup = minio.BucketLookupDNS
	}

	s := &S3{bucket: bucket, prefix: prefix}
	if s.client, err = minio.New(endpoint.Host, options); err != nil {
		return nil, err
	}

	s.drafts, err = OpenDisk(dir)
	return s, err
}

// CheckBucketURL refuses what cannot be a Bucket's URL.
func CheckBucketURL(address string) error {
	_, _, _, err := splitURL(address)
	return err
}

func splitURL(address string) (endpoint *url.URL, bucket, prefix string, err error) {
	invalid := errors.New("must be an endpoint followed by a bucket, " +
		"like https://s3.eu-west-1.amazonaws.com/my-bucket, with no keys in it")

	u, err := url.Parse(address)
	if err != nil {
		return nil, "", "", invalid
	}

	isHTTP := u.Scheme == "http" || u.Scheme == "https"
	if !isHTTP || u.Host == "" || u.User != nil || u.RawQuery+u.Fragment != "" {
		return nil, "", "", invalid
	}

	bucket, prefix, _ = strings.Cut(strings.Trim(u.Path, "/"), "/")
	if s3utils.CheckValidBucketName(bucket) != nil {
		return nil, "", "", invalid
	}
	return u, bucket, prefix, nil
}

// Ping reports whether the bucket is there, and takes the keys.
func (s *S3) Ping(ctx context.Context) error {
	found, err := s.client.BucketExists(ctx, s.bucket)
	if err != nil {
		return err
	}
	if !found {
		return fmt.Errorf("there is no bucket %q", s.bucket)
	}
	return nil
}

// Create implements media.Blobs.
func (s *S3) Create() (media.Draft, error) {
	local, err := s.drafts.newDraft()
	if err != nil {
		return nil, err
	}
	return upload{local, s}, nil
}

// Open implements media.Blobs. Reading fetches from where the last Seek went, so a
// range costs no more than its bytes.
func (s *S3) Open(ctx context.Context, key string) (io.ReadSeekCloser, error) {
	name, err := s.name(key)
	if err != nil {
		return nil, err
	}

	object, err := s.client.GetObject(ctx, s.bucket, name, minio.GetObjectOptions{})
	if err != nil {
		return nil, err
	}

	if _, err = object.Stat(); err == nil {
		return object, nil
	}

	_ = object.Close()
	if minio.ToErrorResponse(err).Code == minio.NoSuchKey {
		err = fs.ErrNotExist
	}
	return nil, fmt.Errorf("reading %s from S3: %w", name, err)
}

// Delete implements media.Blobs.
func (s *S3) Delete(ctx context.Context, key string) error {
	name, err := s.name(key)
	if err != nil {
		return err
	}
	return s.client.RemoveObject(ctx, s.bucket, name, minio.RemoveObjectOptions{})
}

func (s *S3) name(key string) (string, error) {
	if !fs.ValidPath(key) {
		return "", fmt.Errorf("blob key %q: %w", key, fs.ErrInvalid)
	}
	return path.Join(s.prefix, key), nil
}

// upload is a draft on disk that is committed to the bucket, and so always discarded.
type upload struct {
	*draft
	to *S3
}

// Commit sends the file in one request, which leaves no parts behind if it is cut off.
func (u upload) Commit(ctx context.Context, key string) error {
	name, err := u.to.name(key)
	if err != nil {
		return err
	}

	info, err := u.Stat()
	if err != nil {
		return err
	}

	content := io.NewSectionReader(u.File, 0, info.Size())
	if _, err := u.to.client.PutObject(ctx, u.to.bucket, name, content, content.Size(),
		minio.PutObjectOptions{DisableMultipart: true}); err != nil {
		return fmt.Errorf("writing %s to S3: %w", name, err)
	}
	return nil
}
